package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// sampleGeneration times "gopar generate" on a copy of a sample.
type sampleGeneration struct {
	dir     string
	seconds target
}

func (g sampleGeneration) measure(scratch string, opts options) ([]figure, error) {
	sample, err := readSources(g.dir)
	if err != nil {
		return nil, err
	}
	times, err := timeGeneration(scratch, opts.runs, sample)
	if err != nil {
		return nil, err
	}
	return []figure{{label: "seconds", values: times[0], target: g.seconds}}, nil
}

// generationGrowth compares the time of "gopar generate" on two sizes of package.
type generationGrowth struct {
	fewLoops, manyLoops int
	growth              target
}

func (g generationGrowth) measure(scratch string, opts options) ([]figure, error) {
	times, err := timeGeneration(scratch, opts.runs, syntheticPackage(g.manyLoops), syntheticPackage(g.fewLoops))
	if err != nil {
		return nil, err
	}
	many, few := times[0], times[1]
	return []figure{{
		label:  fmt.Sprintf("%d / %d loops", g.manyLoops, g.fewLoops),
		values: ratios(many, few),
		target: g.growth,
		detail: fmt.Sprintf("%.3f s against %.3f s", median(many), median(few)),
	}}, nil
}

// sources are the files of a package, by name.
type sources map[string][]byte

// readSources returns the Go files in dir, less tests and twins.
func readSources(dir string) (sources, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	files := sources{}
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") || strings.Contains(name, ".gopar") {
			continue
		}
		if files[name], err = os.ReadFile(filepath.Join(dir, name)); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// replace makes the files the only contents of dir.
func (files sources) replace(dir string) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), text, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// timeGeneration translates the packages in turn, each time without twins, and
// returns the seconds by package and run.
func timeGeneration(scratch string, runs int, packages ...sources) ([][]float64, error) {
	gopar, err := sequential(goparModule + "/cmd/gopar").build(scratch)
	if err != nil {
		return nil, err
	}
	module, err := newUserModule(scratch)
	if err != nil {
		return nil, err
	}
	times := make([][]float64, len(packages))
	for run := range runs + 1 {
		for i, files := range packages {
			dir := filepath.Join(module, fmt.Sprint("package", i))
			if err := files.replace(dir); err != nil {
				return nil, err
			}
			generated, err := execute(dir, gopar, "generate")
			if err != nil {
				return nil, err
			}
			if twins, _ := filepath.Glob(filepath.Join(dir, "*.gopar.go")); len(twins) == 0 {
				return nil, fmt.Errorf("gopar wrote no twin in %s", dir)
			}
			if run > 0 { // The first run only warms the build cache.
				times[i] = append(times[i], generated.elapsed.Seconds())
			}
		}
	}
	return times, nil
}

// newUserModule makes a module with this one's requirements, so that timing
// gopar writes nothing in the repository and downloads nothing.
func newUserModule(scratch string) (string, error) {
	root, err := filepath.Abs("..")
	if err != nil {
		return "", err
	}
	files := sources{}
	for _, name := range []string{"go.mod", "go.sum"} {
		if files[name], err = os.ReadFile(name); err != nil {
			return "", err
		}
	}
	dir := filepath.Join(scratch, "user")
	if err := files.replace(dir); err != nil {
		return "", err
	}
	_, err = execute(dir, "go", "mod", "edit", "-module", "user", "-replace", goparModule+"="+root)
	return dir, err
}

package main

import (
	"fmt"
	"os"
	"path/filepath"
)

const scipyVersion = "1.16"

// stiffnessMatrix is bcsstk18 of the Harwell-Boeing collection, which the repository does not hold.
const stiffnessMatrix = "../../shared/data/matrices/bcsstk18.mtx"

func init() {
	cases = append(cases, benchCase{"cg-poisson", comparison{
		pkg:         programs + "cg",
		peer:        cProgram{source: "peers/cg.c"},
		size:        "-grid 1000",
		full:        "-reps 500",
		quick:       "-reps 250",
		tolerances:  tolerances{"residual": 1e-6},
		speed:       atLeast(1),
		allocations: atMost(0),
	}}, benchCase{"cg-bcsstk18", needingFile{stiffnessMatrix, comparison{
		pkg:        programs + "cg",
		peer:       scipyProgram{source: "peers/cg.py"},
		size:       "-matrix " + stiffnessMatrix,
		full:       "-reps 10",
		quick:      "-reps 2",
		tolerances: tolerances{"iterations": 0.1},
		speed:      atLeast(1.5),
	}}})
}

// needingFile is a benchmark that is skipped, saying so, without its input.
type needingFile struct {
	path string
	benchmark
}

func (b needingFile) measure(scratch string, opts options) ([]figure, error) {
	if _, err := os.Stat(b.path); err != nil {
		fmt.Fprintln(os.Stderr, "skipped:", err)
		return nil, nil
	}
	return b.benchmark.measure(scratch, opts)
}

// A scipyProgram is a peer in Python that calls SciPy.
type scipyProgram struct {
	source string
}

func (scipyProgram) kind() string { return "SciPy" }

func (p scipyProgram) build(dir string) (string, error) {
	prefix, err := installFromCondaForge("scipy", scipyVersion)
	if err != nil {
		return "", err
	}
	script := filepath.Join(dir, filepath.Base(p.source)+".sh")
	text := fmt.Sprintf("#!/bin/sh\nexec %q %q \"$@\"\n", filepath.Join(prefix, "bin", "python"), p.source)
	return script, os.WriteFile(script, []byte(text), 0o777)
}

// Package golden pins the text that gopar writes, and runs it too, since text
// that looks right can still race.
//
// Each folder of testdata/golden is a case. Its Go files are a package with a
// function Demo that prints what the loops computed. Its folder "want" holds the
// generated files and, in diagnostics.txt, what gopar reported.
//
// To accept a change, and then review it with git diff:
//
//	go test ./tests/golden -update
package golden

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gopar/gopar/tests/harness"
)

var update = flag.Bool("update", false, "rewrite the expected files")

func TestMain(m *testing.M) { harness.Main(m) }

const (
	wantDir         = "want"
	diagnosticsFile = "diagnostics.txt"
	// rejectedCase is generated alone, because an error stops all writing.
	rejectedCase = "errors"
)

// withAssembly lists the cases whose assembly is pinned. It is long, and the others only run theirs.
var withAssembly = []string{"plain", "floatsum"}

// files maps names to contents.
type files = map[string]string

func TestGolden(t *testing.T) {
	module := harness.NewModule(t)
	inputs := map[string]files{}
	entries, err := os.ReadDir(harness.Testdata(t, "golden"))
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		inputs[entry.Name()] = copyInputs(t, module, entry.Name())
	}
	names := slices.Sorted(maps.Keys(inputs))
	accepted := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == rejectedCase })

	rejection := module.Generate(t, "./"+rejectedCase)
	if rejection.ExitCode != 1 {
		t.Errorf("%s: exit status %d, want 1\n%s", rejectedCase, rejection.ExitCode, rejection.Stderr)
	}
	generation := module.Generate(t, patterns(accepted)...)
	generation.MustSucceed(t)
	diagnostics := slices.Concat(rejection.Diagnostics, generation.Diagnostics)

	for _, name := range names {
		t.Run(name+"/text", func(t *testing.T) {
			compareText(t, name, outputs(t, module, name, inputs[name], diagnostics))
		})
	}
	t.Run("vet", func(t *testing.T) {
		module.Go(t, append([]string{"vet", "-tags", "gopar"}, patterns(accepted)...)...).MustSucceed(t)
	})
	module.Write(t, "main.go", driver(accepted))
	for _, name := range accepted {
		t.Run(name+"/run", func(t *testing.T) { compareRuns(t, module, name) })
	}
}

func patterns(names []string) []string {
	var list []string
	for _, name := range names {
		list = append(list, "./"+name)
	}
	return list
}

// copyInputs copies a case into the module, without its expected files.
func copyInputs(t *testing.T, module *harness.Module, name string) files {
	t.Helper()
	inputs := harness.ReadTree(t, harness.Testdata(t, "golden", name))
	maps.DeleteFunc(inputs, func(file, _ string) bool { return path.Dir(file) == wantDir })
	for file, content := range inputs {
		module.Write(t, path.Join(name, file), content)
	}
	return inputs
}

// outputs returns what gopar wrote, changed and reported in a case.
func outputs(t *testing.T, module *harness.Module, name string, inputs files, diagnostics []harness.Diagnostic) files {
	t.Helper()
	got := module.Files(t, name)
	maps.DeleteFunc(got, func(file, content string) bool {
		return content == inputs[file] || path.Ext(file) == ".s" && !slices.Contains(withAssembly, name)
	})
	for _, d := range diagnostics {
		if path.Dir(d.File) == name {
			got[diagnosticsFile] += d.String() + "\n"
		}
	}
	return got
}

func compareText(t *testing.T, name string, got files) {
	t.Helper()
	dir := harness.Testdata(t, "golden", name, wantDir)
	if *update {
		if err := replaceDir(dir, got); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(harness.ReadTree(t, dir), got); diff != "" {
		t.Errorf("output differs (-want +got); if that is intended, run with -update:\n%s", diff)
	}
}

func replaceDir(dir string, contents files) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	for file, content := range contents {
		if err := os.WriteFile(filepath.Join(dir, file), []byte(content), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// driver returns a program that calls the Demo of the case that its argument
// names, so that all cases share one build.
func driver(names []string) string {
	var imports, demos strings.Builder
	for _, name := range names {
		fmt.Fprintf(&imports, "import %q\n", path.Join(harness.ModulePath, name))
		fmt.Fprintf(&demos, "%q: %s.Demo, ", name, name)
	}
	return fmt.Sprintf("package main\nimport \"os\"\n%sfunc main() { map[string]func(){%s}[os.Args[1]]() }\n", &imports, &demos)
}

func compareRuns(t *testing.T, module *harness.Module, name string) {
	t.Helper()
	want := module.Build(t, ".", harness.Sequential).Run(t, name)
	want.MustSucceed(t)
	if want.Stdout == "" {
		t.Fatal("Demo prints nothing to compare")
	}
	configs := []harness.Config{harness.Translated}
	for _, level := range harness.SIMDLevels(t) {
		configs = append(configs, harness.Translated.With("GOPAR_SPLIT=always", "GOPAR_WORKERS=3", "GOPAR_SIMD="+level))
	}
	for _, config := range configs {
		got, events := module.Build(t, ".", config).Trace(t, name)
		got.MustSucceed(t)
		if diff := cmp.Diff(want.Stdout, got.Stdout); diff != "" {
			t.Errorf("%s: output differs (-sequential +translated):\n%s", config, diff)
		}
		if len(events) == 0 {
			t.Errorf("%s: no translated loop ran", config)
		}
	}
}

package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gopar/gopar/samples/internal/sampletest"
)

func TestMain(m *testing.M) { sampletest.Main(m, main) }

const (
	banner = "%%MatrixMarket matrix coordinate real general\n"
	// chain is the second difference on five nodes.
	chain = "%%MatrixMarket matrix coordinate real symmetric\n5 5 9\n1 1 2\n2 1 -1\n2 2 2\n3 2 -1\n3 3 2\n4 3 -1\n4 4 2\n5 4 -1\n5 5 2\n"
	// lopsided differs from its transpose in its last two rows.
	lopsided = banner + "3 3 4\n1 1 1\n2 2 2\n2 3 1\n3 3 4\n"
)

var lastLine = regexp.MustCompile(`(?:^|\n)converged=(true|false) iterations=(\d+) residual=(\d\.\de[-+]\d+)\n?$`)

func readNumbers(t *testing.T, name string) (numbers []float64) {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		v, err := strconv.ParseFloat(strings.TrimSuffix(line, "\n"), 64)
		if err != nil {
			t.Fatal(err)
		}
		numbers = append(numbers, v)
	}
	return numbers
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-9 }

func TestSolutions(t *testing.T) {
	a := sampletest.WriteFile(t, "a.mtx", chain)
	zeros := sampletest.WriteFile(t, "b.txt", "0 0 0 0 0")
	ends := sampletest.WriteFile(t, "known.txt", "1 10\n5 2\n")
	hill, slope := []float64{2.5, 4, 4.5, 4, 2.5}, []float64{10, 8, 6, 4, 2}
	for _, test := range []struct {
		args []string
		want []float64
	}{
		{[]string{a}, hill},
		{[]string{"-format", "coo", "-precond", "diagonal", a}, hill},
		{[]string{"-format", "dia", "-method", "bicgstab", a}, hill},
		{[]string{"-format", "ell", a}, hill},
		{[]string{"-format", "hyb", a}, hill},
		{[]string{"-b", zeros, a}, make([]float64, 5)},
		{[]string{"-b", zeros, "-dirichlet", ends, a}, slope},
		{[]string{"-b", zeros, "-dirichlet", ends, "-keep-size", "-precond", "diagonal", a}, slope},
		{[]string{"-grid", "1", "-dirichlet", sampletest.WriteFile(t, "all.txt", "1 7")}, []float64{7}},
		{[]string{"-grid", "2"}, []float64{0.5, 0.5, 0.5, 0.5}},
		{[]string{"-method", "bicgstab", sampletest.WriteFile(t, "a.mtx", lopsided)}, []float64{1, 0.375, 0.25}},
	} {
		x, r := filepath.Join(t.TempDir(), "x"), filepath.Join(t.TempDir(), "r")
		lines := sampletest.Output(t, append([]string{"-tol", "1e-12", "-o", x, "-residual", r}, test.args...)...)
		if match := lastLine.FindStringSubmatch(lines[0]); len(lines) != 1 || match == nil || match[1] != "true" {
			t.Errorf("%q: output %q", test.args, lines)
		}
		if got := readNumbers(t, x); !slices.EqualFunc(got, test.want, near) {
			t.Errorf("%q: x = %v, want %v", test.args, got, test.want)
		}
		if got := readNumbers(t, r); !slices.EqualFunc(got, make([]float64, len(test.want)), near) {
			t.Errorf("%q: residual = %v, want zeros", test.args, got)
		}
	}
}

func TestCapKeepsTheBest(t *testing.T) {
	x, r := filepath.Join(t.TempDir(), "x"), filepath.Join(t.TempDir(), "r")
	stdout, stderr, status := sampletest.Run(t, "-v", "-maxiter", "2", "-o", x, "-residual", r, sampletest.WriteFile(t, "a.mtx", chain))
	match := lastLine.FindStringSubmatch(stdout)
	if status != 3 || match == nil || match[1] != "false" || match[2] != "2" || !strings.Contains(stderr, "cap") {
		t.Fatalf("exit status %d, output %q, message %q", status, stdout, stderr)
	}
	if !strings.HasPrefix(stdout, "iteration=1 residual=") || strings.Count(stdout, "\n") != 3 {
		t.Errorf("output %q lacks a line for each iteration", stdout)
	}
	padded, squares := slices.Concat([]float64{0}, readNumbers(t, x), []float64{0}), 0.0
	for i, got := range readNumbers(t, r) {
		want := 1 - (2*padded[i+1] - padded[i] - padded[i+2])
		if squares += want * want; !near(got, want) {
			t.Errorf("residual[%d] = %v, want %v", i, got, want)
		}
	}
	if want := fmt.Sprintf("%.1e", math.Sqrt(squares/5)); match[3] != want {
		t.Errorf("printed the residual %s, want %s", match[3], want)
	}
}

func TestBadInputLosesNothing(t *testing.T) {
	file := func(name, text string) string { return sampletest.WriteFile(t, name, text) }
	a, first := file("a.mtx", chain), file("known.txt", "1 0\n")
	hollow := file("hollow.mtx", banner+"3 3 3\n1 1 1\n3 3 0\n2 2 1\n")
	x := file("x.txt", "precious")
	for _, test := range []struct{ args, message []string }{
		{[]string{"absent.mtx"}, []string{"cg: absent.mtx: "}},
		{[]string{file("wide.mtx", banner+"%\n2 3 0\n")}, []string{"wide.mtx:3: ", "not square"}},
		{[]string{file("nan.mtx", banner+"1 1 1\n1 1 nan\n")}, []string{"nan.mtx:3: ", "NaN"}},
		{[]string{"-precond", "diagonal", hollow}, []string{"hollow.mtx:4: ", "row 3 has a zero on the diagonal"}},
		{[]string{"-precond", "diagonal", "-dirichlet", first, hollow}, []string{"hollow.mtx:4: ", "row 3 "}},
		{[]string{"-precond", "diagonal", file("gap.mtx", banner+"2 2 1\n1 1 1\n")}, []string{"gap.mtx: row 2 "}},
		{[]string{"-dirichlet", first, file("odd.mtx", lopsided)}, []string{"odd.mtx: ", "not symmetric", "(2, 3)", "-method bicgstab"}},
		{[]string{"-b", file("b.txt", "1 2 3"), a}, []string{"b.txt: ", "3 numbers", "5 rows"}},
		{[]string{"-dirichlet", file("known.txt", "1 0\n6 0\n"), a}, []string{"known.txt:2: ", "between 1 and 5"}},
		{[]string{"-dirichlet", file("known.txt", "1 0\n\n1 2\n"), a}, []string{"known.txt:3: ", "two values"}},
		{[]string{"-residual", filepath.Join(t.TempDir(), "absent", "r.txt"), a}, []string{"r.txt: cannot write"}},
		{[]string{"-residual", t.TempDir(), a}, []string{"directory"}},
	} {
		sampletest.WantBadInput(t, test.message, append([]string{"-o", x}, test.args...)...)
	}
	text, _ := os.ReadFile(x)
	if files, _ := os.ReadDir(filepath.Dir(x)); string(text) != "precious" || len(files) != 1 {
		t.Errorf("the output holds %q, and its folder %v", text, files)
	}
}

func TestOutputIsReplacedWhole(t *testing.T) {
	x := sampletest.WriteFile(t, "x.txt", "1\n2\n")
	old, link := x+".old", x+".link"
	if os.Chmod(x, 0o600) != nil || os.Link(x, old) != nil || os.Symlink(x, link) != nil {
		t.Skip("the file system has no links")
	}
	sampletest.Output(t, "-grid", "1", "-o", link)
	if got, kept := readNumbers(t, x), readNumbers(t, old); !slices.Equal(got, []float64{0.25}) || len(kept) != 2 {
		t.Errorf("the link's target holds %v, and the old file %v; want 0.25 and its old numbers", got, kept)
	}
	if info, err := os.Stat(x); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the file lost its mode: %v, %v", info, err)
	}
}

func TestOutputToStream(t *testing.T) {
	if _, err := os.Stat("/dev/stdout"); err != nil {
		t.Skip(err)
	}
	if got := sampletest.Output(t, "-grid", "1", "-o", "/dev/stdout"); len(got) != 2 || got[0] != "0.25" {
		t.Errorf("output %q, want x and the last line", got)
	}
}

func TestInfo(t *testing.T) {
	got := sampletest.Output(t, "-info", sampletest.WriteFile(t, "a.mtx", banner+"2 3 5\n1 1 1e17\n1 2 1\n1 2 .5\n2 1 0\n2 3 -1e17\n"))
	if want := []string{"rows=2 cols=3 entries=4 sum=1.5"}; !slices.Equal(got, want) {
		t.Errorf("output %q, want %q", got, want)
	}
}

func TestPublicFormatFiles(t *testing.T) {
	dir, rows := sampletest.PublicTable(t, "mtx-format/expected.tsv")
	for _, row := range rows {
		name := filepath.Join(dir, row["file"])
		if row["verdict"] == "refuse" {
			sampletest.WantBadInput(t, []string{name + ":"}, "-info", name)
			continue
		}
		want := fmt.Sprintf("rows=%s cols=%s entries=%s sum=%s", row["rows"], row["cols"], row["entries"], row["sum"])
		if got := sampletest.Output(t, "-info", name); !slices.Equal(got, []string{want}) {
			t.Errorf("%s: output %q, want %q", row["file"], got, want)
		}
	}
}

func TestWrongUsage(t *testing.T) {
	for _, args := range [][]string{
		{"-method", "gmres"}, {"-precond", "ilu"}, {"-format", "dense"}, {"-tol", "-1"}, {"-tol", "nan"},
		{"-maxiter", "-1"}, {"-grid", "0"}, {"-grid", "100000"}, {"-grid", "4", "a.mtx"}, {"-keep-size"},
		{"-keep-size", "-method", "cg", "-dirichlet", "known.txt"},
		{"-o", "x", "-residual", "./x"}, {"-o", "a.mtx", "a.mtx"}, {"-residual", "b", "-b", "b"},
	} {
		sampletest.WantUsageError(t, args[0], args...)
	}
	sampletest.WantUsageError(t, "flags go before", "a.mtx", "-v")
}

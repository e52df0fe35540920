package sparse_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gopar/gopar/samples/sparse"
)

type method func(sparse.Operator, []float64, sparse.Options) (*sparse.Result, error)

var methods = map[string]method{"cg": sparse.CG, "bicgstab": sparse.BiCGSTAB}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func filled(n int, value float64) []float64 { return slices.Repeat([]float64{value}, n) }

func square(values ...float64) *sparse.CSR {
	n := int(math.Sqrt(float64(len(values))))
	return (&sparse.Dense{Rows: n, Cols: n, Val: values}).CSR()
}

// wantHonest checks the result's residual with code that the package does not share.
func wantHonest(t *testing.T, a *sparse.CSR, b []float64, result *sparse.Result, stop sparse.Stop, atMost float64) {
	t.Helper()
	var normR, normB float64
	for i := range b {
		sum := 0.0
		for k := a.Start[i]; k < a.Start[i+1]; k++ {
			sum += a.Val[k] * result.X[a.Col[k]]
		}
		normR, normB = math.Hypot(normR, b[i]-sum), math.Hypot(normB, b[i])
	}
	// Near the limit of precision, a compiler that fuses operations moves the residual itself.
	actual := normR / normB
	if result.Stop != stop || !(actual <= atMost) || math.Abs(actual-result.Residual) > 0.2*actual+1e-15 {
		t.Errorf("%v after %d iterations with residual %g, really %g; want %v and at most %g",
			result.Stop, result.Iterations, result.Residual, actual, stop, atMost)
	}
}

func TestReferenceMatrices(t *testing.T) {
	const dir = "../../../shared/data/matrices"
	table, err := os.ReadFile(filepath.Join(dir, "reference.tsv"))
	if err != nil {
		t.Skipf("the public matrices are absent: %v", err)
	}
	margins := map[string]float64{"cg": 1.1, "bicgstab": 1.4}
	for _, line := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		fields := strings.Split(line, "\t")
		name, methodName := fields[0], fields[5]
		a := must(sparse.ReadMarketFile(filepath.Join(dir, name+".mtx"))).Matrix
		for i, m := range []sparse.Operator{nil, must(sparse.NewDiagonal(a))} {
			if fields[6+i] == "cap" {
				continue
			}
			t.Run(fmt.Sprintf("%s/diagonal=%t", name, m != nil), func(t *testing.T) {
				b, options := filled(a.Rows, 1), sparse.DefaultOptions()
				options.Preconditioner = m
				result := must(methods[methodName](a, b, options))
				wantHonest(t, a, b, result, sparse.Converged, 1e-6)
				reference := must(strconv.Atoi(fields[6+i]))
				t.Logf("%d iterations; SciPy takes %d", result.Iterations, reference)
				if float64(result.Iterations) > margins[methodName]*float64(reference) {
					t.Error("too many iterations")
				}
			})
		}
		t.Run(name+"/formats", func(t *testing.T) { wantFormatsAgree(t, a) })
	}
}

func TestFormatsSolveAlike(t *testing.T) {
	a := must(sparse.Poisson(20))
	b := filled(a.Rows, 1)
	for name, solve := range methods {
		for _, m := range []sparse.Operator{nil, must(sparse.NewDiagonal(a))} {
			options := sparse.DefaultOptions()
			options.Preconditioner = m
			want := must(solve(sparse.Func{N: a.Rows, Apply: a.MulVec}, b, options))
			wantHonest(t, a, b, want, sparse.Converged, 1e-6)
			for _, format := range allFormats {
				if got := must(solve(must(sparse.Convert(a, format)), b, options)); !nearlyEqual(got.X, want.X) {
					t.Errorf("%s on %s differs from the matrix-free solve", name, format)
				}
			}
		}
	}
}

func TestStops(t *testing.T) {
	grid := must(sparse.Poisson(12))
	n, usual := grid.Rows, sparse.DefaultOptions()
	tests := []struct {
		name    string
		a       *sparse.CSR
		b       []float64
		options sparse.Options
		stop    sparse.Stop
		atMost  float64
	}{
		{"cap", grid, filled(n, 1), sparse.Options{MaxIterations: 9}, sparse.Cap, 0.2},
		{"no iterations", grid, filled(n, 1), sparse.Options{}, sparse.Cap, 1},
		{"tolerance below rounding", grid, filled(n, 1), sparse.Options{Tolerance: 1e-30, MaxIterations: 5000}, sparse.Stagnation, 1e-14},
		{"zero matrix", square(0, 0, 0, 0), filled(2, 1), usual, sparse.Breakdown, 1},
		{"zero curvature", square(1, 0, 0, -1), filled(2, 1), usual, sparse.Breakdown, 1},
		{"singular", square(1, 0, 0, 0), filled(2, 1), usual, sparse.Breakdown, 1},
		{"negative definite", square(-2, 1, 1, -3), filled(2, 1), usual, sparse.Converged, 1e-6},
		{"identity", square(1, 0, 0, 1), filled(2, 3), usual, sparse.Converged, 0},
		{"huge right side", grid, filled(n, 1e300), usual, sparse.Converged, 1e-6},
		{"tiny right side", grid, filled(n, 1e-300), usual, sparse.Converged, 1e-6},
		{"solution overflows", square(1e-100), filled(1, 1e300), usual, sparse.Breakdown, 1},
		{"monitor", grid, filled(n, 1), sparse.Options{MaxIterations: 99, Monitor: func(i int, _ float64) bool { return i < 9 }}, sparse.Interrupted, 0.2},
	}
	for name, solve := range methods {
		for _, test := range tests {
			t.Run(name+"/"+test.name, func(t *testing.T) {
				wantHonest(t, test.a, test.b, must(solve(test.a, test.b, test.options)), test.stop, test.atMost)
			})
		}
	}
}

// On this matrix the residual rises and falls, so the last x is seldom the best.
func TestBestIterate(t *testing.T) {
	const n = 60
	a := &sparse.DIA{Rows: n, Cols: n, Offset: []int{0}}
	for i := range n {
		a.Val = append(a.Val, math.Pow(1.25, float64(i)))
	}
	b := filled(n, 1)
	for name, solve := range methods {
		notLast := 0
		for iterations := 1; iterations <= 120; iterations++ {
			least, last := 1.0, 1.0
			result := must(solve(a, b, sparse.Options{MaxIterations: iterations, Monitor: func(_ int, residual float64) bool {
				least, last = min(least, residual), residual
				return true
			}}))
			wantHonest(t, a.CSR(), b, result, sparse.Cap, least*(1+1e-6))
			if last > least {
				notLast++
			}
		}
		if notLast == 0 {
			t.Errorf("%s: the last iterate was always the best", name)
		}
	}
}

func TestZeroRightSide(t *testing.T) {
	for name, solve := range methods {
		for _, grid := range []int{0, 3} {
			zeros := make([]float64, grid*grid)
			got := must(solve(must(sparse.Poisson(grid)), zeros, sparse.DefaultOptions()))
			if !got.Converged() || got.Iterations != 0 || got.Residual != 0 || !slices.Equal(got.X, zeros) || !slices.Equal(got.R, zeros) {
				t.Errorf("%s: got %+v, want zeros at once", name, got)
			}
		}
	}
}

func errorOf[T any](_ T, err error) error { return err }

func TestRefusals(t *testing.T) {
	usual, a, b := sparse.DefaultOptions(), square(2, 1, 1, 2), filled(2, 1)
	wide := &sparse.Dense{Rows: 1, Cols: 2, Val: b}
	known := func(list ...sparse.Known) error { return errorOf(sparse.NewDirichlet(a, b, list, sparse.Eliminate)) }
	for want, err := range map[string]error{
		"entry (2, 1) is 1, but (1, 2) is 0; use BiCGSTAB": errorOf(sparse.CG(square(2, 0, 1, 2).HYB(), b, usual)),
		"not square":                 errorOf(sparse.BiCGSTAB(wide, b, usual)),
		"has 3 numbers":              errorOf(sparse.CG(a, filled(3, 1), usual)),
		"row 2 of the right side":    errorOf(sparse.CG(a, []float64{1, math.NaN()}, usual)),
		"the tolerance -1":           errorOf(sparse.CG(a, b, sparse.Options{Tolerance: -1})),
		"the preconditioner is 1":    errorOf(sparse.CG(a, b, sparse.Options{Preconditioner: wide})),
		"row 2 has a zero":           errorOf(sparse.NewDiagonal(square(1, 1, 1, 0))),
		"node 3 is not between":      known(sparse.Known{Node: 2}),
		"node 1 has two values":      known(sparse.Known{}, sparse.Known{Value: 1}),
		"node 1 has the value +Inf":  known(sparse.Known{Value: math.Inf(1)}),
		"a grid of side 30000":       errorOf(sparse.Poisson(30000)),
		"entry (3, 1) is outside":    errorOf(sparse.NewCSR(2, 2, []int32{2}, []int32{0}, b[:1])),
		"entries (1, 1) overflows":   errorOf(sparse.NewCOO(1, 1, []int32{0, 0}, []int32{0, 0}, filled(2, 1e308))),
		"0 rows and 0 columns for 2": errorOf(sparse.NewCSR(2, 2, nil, nil, b)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	if err := known(sparse.Known{}, sparse.Known{}); err != nil {
		t.Errorf("a node listed twice alike: %v", err)
	}
	if err, ok := errors.AsType[*sparse.KnownError](known(sparse.Known{}, sparse.Known{Node: -1})); !ok || err.Index != 1 {
		t.Errorf("got %v, want an error about element 1", err)
	}
}

// The 5-point stencil is exact for u = i² + 3j², of which it gives -8.
func TestDirichletRecoversSolution(t *testing.T) {
	const grid = 24
	a := must(sparse.Poisson(grid))
	var want []float64
	var border []sparse.Known
	for node := range a.Rows {
		i, j := node/grid, node%grid
		want = append(want, float64(i*i+3*j*j))
		if i%(grid-1) == 0 || j%(grid-1) == 0 {
			border = append(border, sparse.Known{Node: node, Value: want[node]})
		}
	}
	for treatment, solve := range map[sparse.Treatment]method{sparse.Eliminate: sparse.CG, sparse.KeepSize: sparse.BiCGSTAB} {
		d := must(sparse.NewDirichlet(a, filled(a.Rows, -8), border, treatment))
		if err := d.A.Check(); err != nil || (d.A.Rows == a.Rows) != (treatment == sparse.KeepSize) {
			t.Fatalf("treatment %d: %d rows, error %v", treatment, d.A.Rows, err)
		}
		result := must(solve(d.A, d.B, sparse.Options{Tolerance: 1e-12, MaxIterations: 1000}))
		wantHonest(t, d.A, d.B, result, sparse.Converged, 1e-12)
		for node, got := range d.Expand(result.X) {
			if math.Abs(got-want[node]) > 1e-6 {
				t.Fatalf("treatment %d: node %d is %g, want %g", treatment, node, got, want[node])
			}
		}
	}
}

// allocated returns how often and how many bytes f allocates.
func allocated(f func()) (count, bytes uint64) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.Mallocs - before.Mallocs, after.TotalAlloc - before.TotalAlloc
}

func TestMemory(t *testing.T) {
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector makes pools drop what they hold")
	}
	grid := must(sparse.Poisson(70))
	b, m := filled(grid.Rows, 1), must(sparse.NewDiagonal(grid))
	for name, solve := range methods {
		for _, format := range allFormats[:len(allFormats)-1] {
			a := must(sparse.Convert(grid, format))
			run := func(iterations int) (count, bytes uint64) {
				return allocated(func() { must(solve(a, b, sparse.Options{MaxIterations: iterations, Preconditioner: m})) })
			}
			// A loop allocates when it first runs on a thread, so any quiet run will do.
			const iterations, tries, setUp = 101, 10, 50
			count, bytes := run(iterations)
			for try := 1; try < tries && count > setUp; try++ {
				count, bytes = run(iterations)
			}
			if count > setUp || bytes > 40*uint64(len(grid.Val)) {
				t.Errorf("%s on %s: %d allocations of %d bytes in %d iterations", name, format, count, bytes, iterations)
			}
		}
	}
}

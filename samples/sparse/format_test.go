package sparse_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/gopar/gopar/samples/sparse"
)

var allFormats = []sparse.Format{sparse.FormatCSR, sparse.FormatCOO, sparse.FormatDIA, sparse.FormatELL, sparse.FormatHYB, sparse.FormatDense}

// nearlyEqual asks for the same numbers, except where Go fuses operations as it sees fit.
func nearlyEqual(got, want []float64) bool {
	return slices.EqualFunc(got, want, func(g, w float64) bool {
		return g == w || runtime.GOARCH != "amd64" && math.Abs(g-w) <= 1e-6*(1+math.Abs(w))
	})
}

func wantFormatsAgree(t *testing.T, a *sparse.CSR) {
	t.Helper()
	x, want := make([]float64, a.Cols), make([]float64, a.Rows)
	for j := range x {
		x[j] = math.Sin(float64(j + 1))
	}
	for i := range want {
		col, val := a.Row(i)
		for k, j := range col {
			want[i] += val[k] * x[j]
		}
	}
	for _, format := range allFormats {
		b, err := sparse.Convert(a, format)
		if _, refused := errors.AsType[*sparse.InflationError](err); refused {
			continue
		}
		back := b.CSR()
		if err := errors.Join(b.Check(), back.Check()); err != nil {
			t.Fatalf("%s: %v", format, err)
		}
		for _, m := range []sparse.Matrix{b, back} {
			got := filled(a.Rows, math.NaN())
			if m.MulVec(got, x); !nearlyEqual(got, want) {
				t.Errorf("%s: the product of the %T differs", format, m)
			}
		}
		if keepsZeros := format != sparse.FormatDIA && format != sparse.FormatDense; keepsZeros && !slices.Equal(back.Col, a.Col) {
			t.Errorf("%s: the entries differ after a round trip", format)
		}
	}
}

func TestRandomMatrices(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range [][3]int{{0, 0, 0}, {3, 0, 0}, {0, 3, 0}, {5, 5, 0}, {1, 1, 3}, {40, 7, 30}, {3, 900, 2000}, {301, 299, 4000}} {
		rows, cols, entries := size[0], size[1], size[2]
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			var row, col []int32
			var val []float64
			want := map[[2]int]float64{}
			for range entries {
				// Early rows are longer, and a few values are explicit zeros.
				i, j, v := random.IntN(1+random.IntN(rows)), random.IntN(cols), float64(random.IntN(20))/7
				row, col, val = append(row, int32(i)), append(col, int32(j)), append(val, v)
				want[[2]int{i, j}] += v
			}
			a := must(sparse.NewCSR(rows, cols, row, col, val))
			transpose := a.Transpose()
			if len(a.Val) != len(want) || len(transpose.Val) != len(want) {
				t.Fatalf("%d entries, and %d in the transpose; want %d", len(a.Val), len(transpose.Val), len(want))
			}
			for at, v := range want {
				if a.At(at[0], at[1]) != v || transpose.At(at[1], at[0]) != v {
					t.Fatalf("entry %v is not %g", at, v)
				}
			}
			wantFormatsAgree(t, a)
			wantFormatsAgree(t, transpose)
		})
	}
}

func TestInflationIsRefusedWithoutAllocating(t *testing.T) {
	const n = 20000
	col := make([]int32, n)
	for j := range col {
		col[j] = int32(j)
	}
	oneFullRow := must(sparse.NewCSR(n, n, make([]int32, n), col, filled(n, 1)))
	for _, format := range []sparse.Format{sparse.FormatDIA, sparse.FormatELL, sparse.FormatDense} {
		var err error
		_, bytes := allocated(func() { _, err = sparse.Convert(oneFullRow, format) })
		if refusal, ok := errors.AsType[*sparse.InflationError](err); !ok || refusal.Slots != n*n || bytes > 20*n {
			t.Errorf("%s: got %v after allocating %d bytes", format, err, bytes)
		}
	}
	if width := oneFullRow.HYB().ELL.Width; width != 0 {
		t.Errorf("HYB has width %d, want 0", width)
	}
}

func TestCheckRefuses(t *testing.T) {
	type ints = []int32
	one, two := filled(1, 1), filled(2, 1)
	for name, a := range map[string]sparse.Matrix{
		"CSR without starts":      &sparse.CSR{},
		"CSR with falling starts": &sparse.CSR{Rows: 2, Cols: 2, Start: ints{0, 2, 1}, Col: ints{0}, Val: one},
		"CSR with a repeat":       &sparse.CSR{Rows: 1, Cols: 2, Start: ints{0, 2}, Col: ints{1, 1}, Val: two},
		"COO out of order":        &sparse.COO{Rows: 2, Cols: 2, Row: ints{1, 0}, Col: ints{0, 1}, Val: two},
		"DIA outside":             &sparse.DIA{Rows: 2, Cols: 2, Offset: []int{1}, Val: two},
		"DIA too short":           &sparse.DIA{Rows: 2, Cols: 2, Offset: []int{0}, Val: one},
		"ELL padded first":        &sparse.ELL{Rows: 1, Cols: 2, Width: 2, Col: ints{sparse.Padding, 0}, Val: []float64{0, 1}},
		"dense NaN":               &sparse.Dense{Rows: 1, Cols: 1, Val: filled(1, math.NaN())},
		"negative size":           &sparse.Dense{Rows: -1, Cols: -1, Val: one},
		"HYB whose parts overlap": &sparse.HYB{ELL: *must(square(1).ELL()), COO: *square(1).COO()},
	} {
		if err := a.Check(); !errors.Is(err, sparse.ErrInvalid) {
			t.Errorf("%s: got %v, want ErrInvalid", name, err)
		}
	}
}

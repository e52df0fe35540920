package main

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gopar/gopar/samples/checksum"
	"github.com/gopar/gopar/samples/internal/sampletest"
	"github.com/gopar/gopar/samples/sparse"
)

func TestMain(m *testing.M) { sampletest.Main(m, main) }

const banner = "%%MatrixMarket matrix coordinate real general\n"

// A reference is what plain serial code finds.
type reference struct {
	x             []float64
	order         []int // of the rows
	levels, warps int
}

func solveInRowOrder(a *sparse.CSR) reference {
	r := reference{x: make([]float64, a.Rows)}
	level, class := make([]int, a.Rows), make([]int, a.Rows)
	rowsInBin := map[[2]int]int{}
	for i := range a.Rows {
		rest, entries := 1.0, 1
		col, val := a.Row(i)
		for k, j := range col {
			if int(j) < i {
				rest -= val[k] * r.x[j]
				level[i] = max(level[i], level[j]+1)
				entries++
			}
		}
		r.x[i] = rest / cmp.Or(a.At(i, i), 1)
		class[i], _ = slices.BinarySearch([]int{1, 2, 4, 8, 16}, entries)
		bin := [2]int{level[i], class[i]}
		if rowsInBin[bin]%(32>>class[i]) == 0 {
			r.warps++
		}
		rowsInBin[bin]++
		r.order, r.levels = append(r.order, i), max(r.levels, level[i]+1)
	}
	slices.SortStableFunc(r.order, func(i, j int) int { return cmp.Or(level[i]-level[j], class[i]-class[j]) })
	return r
}

func wantSerialResult(t *testing.T, a *sparse.CSR) *schedule {
	t.Helper()
	want, s := solveInRowOrder(a), newSchedule(lowerTriangle(a))
	if levels := len(s.levelStart) - 1; levels != want.levels || s.warps != want.warps {
		t.Errorf("%d levels and %d warps, want %d and %d", levels, s.warps, want.levels, want.warps)
	}
	x := s.solve(2)
	for p, i := range want.order {
		if int(s.position[i]) != p || math.Float64bits(x[i]) != math.Float64bits(want.x[i]) {
			t.Fatalf("row %d is at %d with x = %v, want %d and %v", i, s.position[i], x[i], p, want.x[i])
		}
	}
	return s
}

// randomMatrix has rows of up to longest entries, at most reach before the diagonal. Some lack that.
func randomMatrix(t *testing.T, n, longest, reach int) *sparse.CSR {
	random := rand.New(rand.NewPCG(uint64(n), 1))
	var row, col []int32
	var val []float64
	add := func(i, j int, v float64) {
		row, col, val = append(row, int32(i)), append(col, int32(j)), append(val, v)
	}
	for i := range n {
		for range random.IntN(longest + 1) {
			add(i, i-random.IntN(min(i, reach)+1), random.Float64()/float64(longest))
		}
		if i%7 != 0 {
			add(i, i, 2)
		}
		add(i, n-1, 1)
	}
	a, err := sparse.NewCSR(n, n, row, col, val)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func TestGeneratedMatrices(t *testing.T) {
	for _, shape := range [][3]int{{0, 0, 0}, {1, 1, 1}, {3000, 0, 0}, {3000, 20, 3}, {5000, 40, 5000}, {40_000, 3, 40_000}} {
		t.Run(fmt.Sprint(shape), func(t *testing.T) { wantSerialResult(t, randomMatrix(t, shape[0], shape[1], shape[2])) })
	}
}

func TestPublicMatrices(t *testing.T) {
	dir, rows := sampletest.PublicTable(t, "matrices/reference.tsv")
	for _, row := range rows {
		t.Run(row["name"], func(t *testing.T) {
			file, err := sparse.ReadMarketFile(filepath.Join(dir, row["name"]+".mtx"))
			if err != nil {
				t.Fatal(err)
			}
			if levels := len(wantSerialResult(t, file.Matrix).levelStart) - 1; fmt.Sprint(levels) != row["levels"] {
				t.Errorf("%d levels, want %s", levels, row["levels"])
			}
		})
	}
}

// Row 2 has a zero on its diagonal and row 3 nothing. An explicit zero makes row 4 wait for row 3.
func TestCommand(t *testing.T) {
	got := sampletest.Output(t, "-reps", "1", sampletest.WriteFile(t, "a.mtx", banner+"4 4 6\n1 1 4\n1 4 9\n2 2 0\n3 1 2\n4 3 0\n4 4 8\n"))
	want := []string{"levels=3 warps=3", fmt.Sprintf("checksum=%016x", checksum.Float64([]float64{0.25, 1, 0.5, 0.125}))}
	if !slices.Equal(got, want) {
		t.Errorf("output %q, want %q", got, want)
	}
}

func TestBadInput(t *testing.T) {
	sampletest.WantBadInput(t, []string{"a.mtx:2: ", "not square"}, sampletest.WriteFile(t, "a.mtx", banner+"2 3 0\n"))
	sampletest.WantBadInput(t, []string{"a.mtx:3: ", "out of range"}, sampletest.WriteFile(t, "a.mtx", banner+"2 2 1\n3 1 1\n"))
	sampletest.WantUsageError(t, "-reps", "-reps", "0")
	sampletest.WantUsageError(t, "b.mtx", "a.mtx", "b.mtx")
}

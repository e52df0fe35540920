package main

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/gopar/gopar/samples/checksum"
	"github.com/gopar/gopar/samples/internal/sampletest"
)

func TestMain(m *testing.M) { sampletest.Main(m, main) }

// In one Gauss-Seidel sweep of a 4 × 4 grid, each inner cell takes the new values above and to its left.
func TestOneSweep(t *testing.T) {
	grid := [][]float32{{0, 3, 6, 9}, {1, 4.5, 7.625, 10}, {4, 7.625, 10.8125, 13}, {9, 12, 15, 1}}
	want := []string{fmt.Sprintf("checksum=%016x", checksum.Float32Grid(grid))}
	if got := sampletest.Output(t, "-n", "4", "-iters", "1", "-omega", "1"); !slices.Equal(got, want) {
		t.Errorf("output = %q, want %q", got, want)
	}
}

func TestConverges(t *testing.T) {
	const n = 130
	a := newGrid(n)
	relax(a, 9, 1.5)
	for range 60 { // in runs too short to print
		relax(a, 9, 1.95)
	}
	for i := 1; i < n-1; i++ {
		for j := 1; j < n-1; j++ {
			if mean := (a[i-1][j] + a[i+1][j] + a[i][j-1] + a[i][j+1]) / 4; math.Abs(float64(a[i][j]-mean)) > 1e-3 {
				t.Fatalf("a[%d][%d] = %v, but the mean of its neighbours is %v", i, j, a[i][j], mean)
			}
		}
	}
}

func TestGridWithoutInterior(t *testing.T) {
	got := sampletest.Output(t, "-n", "1", "-iters", "19")
	want := []string{"IT =   10   EPS = 0.0000000E+00", fmt.Sprintf("checksum=%016x", checksum.Float32([]float32{0}))}
	if !slices.Equal(got, want) {
		t.Errorf("output = %q, want %q", got, want)
	}
}

func TestWrongUsage(t *testing.T) {
	sampletest.WantUsageError(t, "-n", "-n", "0")
	sampletest.WantUsageError(t, "-iters", "-iters", "-1")
	sampletest.WantUsageError(t, "-omega", "-omega", "2")
	sampletest.WantUsageError(t, "-omega", "-omega", "NaN")
	sampletest.WantUsageError(t, "grid.txt", "grid.txt")
}

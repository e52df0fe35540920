package main

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gopar/gopar/samples/checksum"
	"github.com/gopar/gopar/samples/internal/sampletest"
)

func TestMain(m *testing.M) { sampletest.Main(m, main) }

// The interior of a 3 × 4 grid is two cells. They start at 5 and 6, and each
// iteration gives one a quarter of the other.
func TestSmallGrid(t *testing.T) {
	iterations := []string{
		"IT =    1   EPS = 6.0000000E+00",
		"IT =    2   EPS = 4.7500000E+00",
		"IT =    3   EPS = 1.1875000E+00",
		"IT =    4   EPS = 2.9687500E-01",
	}
	tests := []struct {
		name        string
		args        []string
		iterations  int
		left, right float32
	}{
		{"default eps", nil, 4, 5.0 / 256, 6.0 / 256},
		{"eps", []string{"-eps", "2"}, 3, 6.0 / 64, 5.0 / 64},
		{"a change equal to eps goes on", []string{"-eps", "4.75"}, 3, 6.0 / 64, 5.0 / 64},
		{"iters", []string{"-iters", "2"}, 2, 5.0 / 16, 6.0 / 16},
		{"no iterations", []string{"-iters", "0"}, 0, 5, 6},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			grid := [][]float32{{0, 0, 0, 0}, {0, test.left, test.right, 0}, {0, 0, 0, 0}}
			want := append(slices.Clone(iterations[:test.iterations]),
				fmt.Sprintf("checksum=%016x", checksum.Float32Grid(grid)))
			got := sampletest.Output(t, append([]string{"-rows", "3", "-cols", "4"}, test.args...)...)
			if !slices.Equal(got, want) {
				t.Errorf("output = %q, want %q", got, want)
			}
		})
	}
}

// The largest change lies near the far corner, and in 20 iterations depends
// only on cells within 20 steps of it. Their values depend on rows+cols alone,
// so this narrow grid gives the digits of the 16000 × 6250 reference run.
func TestReferenceDigits(t *testing.T) {
	got := sampletest.Output(t, "-rows", "22150", "-cols", "100", "-iters", "20")
	for _, want := range []string{"IT =   10   EPS = 9.1249609E+02", "IT =   20   EPS = 4.3037012E+02"} {
		if !slices.Contains(got, want) {
			t.Errorf("output lacks %q: %q", want, got)
		}
	}
}

func TestGridWithoutInterior(t *testing.T) {
	got := sampletest.Output(t, "-rows", "1", "-cols", "1")
	want := []string{"IT =    1   EPS = 0.0000000E+00", fmt.Sprintf("checksum=%016x", checksum.Float32([]float32{0}))}
	if !slices.Equal(got, want) {
		t.Errorf("output = %q, want %q", got, want)
	}
}

func TestWrongUsage(t *testing.T) {
	sampletest.WantUsageError(t, "-size", "-size", "3")
	sampletest.WantUsageError(t, "-rows", "-rows", "many")
	sampletest.WantUsageError(t, "-rows", "-rows", "0")
	sampletest.WantUsageError(t, "-cols", "-cols", "-1")
	sampletest.WantUsageError(t, "-iters", "-iters", "-1")
	sampletest.WantUsageError(t, "grid.txt", "grid.txt")
}

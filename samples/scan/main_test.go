package main

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gopar/gopar/samples/checksum"
	"github.com/gopar/gopar/samples/internal/sampletest"
)

func TestMain(m *testing.M) { sampletest.Main(m, main) }

// The input begins 0, 4, 1, 6, 3.
func TestFirstSums(t *testing.T) {
	tests := []struct {
		args []string
		want uint64
	}{
		{nil, checksum.Int32([]int32{0, 0, 4, 5, 11})},
		{[]string{"-inclusive"}, checksum.Int32([]int32{0, 4, 5, 11, 14})},
		{[]string{"-type", "float64", "-reps", "1"}, checksum.Float64([]float64{0, 0, 4, 5, 11})},
		{[]string{"-n", "0"}, checksum.Int32(nil)},
	}
	for _, test := range tests {
		got := sampletest.Output(t, append([]string{"-n", "5"}, test.args...)...)
		if want := []string{fmt.Sprintf("checksum=%016x", test.want)}; !slices.Equal(got, want) {
			t.Errorf("%q: output = %q, want %q", test.args, got, want)
		}
	}
}

func TestManyBlocks(t *testing.T) {
	const n = 300_007
	want, sum := newInput[float64](n), 0.0
	for i, v := range want {
		sum += v
		want[i] = sum
	}
	got := sampletest.Output(t, "-n", fmt.Sprint(n), "-type", "float64", "-inclusive")
	if line := fmt.Sprintf("checksum=%016x", checksum.Float64(want)); !slices.Equal(got, []string{line}) {
		t.Errorf("output = %q, want %q", got, line)
	}
}

func TestWrongUsage(t *testing.T) {
	sampletest.WantUsageError(t, "-n", "-n", "-1")
	sampletest.WantUsageError(t, "-reps", "-reps", "0")
	sampletest.WantUsageError(t, "-type", "-type", "int8")
	sampletest.WantUsageError(t, "numbers.txt", "numbers.txt")
}

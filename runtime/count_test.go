package runtime

import (
	"math"
	"testing"
)

// countByRunning returns -1 where CountBy may: for a loop that goes on after a wrap-around, or for ever.
func countByRunning[T, U Integer](index T, test Test, bound U, step int64) int {
	n := 0
	for exact := int64(index); passes(U(index), test, bound); n++ {
		if step == 0 || int64(index) != exact {
			return -1
		}
		index, exact = index+T(step), exact+step
	}
	return n
}

func checkCounts[T, U Integer](t *testing.T) {
	t.Helper()
	for start := 0; start < 256; start += 5 {
		for bound := -130; bound < 260; bound += 3 {
			for _, step := range []int64{-100, -7, -2, -1, 0, 1, 2, 3, 50, 127} {
				for test := Below; test <= Until; test++ {
					index := T(start)
					got, want := CountBy(index, U(index), test, U(bound), step), countByRunning(index, test, U(bound), step)
					final := int64(index) + int64(want)*step
					wrapsInsideConversion := int64(T(final)) != final && int64(U(final)) == final
					if got != want && (got != -1 || !wrapsInsideConversion) {
						t.Fatalf("%T from %v, test %d against %T(%v), by %d: %d iterations, want %d", index, index, test, U(0), U(bound), step, got, want)
					}
				}
			}
		}
	}
}

func TestCountBy(t *testing.T) {
	checkCounts[int8, int8](t)
	checkCounts[uint8, uint8](t)
	checkCounts[int8, int](t)
	checkCounts[uint8, int](t)
}

func TestCountsAtTheEnds(t *testing.T) {
	for i, c := range []struct{ got, want int }{
		{Count[int64](math.MaxInt64-3, math.MaxInt64), 3},
		{Count[int8](-128, 127), 255},
		{Count(5, -5), 0},
		{CountThrough(5, 5), 1},
		{CountThrough(5, 4), 0},
		{CountThrough[int8](-128, 126), 255},
		{CountThrough[int8](120, 127), -1},
		{CountThrough[uint8](255, 255), -1},
		{max(Count[int64](math.MinInt64, math.MaxInt64), -1), -1},
		{CountBy[int64, int64](math.MinInt64+4, math.MinInt64+4, Above, math.MinInt64, -2), 2},
		{CountBy[uint64, uint64](math.MaxUint64-1, math.MaxUint64-1, UpTo, math.MaxUint64, 1), -1},
	} {
		if c.got != c.want {
			t.Errorf("case %d: %d, want %d", i, c.got, c.want)
		}
	}
}

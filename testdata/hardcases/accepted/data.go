package main

import "math"

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

type float interface{ ~float32 | ~float64 }

type number interface{ integer | float }

// randomState starts afresh for each case, so that a case has the same data when it runs alone.
var randomState uint64

func reseed() { randomState = 0 }

func random() uint64 {
	randomState += 0x9e3779b97f4a7c15
	z := (randomState ^ randomState>>31) * 0xbf58476d1ce4e5b9
	return z ^ z>>32
}

// floats returns n values in [-100, 100) that use their whole mantissa.
func floats[T float](n int) []T {
	xs := make([]T, n)
	for i := range xs {
		xs[i] = T(float64(int64(random())) / (1 << 63) * 100)
	}
	return xs
}

// positives returns n values in [0.5, 1.5), whose sums suffer no cancellation.
func positives[T float](n int) []T {
	xs := floats[T](n)
	for i := range xs {
		xs[i] = 1 + xs[i]/200
	}
	return xs
}

// ints returns n values from the whole range of T.
func ints[T integer](n int) []T {
	xs := make([]T, n)
	for i := range xs {
		xs[i] = T(random())
	}
	return xs
}

// below returns n whole numbers in [0, limit). As floats they add exactly in any order.
func below[T number](n, limit int) []T {
	xs := make([]T, n)
	for i := range xs {
		xs[i] = T(random() % uint64(limit))
	}
	return xs
}

// drawn returns n values picked from choices.
func drawn[T any](n int, choices ...T) []T {
	xs := make([]T, n)
	for i := range xs {
		xs[i] = choices[random()%uint64(len(choices))]
	}
	return xs
}

// permutation returns the numbers below n, shuffled.
func permutation(n int) []int {
	xs := make([]int, n)
	for i := range xs {
		j := random() % uint64(i+1)
		xs[i], xs[j] = xs[j], i
	}
	return xs
}

// shape spreads n over a grid. A short n is the width, so that rows end in every vector tail.
func shape(n int) (rows, cols int) {
	if n > 200 {
		return n / 200, 203
	}
	return min(n, 5), n
}

// grid returns separate rows in the shape of n.
func grid[T float](n int) [][]T {
	rows, cols := shape(n)
	m := make([][]T, rows)
	for p := range m {
		m[p] = floats[T](cols)
	}
	return m
}

var (
	nan          = math.NaN()
	inf          = math.Inf(1)
	negativeZero = math.Copysign(0, -1)
)

// awkward returns data sets on which the spellings of min and max disagree.
func awkward(n int) [][]float64 {
	oneNaN := floats[float64](n)
	if n > 0 {
		oneNaN[n/2] = nan
	}
	return [][]float64{
		floats[float64](n),
		oneNaN,
		drawn(n, nan),
		drawn(n, 0, negativeZero),
		drawn(n, 0, negativeZero, -1, -2),
		drawn(n, 0, negativeZero, 1, 2),
		drawn(n, nan, inf, -inf, 1),
	}
}

package main

import (
	"math"
	"slices"
)

var cases = map[string]func(n int){
	"inclusive": func(n int) {
		y := make([]int32, n)
		keep(y, inclusive(y, numbers[int32](n, -1e6, 3e6), 7))
	},
	"generic": func(n int) {
		bytes, singles, doubles := make([]int8, n), make([]float32, n), make([]float64, n)
		keep(bytes, inclusive(bytes, numbers[int8](n, -9, 90), 1))
		keep(singles, inclusive(singles, numbers[float32](n, -9, 9), 2))
		keep(doubles, inclusive(doubles, numbers[float64](n, -9, 90), 3))
	},
	"overlapping": func(n int) {
		x := numbers[int32](n, -9, 90)
		keep(x, inclusive(x, x, 0))
	},
	"inPlace": func(n int) {
		x := numbers[int64](n, -9, 90)
		keep(x, exclusiveInPlace(x))
	},
	"backwards": func(n int) {
		y := make([]uint16, 2*n)
		keep(y, backwards(y, numbers[uint16](n, 0, 999)))
	},
	"operators": func(n int) {
		y := make([]record, n)
		keep(y, operators(y, numbers[int32](n, -1e6, 1e6)))
	},
	"extremes": func(n int) {
		x, y := numbers[float64](n, 0, 5), make([][4]float64, n)
		for i := range x {
			if x[i] == 0 && below(2) == 0 {
				x[i] = math.Copysign(0, -1)
			} else if below(50) == 0 {
				x[i] = math.NaN()
			}
		}
		keep(y, extremes(y, x))
	},
	"compaction": func(n int) {
		out := make([]float32, n)
		keep(out, compact(out, numbers[float32](n, -5, 5)))
	},
	"partition": func(n int) {
		out := make([]int32, n)
		keep(out, partition(out, numbers[int32](n, -5, 5)))
	},
	"expansion": func(n int) {
		out := make([]int32, 3*n)
		keep(out, expand(out, numbers[int32](n, 0, 3)))
	},
	"reductions": func(n int) {
		y, visits := make([]float64, n), make([]int8, n)
		keep(y, visits, besideReductions(y, numbers[float64](n, -999, 999), visits))
	},
	"fields": func(n int) {
		a, history := &account{balance: 5, rows: make([][]int32, n)}, make([]int32, n)
		for i := range a.rows {
			a.rows[i] = numbers[int32](below(4), -9, 9)
		}
		a.settle(history)
		keep(history, a.balance)
	},
	"chained": func(n int) {
		x := numbers[int32](n, -9, 9)
		keep(x, chained(x))
	},
	// The sequential build has other bits, so this one says only that the error is small and that the sum never falls.
	"rounding": func(n int) {
		x, y := thirds(n), make([]float32, n)
		total, exact, worst := inclusive(y, x, 0), 0.0, 0.0
		for i, v := range x {
			exact += float64(v)
			worst = max(worst, math.Abs(float64(y[i])/exact-1))
		}
		keep(worst < 1e-3, total == y[n-1], slices.IsSorted(y))
	},
	"abutting": func(n int) {
		from, to := make([]float32, n), make([]float32, n)
		intervals(from, to, thirds(n))
		keep(slices.Equal(from[1:], to[:n-1]), slices.IsSorted(from))
	},
	"roundedBits": func(n int) {
		y := make([]float32, n)
		keep(y, inclusive(y, thirds(n), 0))
	},

	// In these the kernel fails a check.
	"shortOutput": func(n int) {
		out := numbers[float32](n/4, 1, 9)
		keep(out)
		compact(out, numbers[float32](n, 1, 5))
	},
	"shortInput": func(n int) {
		y := make([]uint16, 2*n-3)
		keep(y)
		backwards(y, numbers[uint16](n, 0, 999))
	},
	"turningBack": func(n int) {
		out, counts := make([]int32, 3*n), numbers[int32](n, 1, 3)
		counts[n/2] = -1
		keep(out, expand(out, counts))
	},
	"cursorsMeet": func(n int) {
		out := make([]int32, n-n/8)
		keep(out, partition(out, numbers[int32](n, -5, 5)))
	},
}

func thirds(n int) []float32 {
	x := numbers[float32](n, 1, 99)
	for i := range x {
		x[i] /= 3
		if i%3 != 0 { // too small to change the sum
			x[i] /= 1e6
		}
	}
	return x
}

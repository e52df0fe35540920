//go:build !gopar

package main

import "math"

// Minima and maxima. Each spelling keeps its own way with NaNs, signed zeros and ties.

func init() {
	register(
		minOfInfinities, maxOfNegatives, integerExtremes, unsignedExtremes, extremesOfFloat32,
		builtinMinMax, mathMinMax, comparingMinMax, comparingOrEqual,
		firstOfTies, lastOfTies, tiesCountingDown, locationAmongNaNs, noWinner, locationInNest,
	)
}

func minOfInfinities(n int) any {
	xs, low := drawn(n, inf), inf
	//par:reduction min(low)
	for _, e := range xs { // runs: vector
		low = min(low, e)
	}
	return low
}

func maxOfNegatives(n int) any {
	xs, high := positives[float32](n), float32(-1e30)
	//par:reduction max(high)
	for _, e := range xs { // runs: vector
		high = max(high, -e)
	}
	return high
}

func integerExtremes(n int) any {
	xs := below[int32](n, 1<<30)
	low, high := int32(math.MaxInt32), int32(math.MinInt32)
	//par:reduction min(low), max(high)
	for _, e := range xs { // runs: vector
		low = min(low, e+1)
		high = max(high, -e-1)
	}
	return all(low, high)
}

func unsignedExtremes(n int) any {
	xs, low, high := ints[uint64](n), uint64(math.MaxUint64), uint64(0)
	//par:reduction min(low), max(high)
	for _, e := range xs { // runs: cpu
		if e < low {
			low = e
		}
		if high < e {
			high = e
		}
	}
	return all(low, high)
}

func extremesOfFloat32(n int) any {
	a, b, eps := floats[float32](n), floats[float32](n), float32(0)
	//par:reduction max(eps)
	for p := range a { // runs: vector
		eps = max(eps, float32(math.Abs(float64(b[p]-a[p]))))
		a[p] = b[p]
	}
	return all(a, eps)
}

// onAwkwardData applies extremes to every awkward data set, from ordinary and awkward start values.
func onAwkwardData(n int, extremes func(xs []float64, low, high float64) (float64, float64)) any {
	var results []float64
	for _, xs := range awkward(n) {
		for _, start := range [][2]float64{{inf, -inf}, {0, negativeZero}, {negativeZero, 0}, {nan, nan}} {
			low, high := extremes(xs, start[0], start[1])
			results = append(results, low, high)
		}
	}
	return results
}

func builtinMinMax(n int) any {
	return onAwkwardData(n, func(xs []float64, low, high float64) (float64, float64) {
		//par:reduction min(low), max(high)
		for _, e := range xs { // runs: vector
			low = min(low, e)
			high = max(e, high)
		}
		return low, high
	})
}

func mathMinMax(n int) any {
	return onAwkwardData(n, func(xs []float64, low, high float64) (float64, float64) {
		//par:reduction min(low), max(high)
		for _, e := range xs { // runs: cpu
			low = math.Min(low, e)
			high = math.Max(high, e)
		}
		return low, high
	})
}

func comparingMinMax(n int) any {
	return onAwkwardData(n, func(xs []float64, low, high float64) (float64, float64) {
		//par:reduction min(low), max(high)
		for _, e := range xs { // runs: cpu
			if e < low {
				low = e
			}
			if e > high {
				high = e
			}
		}
		return low, high
	})
}

func comparingOrEqual(n int) any {
	return onAwkwardData(n, func(xs []float64, low, high float64) (float64, float64) {
		//par:reduction min(low), max(high)
		for _, e := range xs { // runs: cpu
			if e <= low {
				low = e
			}
			if high <= e {
				high = e
			}
		}
		return low, high
	})
}

func firstOfTies(n int) any {
	xs := below[float32](n, 4)
	low, lowAt, high, highAt := float32(9), -1, float32(-9), -1
	//par:reduction minloc(low, lowAt), maxloc(high, highAt)
	for p, e := range xs { // runs: cpu
		if e < low {
			low, lowAt = e, p
		}
		if e > high {
			high = e
			highAt = p
		}
	}
	return all(low, lowAt, high, highAt)
}

func lastOfTies(n int) any {
	xs := below[int](n, 4)
	low, lowAt, high, highAt := 0, -1, 3, -1
	//par:reduction minloc(low, lowAt), maxloc(high, highAt)
	for p := range xs { // runs: cpu
		if xs[p] <= low {
			low, lowAt = xs[p], p
		}
		if xs[p] >= high {
			highAt, high = p, xs[p]
		}
	}
	return all(low, lowAt, high, highAt)
}

func tiesCountingDown(n int) any {
	xs := below[float64](n, 4)
	low, lowAt, high, highAt := inf, -1, -inf, -1
	//par:reduction minloc(low, lowAt), maxloc(high, highAt)
	for p := n - 1; p >= 0; p-- { // runs: cpu
		if xs[p] < low {
			low, lowAt = xs[p], p
		}
		if xs[p] >= high {
			high, highAt = xs[p], p
		}
	}
	return all(low, lowAt, high, highAt)
}

func locationAmongNaNs(n int) any {
	return onAwkwardData(n, func(xs []float64, low, _ float64) (float64, float64) {
		at := -1
		//par:reduction minloc(low, at)
		for p, e := range xs { // runs: cpu
			if e < low {
				low, at = e, p
			}
		}
		return low, float64(at)
	})
}

func noWinner(n int) any {
	xs, high, at := below[int32](n, 4), int32(3), -7
	//par:reduction maxloc(high, at)
	for p, e := range xs { // runs: cpu
		if e > high {
			high, at = e, p
		}
	}
	return all(high, at)
}

func locationInNest(n int) any {
	rows, cols := shape(n)
	xs, high, at := below[float64](rows*cols, 50), -1.0, -1
	//par:reduction maxloc(high, at)
	for p := range rows { // runs: cpu
		for q := range cols {
			if xs[p*cols+q] > high {
				high, at = xs[p*cols+q], p*cols+q
			}
		}
	}
	return all(high, at)
}

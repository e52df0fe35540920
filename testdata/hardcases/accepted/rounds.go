//go:build !gopar

package main

import "math"

// Loops whose lanes go round inner loops together, so that each element keeps its order of operations.

func init() {
	register(roundsOverRows, roundsInPlace, roundsPastTheEnd, roundsOfBodies, roundsUntilEscape, roundsInASum)
}

func convolveRows(out, img, w [][]float32) {
	//par:parallel
	for y := range out { // runs: vector seq?
		for x := range out[y] {
			var sum float32
			for ky := range w {
				for kx, weight := range w[ky] {
					sum += img[y+ky][x+kx] * weight
				}
			}
			out[y][x] = sum
		}
	}
}

func roundsOverRows(n int) any {
	n = min(n, 300)
	grid := func(rows, cols int) [][]float32 { return gridOf(floats[float32](rows*cols), rows, cols) }
	out, img, w := grid(5, n), grid(7, n+2), grid(3, 3)
	convolveRows(out, img, w)
	if n == 300 { // the trace of the long run is to show only vectors
		return out
	}
	ragged := grid(7, n+2)
	ragged[2] = ragged[2][:n/2]
	return all(out, caught(func() { convolveRows(grid(1, n), ragged, w) }))
}

// The one row that is written is read too, behind where it is written.
func roundsInPlace(n int) any {
	img := gridOf(floats[float32](3*(n+4)), 3, n+4)
	convolveRows([][]float32{img[1][2:][:n]}, img, gridOf(floats[float32](9), 3, 3))
	return img
}

func roundsPastTheEnd(n int) any {
	y, x, taps := make([]float64, n), floats[float64](n), 1+n%5
	return all(caught(func() {
		//par:parallel
		for p := range y { // runs: cpu
			for k := range taps {
				y[p] += x[p+k] / float64(k+1)
			}
		}
	}), y[:max(n-taps+1, 0)]) // later iterations may have run too
}

func roundsOfBodies(n int) any {
	type body struct{ at, speed, mass float64 }
	bodies := make([]body, min(n, 200))
	for p, at := range floats[float64](len(bodies)) {
		bodies[p] = body{at: at, mass: float64(p)}
	}
	//par:parallel
	for p := range bodies { // runs: vector
		for q, other := range bodies {
			if q == p {
				continue
			}
			d := other.at - bodies[p].at
			bodies[p].speed += other.mass * d / math.Sqrt(d*d+1)
		}
	}
	return bodies
}

func escapeTime(cx, cy float32, limit int) int {
	var x, y float32
	for steps := range limit {
		if x*x+y*y > 4 {
			return steps
		}
		x, y = x*x-y*y+cx, 2*x*y+cy
	}
	return -1
}

func roundsUntilEscape(n int) any {
	steps, limit := make([]int32, n), 40+n%2
	//par:parallel
	for p := range steps { // runs: vector
		steps[p] = int32(escapeTime(3*float32(p)/float32(n)-2, 0.3, limit))
	}
	return steps
}

func roundsInASum(n int) any {
	x, coefficients, total := positives[float64](n), positives[float64](3+n%4), 0.0
	//par:reduction sum(total)
	for p := range x { // runs: vector
		value := 0.0
		for _, c := range coefficients {
			value = value*x[p] + c
		}
		total += value
	}
	return reordered{total}
}

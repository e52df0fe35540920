//go:build !gopar

package main

import "unsafe"

// Memory that may overlap: a guard decides, or a warning says that none can.

func init() {
	register(
		overlapAtAnyDistance, adjacentViews, inputIsOutput, inputIsOutputOfStencil, outputsOverlap, inputsOverlap,
		runTimeDistance, overlapOfDifferentTypes, viewOfLocalArray, factorInsideOutput, boundInsideOutput,
		gatherFromOutput, sharedRows, rowsChangedBetweenCalls, rowsSharedBetweenGrids, shortPitch,
		scatter, scatterVouchedFor, conflictUnderCondition, writesThroughPointers, pointersVouchedFor,
		independentKeepsBoundsChecks,
	)
}

func overlapAtAnyDistance(n int) any {
	subtract := func(u, w []float64) {
		//par:parallel
		for p := range u { // runs: cpu seq
			u[p] -= w[p]
		}
	}
	var results []any
	for _, distance := range []int{0, 1, 3, 8, 33, n / 2, max(n-1, 0), n} {
		ahead, behind := floats[float64](n+distance), floats[float64](n+distance)
		subtract(ahead[distance:], ahead[:n])
		subtract(behind[:n], behind[distance:])
		results = append(results, ahead, behind)
	}
	return results
}

// scale is never called with memory that conflicts.
func scale(u, w []float32) {
	//par:parallel
	for p := range u { // runs: vector
		u[p] = 3 * w[p]
	}
}

func adjacentViews(n int) any {
	xs := floats[float32](2 * n)
	scale(xs[:n], xs[n:])
	scale(xs[n:], xs[:n])
	return xs
}

func inputIsOutput(n int) any {
	xs := floats[float32](n)
	scale(xs, xs)
	return xs
}

func inputIsOutputOfStencil(n int) any {
	smooth := func(u, w []float32) {
		//par:parallel
		for p := 1; p < len(u)-1; p++ { // runs: cpu seq
			u[p] = (w[p-1] + w[p+1]) / 2
		}
	}
	xs, ys := floats[float32](n), floats[float32](n)
	smooth(ys, xs)
	smooth(xs, xs)
	return all(xs, ys)
}

func outputsOverlap(n int) any {
	fill := func(u, w []int32) {
		//par:parallel
		for p := range u { // runs: cpu seq
			u[p] = int32(p)
			w[p] -= int32(p) * 2
		}
	}
	apart, same, shifted := make([]int32, 2*n), make([]int32, n), make([]int32, n+1)
	fill(apart[:n], apart[n:])
	fill(same, same)
	fill(shifted[:n], shifted[1:])
	return all(apart, same, shifted)
}

func inputsOverlap(n int) any {
	u, xs := make([]float64, n), floats[float64](n+1)
	left, right := xs[:n], xs[1:]
	//par:parallel
	for p := range u { // runs: vector
		u[p] = right[p] - left[p]
	}
	return u
}

func runTimeDistance(n int) any {
	shift := func(off int) []int {
		u := ints[int](3*n + 2)
		//par:parallel
		for p := n + 1; p <= 2*n; p++ { // runs: cpu seq
			u[p] = u[p+off] + 1
		}
		return u
	}
	return all(shift(0), shift(1), shift(-1), shift(n), shift(-n), shift(n/2))
}

func overlapOfDifferentTypes(n int) any {
	widen := func(u []uint32, w []uint8) {
		//par:parallel
		for p := range u { // runs: cpu seq
			u[p] = uint32(w[p]) + 0x01020304
		}
	}
	apart, shared := make([]uint32, n), ints[uint32](n)
	widen(apart, ints[uint8](n))
	widen(shared, unsafe.Slice((*uint8)(unsafe.Pointer(unsafe.SliceData(shared))), n))
	return all(apart, shared)
}

func viewOfLocalArray(n int) any {
	var arr [130]int
	view := arr[n%2+1:]
	//par:parallel
	for p := range 128 { // runs: seq
		view[p] = arr[p] + n
	}
	return arr
}

func factorInsideOutput(n int) any {
	multiply := func(u []float64, factor *float64) {
		//par:parallel
		for p := range u { // runs: cpu seq
			u[p] *= *factor
		}
	}
	apart, holder := floats[float64](n+1), floats[float64](n+1)
	multiply(apart[:n], &apart[n])
	multiply(holder, &holder[n/2])
	return all(apart, holder)
}

func boundInsideOutput(n int) any {
	erase := func(u []int, bound *int) {
		//par:parallel
		for p := 0; p < *bound; p++ { // runs: cpu seq
			u[p] = 0
		}
	}
	apart, holder := drawn(n+1, n), drawn(n+1, n)
	erase(apart[:n], &apart[n])
	erase(holder, &holder[n/2])
	return all(apart, holder)
}

func gatherFromOutput(n int) any {
	gather := func(u, w []float32, perm []int) {
		//par:parallel
		for p := range u { // runs: cpu seq
			u[p] = w[perm[p]]
		}
	}
	xs, ys, perm := floats[float32](n), make([]float32, n), permutation(n)
	gather(ys, xs, perm)
	gather(xs, xs, perm)
	return all(xs, ys)
}

func advance(m [][]float64) {
	//par:parallel
	for p := range m { // runs: cpu seq
		for q := range m[p] {
			m[p][q] = m[p][q]/2 + float64(p)
		}
	}
}

func sharedRows(n int) any {
	rows, cols := shape(n)
	var results []any
	for _, pitch := range []int{cols, max(cols-1, 0), cols / 2, 0} {
		memory, m := floats[float64](rows*cols), make([][]float64, rows)
		for p := range m {
			m[p] = memory[p*pitch:][:cols]
		}
		advance(m)
		results = append(results, memory)
	}
	return results
}

// A verdict on the rows must not outlive a change to one of them.
func rowsChangedBetweenCalls(n int) any {
	m := grid[float64](n + 3)
	for round := range 6 {
		//par:parallel
		for p := range m { // runs: cpu seq
			for q := range m[p] {
				m[p][q] = m[p][q]/2 + float64(p)
			}
		}
		switch round {
		case 1:
			m[0], m[2] = m[2], m[0]
		case 2:
			m[len(m)/2] = m[0]
		case 4:
			m[0] = make([]float64, len(m[0]))
		}
	}
	return m
}

func rowsSharedBetweenGrids(n int) any {
	add := func(a, b [][]float32) {
		//par:parallel
		for p := range a { // runs: cpu seq
			for q := range a[p] {
				a[p][q] += b[p][q]
			}
		}
	}
	a, b := grid[float32](n+2), grid[float32](n+2)
	add(a, b)
	add(a, a)
	add(a[1:], a)
	b[len(b)-1] = a[0]
	add(a, b)
	return all(a, b)
}

func shortPitch(n int) any {
	rows, cols := shape(n)
	m := make([]int32, rows*(cols+1))
	for _, pitch := range []int{cols + 1, cols, max(cols-1, 0), cols, 1, 0} {
		//par:parallel
		for p := range rows { // runs: cpu seq
			for q := range cols {
				m[p*pitch+q] = m[p*pitch+q]*3 + int32(p)
			}
		}
	}
	return m
}

func scatter(n int) any {
	u, slot := make([]int, n+1), below[int](n, n/2+1)
	//par:parallel
	for p := range slot { // runs: seq; want `u\[slot\[p\]\].*independent`
		u[slot[p]] = p
	}
	return u
}

func scatterVouchedFor(n int) any {
	u, perm := make([]int, n), permutation(n)
	//par:parallel independent
	for p := range perm { // runs: cpu
		u[perm[p]] = p
	}
	return u
}

func conflictUnderCondition(n int) any {
	u, missing := floats[float64](n), drawn(n, true, false)
	//par:parallel
	for p := 1; p < n; p++ { // runs: seq; want `u\[p.*independent`
		if missing[p] {
			u[p] = u[p-1]
		}
	}
	return u
}

func writesThroughPointers(n int) any {
	cells := make([]int, 3)
	targets := drawn(n, &cells[0], &cells[1], &cells[2])
	//par:parallel
	for p, target := range targets { // runs: seq; want `target.*independent`
		*target = *target*3 + p
	}
	return cells
}

func pointersVouchedFor(n int) any {
	ps, targets := particles(n), make([]*particle, n)
	for i, j := range permutation(n) {
		targets[i] = &ps[j]
	}
	//par:parallel independent
	for i, p := range targets { // runs: cpu
		p.heat = float32(i)
	}
	return ps
}

func independentKeepsBoundsChecks(n int) any {
	u, perm := make([]int, n, n+8), append(permutation(n), n+2)
	failure := caught(func() {
		//par:parallel independent
		for p := range perm { // runs: cpu
			u[perm[p]] = p
		}
	})
	return all(failure, u[:cap(u)])
}

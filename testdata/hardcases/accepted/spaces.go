//go:build !gopar

package main

import "math"

// Iteration spaces: every way to count, and counts that are empty, huge or wrap.

func init() {
	register(
		stepBySix, stepDownByVariable, stepSpelledOut, inclusiveBound, boundOnTheLeft, unequalBound,
		negativeStart, countdown, unsignedCountdown, narrowCounter, narrowCounterThatWraps,
		startBeyondBound, rangeOverNegative, negativeExtentsCollapsed,
		endsOfInt64, wholeRangeOfInt64, topOfUint64, wholeRangeOfInt8,
		wrappingCounter, inclusiveBoundThatWraps, runTimeStep, zeroStep, wrongWayIntoPanic,
		morePointsThanTheCounterHolds, offsetPast32Bits,
		triangle, raggedRows, statementsBetweenLevels,
		outerCounter, outerRangeVariables, outerInnerCounter,
		rangeEvaluatedOnce, rangeCopiesArray, rangeOverArrayPointer, rangeValueIsACopy, rangeWithoutVariables,
	)
}

func stepBySix(n int) any {
	u := floats[float64](n)
	//par:parallel
	for p := 1; p < n; p += 6 { // runs: cpu
		u[p] += float64(p)
	}
	return u
}

func stepDownByVariable(n int) any {
	u, k := floats[float64](n), 1+n%4
	//par:parallel
	for p := n - 1; p >= 0; p -= k { // runs: cpu
		u[p] += float64(p)
	}
	return u
}

func stepSpelledOut(n int) any {
	u := floats[float64](n)
	//par:parallel
	for p := 0; p < n-1; p = p + 2 { // runs: cpu
		u[p], u[p+1] = u[p+1], u[p]
	}
	return u
}

func inclusiveBound(n int) any {
	u, last := floats[float32](n), n-2
	//par:parallel
	for p := 0; p <= last; p++ { // runs: vector
		u[p] += float32(p)
	}
	return u
}

func boundOnTheLeft(n int) any {
	u := floats[float32](n)
	//par:parallel
	for p := 0; n > p; p++ { // runs: vector
		u[p]++
	}
	return u
}

func unequalBound(n int) any {
	u := floats[float32](n)
	//par:parallel
	for p := 0; p != n; p++ { // runs: cpu
		u[p]++
	}
	return u
}

func negativeStart(n int) any {
	u, half := ints[int64](n), n/2
	//par:parallel
	for p := -half; p < n-half; p++ { // runs: vector
		u[p+half] += int64(p)
	}
	return u
}

func countdown(n int) any {
	u, w := make([]float64, n), floats[float64](n)
	//par:parallel
	for p := n - 1; p > -1; p-- { // runs: cpu
		u[p] = w[n-1-p]
	}
	return u
}

func unsignedCountdown(n int) any {
	u := ints[uint](n)
	//par:parallel
	for p := uint(n); p > 0; p-- { // runs: cpu
		u[p-1] += p
	}
	return u
}

func narrowCounter(n int) any {
	u := ints[int32](n)
	//par:parallel
	for p := int32(0); int(p) < n; p++ { // runs: cpu
		u[p] += p
	}
	return u
}

func narrowCounterThatWraps(n int) any {
	u := make([]int, n)
	failure := caught(func() {
		//par:parallel
		for p := int8(0); int(p) < len(u); p++ { // runs: seq?
			u[p]++
		}
	})
	return all(failure, u[:min(n, 128)])
}

func startBeyondBound(n int) any {
	u := floats[float64](n)
	//par:parallel
	for p := n + 5; p < n; p++ { // runs: cpu?
		u[p] = 1
	}
	return u
}

func rangeOverNegative(n int) any {
	u := floats[float64](n)
	//par:parallel
	for p := range -n { // runs: cpu?
		u[p-1] = 1
	}
	return u
}

func negativeExtentsCollapsed(n int) any {
	u, rows, cols := floats[float64](n), -n, -3
	//par:parallel collapse(2)
	for p := 0; p < rows; p++ { // runs: cpu?
		for q := 0; q < cols; q++ {
			u[p*cols+q] = 1
		}
	}
	return u
}

func endsOfInt64(n int) any {
	high, low := make([]int64, n), make([]int64, n)
	first := math.MaxInt64 - int64(n)
	//par:parallel
	for p := first; p < math.MaxInt64; p++ { // runs: cpu
		high[p-first] = p
	}
	last := math.MinInt64 + int64(n)
	//par:parallel
	for p := last; p > math.MinInt64; p-- { // runs: cpu
		low[last-p] = p
	}
	return all(high, low)
}

func wholeRangeOfInt64(n int) any {
	const step = 1 << 54
	count, mixed := 0, int64(0)
	//par:reduction sum(count), xor(mixed)
	for p := math.MinInt64 + int64(n); p < math.MaxInt64-step; p += step { // runs: cpu
		count++
		mixed ^= p * 31
	}
	return all(count, mixed)
}

func topOfUint64(n int) any {
	total := uint64(0)
	//par:reduction sum(total)
	for p := math.MaxUint64 - uint64(n); p < math.MaxUint64; p++ { // runs: cpu
		total += p >> 3
	}
	return total
}

func wholeRangeOfInt8(n int) any {
	u := make([]int, 256)
	//par:parallel
	for p := int8(math.MinInt8); p < math.MaxInt8; p++ { // runs: cpu
		u[int(p)+128] = int(p) * n
	}
	return u
}

func wrappingCounter(n int) any {
	total := n
	//par:reduction sum(total)
	for p := int8(90); p < 120; p += 50 { // runs: seq
		total += int(p)
	}
	return total
}

func inclusiveBoundThatWraps(n int) any {
	last := int8(math.MaxInt8)
	//par:parallel cancel
	for p := int8(n % 100); p <= last; p++ { // runs: seq
		if p < 0 {
			return p
		}
	}
	return "never"
}

func runTimeStep(n int) any {
	visit := func(from, to, step int8) (total int) {
		//par:reduction sum(total)
		for p := from; p < to; p += step { // runs: cpu
			total += int(p)*n + 1
		}
		return total
	}
	return all(visit(-100, 100, 3), visit(0, 100, -1), visit(7, 7, 0), visit(9, 7, -2))
}

func zeroStep(n int) any {
	find := func(xs []int, step int) int {
		//par:parallel cancel
		for p := 0; p < len(xs); p += step { // runs: cpu seq
			if xs[p] < 50 {
				return p
			}
		}
		return -1
	}
	return all(find(below[int](n, 1000), 2), find(below[int](n, 50), 0))
}

func wrongWayIntoPanic(n int) any {
	mark := func(u []int, step int) {
		//par:parallel
		for p := len(u) / 2; p < len(u); p += step { // runs: cpu seq?
			u[p]++
		}
	}
	u := make([]int, n)
	mark(u, 1)
	return all(caught(func() { mark(u, -1) }), u)
}

func morePointsThanTheCounterHolds(n int) any {
	var m [200][200]int32
	side := uint8(min(n, 200))
	//par:parallel collapse(2)
	for p := uint8(0); p < side; p++ { // runs: cpu
		for q := uint8(0); q < side; q++ {
			m[p][q] = int32(p)<<8 + int32(q+p)
		}
	}
	return m[:side]
}

func offsetPast32Bits(n int) any {
	u, base := make([]float64, n), int64(1)<<32-int64(n/2)
	//par:parallel
	for p := base; p < base+int64(n); p++ { // runs: cpu
		u[p-base] = float64(p)
	}
	w, at := make([]int64, n), int64(0)
	//par:parallel
	for p := range w { // runs: cpu
		w[p] = at
		at += 1 << 30
	}
	return all(u, w, at)
}

func triangle(n int) any {
	m := grid[float64](n)
	//par:parallel
	for p := range m { // runs: cpu
		for q := range p {
			m[p][q] += float64(p - q)
		}
	}
	return m
}

func raggedRows(n int) any {
	m := grid[float32](n)
	for p := range m {
		m[p] = m[p][:p*7%(len(m[p])+1)]
	}
	m = append(m, nil)
	//par:parallel
	for p := range m { // runs: cpu
		for q := range m[p] {
			m[p][q] *= float32(p)
		}
	}
	return m
}

func statementsBetweenLevels(n int) any {
	m := grid[float64](n)
	firsts, lasts := make([]float64, len(m)), make([]float64, len(m))
	//par:parallel
	for p := range m { // runs: cpu
		first := m[p][0]
		firsts[p] = first
		for q := range m[p] {
			m[p][q] -= first
		}
		lasts[p] = m[p][len(m[p])-1]
	}
	return all(m, firsts, lasts)
}

func outerCounter(n int) any {
	u, p := make([]int, n), -1
	//par:parallel
	for p = 3; p < n; p += 5 { // runs: cpu
		u[p] = p
	}
	return all(u, p)
}

func outerRangeVariables(n int) any {
	u, xs := make([]int, n), ints[int](n)
	p, e := -1, -2
	//par:parallel
	for p, e = range xs { // runs: cpu
		u[p] = e + p
	}
	return all(u, p, e)
}

func outerInnerCounter(n int) any {
	m := grid[float64](n)
	p, q := -1, -2
	//par:parallel
	for p = 0; p < len(m); p++ { // runs: cpu
		for q = 0; q < len(m[p]); q++ {
			m[p][q]++
		}
	}
	return all(m, p, q)
}

func rangeEvaluatedOnce(n int) any {
	u, calls := make([]float64, n), 0
	load := func() []float64 { calls++; return floats[float64](n) }
	count := func() int { calls += 10; return n }
	//par:parallel
	for p, e := range load() { // runs: cpu
		u[p] = e
	}
	//par:parallel
	for p := range count() { // runs: cpu
		u[p] *= 2
	}
	return all(u, calls)
}

func rangeCopiesArray(n int) any {
	arr := [100]int(ints[int](100))
	//par:parallel
	for p, e := range arr { // runs: cpu
		arr[len(arr)-1-p] = e + n
	}
	return arr
}

func rangeOverArrayPointer(n int) any {
	arr := (*[100]int)(ints[int](100))
	//par:parallel
	for p, e := range arr { // runs: cpu
		arr[p] = e + n
	}
	// With one variable Go needs only the type's length, so nil does not panic.
	var absent *[100]int
	//par:parallel
	for p := range absent { // runs: cpu
		arr[p] += p
	}
	return arr
}

func rangeValueIsACopy(n int) any {
	u, xs := make([]int32, n), ints[int32](n)
	//par:parallel
	for p, e := range xs { // runs: cpu
		e++
		u[p] = e
	}
	return all(u, xs)
}

func rangeWithoutVariables(n int) any {
	count := 0
	//par:reduction sum(count)
	for range n { // runs: cpu
		count += 3
	}
	return count
}

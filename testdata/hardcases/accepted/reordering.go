//go:build !gopar

package main

// Neighbouring loops and nests, which fusion, interchange and tiling must not disturb.

func init() {
	register(
		secondLoopReadsAhead, secondLoopOverwritesInput, secondLoopThroughAlias, rowsReadThenOverwritten,
		secondLoopNeedsTheSum, assignmentsBetweenLoops, panicInFirstLoop,
		carriedByInnerLoop, carriedByInnerLoopOfFlatGrid, parallelInsideSequential,
		productKeepsOrder, productIntoItsInput, columnSums,
	)
}

func secondLoopReadsAhead(n int) any {
	u, w := make([]float32, n+2), make([]float32, n)
	//par:parallel
	for p := range n { // runs: vector
		u[p] = float32(p) / 3
	}
	//par:parallel
	for p := range n { // runs: vector
		w[p] = u[p+2]
	}
	return all(u, w)
}

func secondLoopOverwritesInput(n int) any {
	u, w := floats[float64](n), make([]float64, n)
	//par:parallel
	for p := 1; p < n-1; p++ { // runs: vector
		w[p] = u[p-1] + u[p+1]
	}
	//par:parallel
	for p := 1; p < n-1; p++ { // runs: vector
		u[p] = w[p] / 2
	}
	return all(u, w)
}

func secondLoopThroughAlias(n int) any {
	twoSteps := func(u, w, a, b []float64) {
		//par:parallel
		for p := range n { // runs: cpu
			u[p] = w[p] + 1
		}
		//par:parallel
		for p := range n { // runs: cpu
			a[p] = b[p] * 2
		}
	}
	xs, ys := floats[float64](n+3), floats[float64](n+3)
	twoSteps(xs, ys[1:], ys[3:], xs[2:])
	return all(xs, ys)
}

func rowsReadThenOverwritten(n int) any {
	a, b := grid[float32](n), grid[float32](n)
	for range 3 {
		//par:parallel
		for p := 1; p < len(a)-1; p++ { // runs: vector
			for q := range a[p] {
				b[p][q] = (a[p-1][q] + a[p+1][q]) / 2
			}
		}
		//par:parallel
		for p := 1; p < len(a)-1; p++ { // runs: vector
			for q := range a[p] {
				a[p][q] = b[p][q]
			}
		}
	}
	return all(a, b)
}

func secondLoopNeedsTheSum(n int) any {
	u, norm := below[float64](n, 100), 1.0
	//par:reduction sum(norm)
	for p := range u { // runs: vector
		norm += u[p]
	}
	//par:parallel
	for p := range u { // runs: vector
		u[p] /= norm
	}
	return u
}

func assignmentsBetweenLoops(n int) any {
	u, count, add := make([]int32, n), n, int32(1)
	//par:parallel
	for p := 0; p < count; p++ { // runs: vector
		u[p] += add
	}
	count, add = n/2, 10
	//par:parallel
	for p := 0; p < count; p++ { // runs: vector
		u[p] += add
	}
	return u
}

func panicInFirstLoop(n int) any {
	twoSteps := func(u, w, source []float32) {
		//par:parallel
		for p := range u { // runs: cpu
			u[p] = source[p]
		}
		//par:parallel
		for p := range u { // runs: cpu
			w[p] = u[p] + 1
		}
	}
	u, w := make([]float32, n), make([]float32, n)
	twoSteps(u, w, floats[float32](n))
	return all(caught(func() { twoSteps(u, w, floats[float32](n/2)) }), u[:n/2], w)
}

func carriedByInnerLoop(n int) any {
	m := grid[float32](n)
	//par:parallel
	for p := range m { // runs: cpu
		for q := 2; q < len(m[p]); q++ {
			m[p][q] += m[p][q-2]
		}
	}
	return m
}

// With two rows for many workers, collapsing is tempting.
func carriedByInnerLoopOfFlatGrid(n int) any {
	m := floats[float64](2 * n)
	//par:parallel
	for p := range 2 { // runs: cpu
		for q := 1; q < n; q++ {
			m[p*n+q] += m[p*n+q-1]
		}
	}
	return m
}

func parallelInsideSequential(n int) any {
	m := grid[float64](n)
	for p := 2; p < len(m); p++ {
		//par:parallel
		for q := 0; q < len(m[p])-3; q++ { // runs: vector
			m[p][q] = m[p-2][q+3] + 1
		}
	}
	return m
}

func multiplyInto(c, a, b []float32, side int) {
	//par:parallel
	for i := range side { // runs: cpu seq
		for j := range side {
			for k := range side {
				c[i*side+j] += a[i*side+k] * b[k*side+j] / 1024
			}
		}
	}
}

func productKeepsOrder(n int) any {
	side := min(n, 67)
	c := floats[float32](side * side)
	multiplyInto(c, floats[float32](side*side), floats[float32](side*side), side)
	return c
}

func productIntoItsInput(n int) any {
	side := min(n, 21)
	left, right := positives[float32](side*side), positives[float32](side*side)
	multiplyInto(left, left, right, side)
	multiplyInto(right, left, right, side)
	return all(left, right)
}

func columnSums(n int) any {
	m := grid[float32](n)
	_, cols := shape(n)
	totals := floats[float32](cols)
	//par:parallel
	for q := range totals { // runs: cpu
		for p := range m {
			totals[q] += m[p][q]
		}
	}
	return totals
}

//go:build !gopar

package main

// The clauses private, collapse, schedule and if, and regions on the CPU.

func init() {
	register(
		scalarWrittenFirst, scalarWrittenOnBothPaths, privateScalar, privateArray, privateSlice, privateStruct,
		privateKeepsUnwrittenParts, privateSharesPointee, workSliceMadeInBody,
		collapseTwo, collapseThree, collapseWithSteps, collapseWithReduction,
		schedules, scheduleWithRunTimeChunk, unevenWork, ifClause, regions,
	)
}

func scalarWrittenFirst(n int) any {
	u, t := floats[float64](n), -1.0
	//par:parallel
	for p := range u { // runs: cpu
		t = u[p] + 1
		u[p] = t * t
	}
	return all(u, t)
}

func scalarWrittenOnBothPaths(n int) any {
	u, sign := floats[float64](n), 0.0
	//par:parallel
	for p := range u { // runs: cpu
		if u[p] < 0 {
			sign = -1
		} else {
			sign = 1
		}
		u[p] += sign
	}
	return all(u, sign)
}

func privateScalar(n int) any {
	u, t := ints[int](n), 5
	//par:parallel private(t)
	for p := n - 1; p >= 0; p-- { // runs: cpu
		t = u[p] >> 3
		t ^= p
		u[p] = t
	}
	return all(u, t)
}

func privateArray(n int) any {
	u := floats[float64](n)
	var powers [3]float64
	//par:parallel private(powers)
	for p := range u { // runs: cpu
		powers[0] = u[p]
		for k := 1; k < len(powers); k++ {
			powers[k] = powers[k-1] * u[p]
		}
		u[p] = powers[1] - powers[2]
	}
	return all(u, powers)
}

func privateSlice(n int) any {
	m := grid[float32](n)
	_, cols := shape(n)
	memory := floats[float32](cols + 2)
	work := memory[1 : cols+1]
	//par:parallel private(work)
	for p := range m { // runs: cpu
		for q := range work {
			work[q] = m[p][q]
		}
		for q := range work {
			m[p][q] = work[len(work)-1-q]
		}
	}
	return all(m, memory, cols == 0 || &work[0] == &memory[1])
}

func privateStruct(n int) any {
	u := floats[float64](n)
	var span struct{ low, high float64 }
	//par:parallel
	//par:private(span)
	for p := range u { // runs: cpu
		span.low, span.high = u[p]-1, u[p]*2
		u[p] = span.high - span.low
	}
	return all(u, span)
}

func privateKeepsUnwrittenParts(n int) any {
	u, work := ints[int](n), []int{0, 11, 13}
	//par:parallel private(work)
	for p := range u { // runs: cpu
		work[0] = u[p] * work[1]
		u[p] = work[0] + work[2]
	}
	return all(u, work)
}

func privateSharesPointee(n int) any {
	ps := particles(n)
	var current *particle
	//par:parallel private(current)
	for i := range ps { // runs: cpu
		current = &ps[i]
		current.heat = float32(i)
	}
	return all(ps, n == 0 || current == &ps[n-1])
}

func workSliceMadeInBody(n int) any {
	u := ints[int](n)
	//par:parallel
	for p := range u { // runs: cpu
		work := make([]int, 3)
		work[p%3] += u[p]
		work = append(work, p)
		u[p] = work[0] + 2*work[1] + work[3]
	}
	return u
}

func collapseTwo(n int) any {
	rows, cols := 2, n
	u := make([]float32, rows*cols)
	//par:parallel collapse(2)
	for p := range rows { // runs: cpu
		for q := range cols {
			u[p*cols+q] = float32(q) - float32(p)/2
		}
	}
	return u
}

func collapseThree(n int) any {
	rows, cols := shape(n)
	u := make([]int, 3*rows*cols)
	//par:parallel collapse(3)
	for z := range 3 { // runs: cpu
		for y := range rows {
			for x := range cols {
				u[(z*rows+y)*cols+x] = z<<20 + y<<10 + x
			}
		}
	}
	return u
}

func collapseWithSteps(n int) any {
	m := grid[float64](n)
	rows, cols := shape(n)
	//par:parallel collapse(2)
	for p := rows - 1; p >= 0; p -= 2 { // runs: cpu
		for q := 1; q <= cols-1; q += 3 {
			if q%2 == 0 {
				continue
			}
			m[p][q] += float64(p * q)
		}
	}
	return m
}

func collapseWithReduction(n int) any {
	rows, cols := shape(n)
	total := 1
	//par:parallel collapse(2) reduction(+:total)
	for p := range rows { // runs: cpu
		for q := range cols {
			total += p ^ q
		}
	}
	return total
}

// Each loop adds to its element, so that an iteration run twice shows like one left out.
func schedules(n int) any {
	u := make([]int32, n)
	//par:parallel schedule(static)
	for p := range u { // runs: cpu
		u[p] += 1
	}
	//par:parallel schedule(static, 3)
	for p := range u { // runs: cpu
		u[p] += 10
	}
	//par:parallel schedule(dynamic)
	for p := range u { // runs: cpu
		u[p] += 100
	}
	//par:parallel schedule(dynamic, 1000000)
	for p := range u { // runs: cpu
		u[p] += 1000
	}
	//par:parallel schedule(guided)
	for p := range u { // runs: cpu
		u[p] += 10000
	}
	//par:parallel schedule(guided, 5)
	for p := range u { // runs: cpu
		u[p] += 100000
	}
	return u
}

func scheduleWithRunTimeChunk(n int) any {
	u, chunk := make([]int, n), n/8+1
	//par:parallel schedule(dynamic, chunk*2)
	for p := range u { // runs: cpu
		u[p] += p
	}
	return all(u, chunk)
}

func unevenWork(n int) any {
	steps := make([]int, n)
	//par:parallel
	for p := range steps { // runs: cpu
		for x := p % 61; x > 1; steps[p]++ {
			if x%2 == 0 {
				x /= 2
			} else {
				x = 3*x + 1
			}
		}
	}
	return steps
}

func ifClause(n int) any {
	u := make([]int, n)
	for round := 0; round < 2; round++ {
		//par:parallel if(round > 0 && len(u) > 4)
		for p := range u { // runs: cpu
			u[p] += p
		}
	}
	return u
}

//par:region
func regions(n int) any {
	u, w := floats[float32](n), make([]float32, n)
	//par:region in(u) out(w)
	{
		//par:parallel
		for p := range u { // runs: vector
			w[p] = u[p] + 1
		}
	}
	//par:region inout(u, w)
	for range 3 {
		//par:parallel
		for p := range u { // runs: vector
			u[p] -= w[p]
		}
		u, w = w, u
	}
	return all(u, w)
}

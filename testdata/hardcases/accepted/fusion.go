//go:build !gopar

package main

import "slices"

// Adjacent loops in a region, which make one pass over their data where that changes nothing.

func init() {
	register(
		fusedRows, fusedFlatGrid, fusedPlanes, fusedChain, fusedAtRunTimeDistance, fusedThroughAlias, fusedUpdates, fusedSumBits,
		fusedSparseProduct, fusedGeneric, fusedMethod, fusedPanics, fusedUnlessAlone, finishedSumFirst, writtenBoundFirst,
		fusedRecords, fusedRowsThatMeet,
	)
}

func fusedRows(n int) any {
	relax := func(a, b [][]float32, cols int) (change float32) {
		for range 3 {
			//par:region
			{
				//par:reduction max(change)
				for p := 1; p < len(a)-1; p++ { // runs: vector fused unfused seq?
					for q := 1; q < cols-1; q++ {
						change = max(change, b[p][q]-a[p][q])
						a[p][q] = b[p][q]
					}
				}
				//par:parallel
				for p := 1; p < len(a)-1; p++ { // runs: cpu fused seq
					for q := 1; q < cols-1; q++ {
						b[p][q] = (a[p-1][q] + a[p][q-1] + a[p][q+1] + a[p+1][q]) / 4
					}
				}
			}
		}
		return change
	}
	_, cols := shape(n)
	a, b, c := grid[float32](n), grid[float32](n), grid[float32](n)
	return []any{relax(a, b, cols), relax(c, c, cols), a, b, c}
}

func fusedFlatGrid(n int) any {
	rows, cols := shape(n)
	a, b := floats[float64](rows*cols), floats[float64](rows*cols)
	//par:region
	{
		//par:parallel
		for p := range rows { // runs: vector fused
			for q := range cols {
				a[p*cols+q] = b[p*cols+q] / 3
			}
		}
		//par:parallel
		for p := 2; p < rows-3; p++ { // runs: vector fused
			for q := 1; q < cols-1; q++ {
				b[p*cols+q] = a[(p-2)*cols+q-1] - a[(p+3)*cols+q+1]
			}
		}
	}
	return []any{a, b}
}

func fusedPlanes(n int) any {
	planes := func() (all [][][]float32) {
		for range min(n, 40) {
			all = append(all, grid[float32](min(n, 1000)))
		}
		return all
	}
	a, b := planes(), planes()
	rows, cols := shape(min(n, 1000))
	//par:region
	{
		//par:parallel
		for z := range a { // runs: cpu fused
			for p := range rows {
				for q := range cols {
					a[z][p][q] += b[z][p][q]
				}
			}
		}
		//par:parallel
		for z := 1; z < len(a); z++ { // runs: cpu fused
			for p := 1; p < rows; p++ {
				for q := range cols {
					b[z][p][q] = a[z-1][p][q] * a[z][p-1][q]
				}
			}
		}
	}
	return []any{a, b}
}

func fusedChain(n int) any {
	u, v, w := ints[int32](n), ints[int32](n), ints[int32](n)
	var t, total int32
	//par:region
	{
		//par:parallel
		for p := range u { // runs: cpu fused
			t = w[p] * 3
			u[p] ^= t
		}
		//par:parallel
		for p := 5; p < n-9; p++ { // runs: vector fused
			v[p] = u[p-5] + u[p+9]
		}
		//par:reduction sum(total)
		for p := range n - 70 { // runs: vector fused
			u[p] = v[p+70] - v[p]
			total += w[p]
		}
		//par:parallel
		for p, e := range u { // runs: vector fused
			w[p] += e
		}
	}
	return []any{u, v, w, total}
}

func fusedAtRunTimeDistance(n int) any {
	var results []any
	for _, distance := range []int{0, 1, 100, n / 2} {
		u, w := floats[float32](n+distance), floats[float32](n)
		//par:region
		{
			//par:parallel
			for p := n - 1; p >= 0; p-- { // runs: cpu fused
				u[p] += w[p]
			}
			//par:parallel
			for p := n - 1; p >= 0; p-- { // runs: cpu fused
				w[p] = u[p+distance]
			}
		}
		results = append(results, u, w)
	}
	return results
}

func fusedThroughAlias(n int) any {
	pair := func(in, middle, again, out []float64, stride int) {
		//par:region
		{
			//par:parallel
			for p := range n { // runs: vector fused unfused
				middle[p] = in[p] + 1
			}
			//par:parallel
			for p := range n { // runs: cpu fused unfused
				out[p] = 2 * again[p*stride]
			}
		}
	}
	u, w := floats[float64](2*n+7), floats[float64](2*n+7)
	pair(u, w, w[7:], u[3:], 1)
	pair(u[7:], w[2:], w, u, 1)
	pair(u, w, w, u, 2)
	pair(u, w, w[n/2:], u, 0)
	return []any{u, w}
}

func fusedUpdates(n int) any {
	x, r, p, q := floats[float64](n), below[float64](n, 100), floats[float64](n), below[float64](n, 100)
	alpha, rr, lowest, at := 0.5, 7.0, inf, -1
	//par:region
	{
		//par:reduction minloc(lowest, at)
		for i := range x { // runs: cpu fused
			x[i] += alpha * p[i]
			if q[i] < lowest {
				lowest, at = q[i], i
			}
		}
		//par:parallel
		for i := range r { // runs: vector fused
			r[i] -= alpha * q[i]
		}
		//par:reduction sum(rr)
		for _, e := range r { // runs: vector fused
			rr += e * e
		}
	}
	return []any{x, r, rr, lowest, at}
}

// fusedSumBits compares sums with those of the same loops on their own.
func fusedSumBits(n int) any {
	u, w := floats[float32](n), floats[float32](n)
	var before, after, fusedBefore, fusedAfter float32
	//par:reduction sum(before)
	for p := range n { // runs: vector
		before += w[p]
	}
	//par:region
	{
		//par:reduction sum(fusedBefore)
		for p := range n { // runs: vector fused
			fusedBefore += w[p]
			u[p] *= 3
		}
		//par:reduction sum(fusedAfter)
		for p := 3; p < n-1; p++ { // runs: vector fused
			fusedAfter += u[p-3] * u[p+1]
		}
	}
	//par:reduction sum(after)
	for p := 3; p < n-1; p++ { // runs: vector
		after += u[p-3] * u[p+1]
	}
	return []bool{before == fusedBefore, after == fusedAfter}
}

func fusedSparseProduct(n int) any {
	start := make([]int, n+1)
	for p, length := range below[int](n, 6) {
		start[p+1] = start[p] + length
	}
	column, value, x := below[int32](start[n], max(n, 1)), below[float64](start[n], 9), below[float64](n, 9)
	y, dot := make([]float64, n), 0.0
	product := func() {
		//par:region
		{
			//par:parallel
			for p := range y { // runs: cpu fused
				sum := 0.0
				for k := start[p]; k < start[p+1]; k++ {
					sum += value[k] * x[column[k]]
				}
				y[p] = sum
			}
			//par:reduction sum(dot)
			for p := range y { // runs: vector fused
				dot += x[p] * y[p]
			}
		}
	}
	product()
	if len(column) > 0 {
		column[len(column)/2] = int32(n)
	}
	return []any{caught(product), y, dot}
}

func smoothTwice[T number](u, w []T) {
	//par:region
	{
		//par:parallel
		for p := 1; p < len(u); p++ { // runs: cpu fused
			w[p] = u[p-1] + u[p]
		}
		//par:parallel
		for p := 1; p < len(u); p++ { // runs: cpu fused
			u[p] = w[p-1] - w[p]
		}
	}
}

func fusedGeneric(n int) any {
	u, w, k, l := floats[float32](n), floats[float32](n), ints[int16](n), ints[int16](n)
	smoothTwice(u, w)
	smoothTwice(k, l)
	return []any{u, w, k, l}
}

type leapfrog struct {
	n        int
	position []float64
	velocity []float64
	fastest  float64
}

func (s *leapfrog) step() {
	//par:region
	{
		//par:reduction max(s.fastest)
		for p := range s.position { // runs: cpu fused
			s.velocity[p] -= s.position[p]
			s.fastest = max(s.fastest, s.velocity[p])
		}
		//par:parallel
		for p := range s.n { // runs: cpu fused
			s.position[p] += s.velocity[p]
		}
	}
}

func fusedMethod(n int) any {
	s := &leapfrog{n: n, position: floats[float64](n), velocity: floats[float64](n)}
	s.step()
	return []any{s.position, s.velocity, s.fastest}
}

func fusedPanics(n int) any {
	var count int
	pair := func(u, w, divisors []int) {
		//par:region
		{
			//par:reduction sum(count)
			for p := range n { // runs: cpu fused unfused
				u[p]++
				count++
			}
			//par:parallel
			for p := range n { // runs: cpu fused
				w[p] = u[p] / divisors[p]
			}
		}
	}
	u, w, divisors := ints[int](n), ints[int](n), drawn(n, 1, 2, 3)
	inFirst := caught(func() { pair(u[:n/2], w, divisors) })
	untouched := summary(w)
	if n > 0 {
		divisors[n/3] = 0
	}
	inSecond := caught(func() { pair(u, w, divisors[:n/2]) })
	return []any{inFirst, untouched, inSecond, u, w[:n/3], count}
}

func fusedUnlessAlone(n int) any {
	u := floats[float32](n)
	for _, shared := range []bool{true, false} {
		_ = shared
		//par:region
		{
			//par:parallel
			for p := range u { // runs: vector fused unfused
				u[p]++
			}
			//par:parallel if(shared)
			for p := range u { // runs: vector fused unfused
				u[p] *= 3
			}
			//par:parallel schedule(dynamic, 100)
			for p := range u { // runs: vector unfused
				u[p]--
			}
		}
	}
	return u
}

func finishedSumFirst(n int) any {
	u, norm := below[float64](n, 50), 1.0
	//par:region
	{
		//par:reduction sum(norm)
		for p := range u { // runs: vector unfused
			norm += u[p]
		}
		//par:parallel
		for p := range u { // runs: vector unfused
			u[p] /= norm
		}
	}
	return u
}

func writtenBoundFirst(n int) any {
	counts, u := make([]int, n+1), floats[float32](n)
	var table, copied [64]float32
	//par:region
	{
		//par:parallel
		for p := range counts { // runs: cpu unfused
			counts[p] = p
		}
		//par:parallel
		for p := range counts[n] { // runs: cpu unfused
			u[p]++
		}
	}
	//par:region
	{
		//par:parallel
		for p := range table { // runs: cpu unfused
			table[p] = float32(p)
		}
		//par:parallel
		for p := range table { // runs: cpu unfused
			copied[p] = table[p]
		}
	}
	return []any{u, copied}
}

// fusedRecords copies whole records, with a field that the next loop writes. The race detector must not object.
func fusedRecords(n int) any {
	type record struct{ x, v float32 }
	records, pull := make([]record, n), floats[float32](n)
	//par:region
	{
		//par:parallel
		for p := range records { // runs: cpu
			other := records[n-1-p]
			pull[p] += other.x
		}
		//par:parallel
		for p := range records { // runs: cpu
			records[p].v += pull[p]
		}
	}
	return records
}

// fusedRowsThatMeet has loops that are each independent, and whose grids share rows or overlap a slice.
func fusedRowsThatMeet(n int) any {
	rows, cols := shape(n)
	pair := func(a, b [][]float32, weights, sums []float32) {
		//par:region
		{
			//par:parallel
			for p := range rows { // runs: cpu fused unfused
				for q := range cols {
					a[p][q]++
				}
			}
			//par:parallel
			for p := range rows { // runs: cpu fused unfused
				for q := range cols {
					sums[p] += b[p][q] * weights[q]
				}
			}
		}
	}
	a, b, sums := grid[float32](n), grid[float32](n), make([]float32, rows)
	reversed := slices.Clone(a)
	slices.Reverse(reversed)
	pair(a, b, floats[float32](cols), sums)
	pair(a, reversed, floats[float32](cols), sums)
	if rows > 0 {
		pair(a, b, a[rows-1], sums)
	}
	return []any{a, sums}
}

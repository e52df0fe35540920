//go:build !gopar

package main

// Iterations that each walk along a stretch of their own: chunks of a size that
// only the running program knows, and the rows of a sparse matrix.

func init() {
	register(chunksOfRunTimeSize, chunksCutShort, levelsOfRows, rowsBackwards, rowsThatDoNotRise)
}

func chunksOfRunTimeSize(n int) any {
	size := n%5 + 1
	u := ints[int](n * size)
	//par:parallel
	for chunk := range n { // runs: cpu
		for p := chunk * size; p < (chunk+1)*size; p++ {
			u[p] += chunk
		}
	}
	return all(u)
}

func chunksCutShort(n int) any {
	size := n%7 + 1
	u := ints[int](3 * n)
	//par:parallel
	for chunk := range (len(u) + size - 1) / size { // runs: cpu
		running := 0
		for p := chunk * size; p < min((chunk+1)*size, len(u)); p++ {
			running += u[p]
			u[p] = running
		}
	}
	return all(u)
}

// risingStarts returns the bounds of n rows of 0 to 4 entries.
func risingStarts(n int) []int32 {
	start := make([]int32, n+1)
	for p := range n {
		start[p+1] = start[p] + int32(p%5)
	}
	return start
}

// The levels have 0, 1, 2 and more rows, and the last may start at the end of the table.
func levelsOfRows(n int) any {
	start := risingStarts(n)
	val, col := floats[float64](int(start[n])), make([]int32, start[n])
	u, w := floats[float64](n), make([]float64, n)
	for first, rows := 0, 0; first <= n; first, rows = first+rows, rows+1 {
		//par:parallel
		for p := first; p < min(first+rows, n); p++ { // runs: cpu
			rest := 1.0
			for k := start[p]; k < start[p+1]; k++ {
				rest -= float64(val[k] * u[col[k]])
			}
			w[p] = rest
		}
	}
	return all(w)
}

func rowsBackwards(n int) any {
	start := risingStarts(n)
	val, u := ints[int](int(start[n])), make([]int, n)
	//par:parallel
	for p := n - 1; p >= 0; p-- { // runs: cpu
		for _, e := range val[start[p]:start[p+1]] {
			u[p] = 3*u[p] + e
		}
	}
	return all(u)
}

func rowsThatDoNotRise(n int) any {
	start, u := make([]int, n+1), make([]int, n)
	for p := range start {
		start[p] = 9 * ((p + 1) % 2)
	}
	//par:parallel
	for p := range n { // runs: cpu
		for k := start[p]; k < start[p+1]; k++ {
			u[p] += k
		}
	}
	return all(u)
}

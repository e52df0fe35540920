//go:build !gopar

//go:generate go tool gopar

package main

// A matrix is sparse, in compressed rows: row i has the entries from start[i]
// up to start[i+1].
type matrix struct {
	start, column []int32
	value         []float64
}

// multiply sets y to a x.
func (a *matrix) multiply(y, x []float64) {
	//par:parallel
	for i := range y {
		var sum float64
		for p := a.start[i]; p < a.start[i+1]; p++ {
			sum += a.value[p] * x[a.column[p]]
		}
		y[i] = sum
	}
}

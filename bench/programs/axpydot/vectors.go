//go:build !gopar

//go:generate go tool gopar

package main

func newVectors(n int) (x, y []float64) {
	x, y = make([]float64, n), make([]float64, n)
	//par:parallel
	for i := range n {
		x[i] = float64(i%101+1) / 7
		y[i] = float64(i%103) / 3
	}
	return x, y
}

func axpy(alpha float64, x, y []float64) {
	//par:parallel
	for i := range x {
		y[i] += alpha * x[i]
	}
}

func dot(x, y []float64) float64 {
	var sum float64
	//par:reduction sum(sum)
	for i := range x {
		sum += x[i] * y[i]
	}
	return sum
}

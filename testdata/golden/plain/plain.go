//go:build !gopar

// Package plain has the simplest loop: one guard, for x and y overlapping, and vector code.
package plain

// Axpy adds a times x to y.
func Axpy(a float32, x, y []float32) {
	//par:parallel
	for i := range y {
		y[i] += a * x[i] // comments survive
	}
}

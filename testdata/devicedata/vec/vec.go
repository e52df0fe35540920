//go:build !gopar

// Package vec has the vector kernels of a solver.
package vec

// Dot returns the inner product of x and y.
//
//par:region
func Dot[T float32 | float64](x, y []T) (dot T) {
	//par:reduction sum(dot)
	for i := range x { // device
		dot += x[i] * y[i]
	}
	return dot
}

// Axpby sets y to a·x + b·y.
//
//par:region
func Axpby(a float64, x []float64, b float64, y []float64) {
	//par:parallel
	for i := range y { // device
		y[i] = a*x[i] + b*y[i]
	}
}

// Halve sets z to half of r.
func Halve(z, r []float64) { Axpby(0.5, r, 0, z) }

// Counter counts in each element of X.
type Counter struct{ X []int }

// Increment adds 1 to each element.
//
//par:region
func (c Counter) Increment() {
	//par:parallel
	for i := range c.X { // device
		c.X[i]++
	}
}

//go:build !gopar

// Package floatsum has a sum that is reordered, in one fixed way.
package floatsum

// Dot returns the inner product of x and y.
func Dot(x, y []float64) float64 {
	total := 0.0
	//par:reduction sum(total)
	for i := range x {
		total += x[i] * y[i]
	}
	return total
}

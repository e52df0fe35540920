//go:build !gopar

// Package minloc has a reduction that keeps a position, and the first of equal values.
package minloc

// Lowest returns the least element of x and its index.
func Lowest(x []float64) (low float64, at int) {
	low = x[0]
	//par:reduction minloc(low, at)
	for i, v := range x {
		if v < low {
			low, at = v, i
		}
	}
	return low, at
}

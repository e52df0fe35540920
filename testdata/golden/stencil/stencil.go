//go:build !gopar

// Package stencil has a nest over rows, which must not share memory.
package stencil

import "math"

// Relax averages the neighbours of each inner point of a into b, and returns the largest change.
func Relax(a, b [][]float32) (eps float32) {
	//par:reduction max(eps)
	for i := 1; i < len(a)-1; i++ {
		for j := 1; j < len(a[i])-1; j++ {
			b[i][j] = (a[i-1][j] + a[i][j-1] + a[i][j+1] + a[i+1][j]) / 4
			eps = max(eps, float32(math.Abs(float64(b[i][j]-a[i][j]))))
		}
	}
	return eps
}

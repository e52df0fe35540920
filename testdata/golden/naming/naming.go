//go:build !gopar

// Package naming takes the names that generated code would choose, here and in another file.
package naming

import . "math"

// Norm halves the elements of loop from lo to hi, and returns their largest magnitude.
func Norm(loop []float64, lo, hi int) (partial float64) {
	len, chunk, worker, nil := 0.5, 1.0, 2.0, 0.0
	//par:reduction max(partial)
body:
	for i := lo; i < hi; i++ {
		if loop[i] == nil {
			continue body
		}
		loop[i] *= len * chunk
		partial = max(partial, Abs(loop[i])*worker/gopar)
	}
	return partial
}

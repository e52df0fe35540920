//go:build !gopar

//go:generate go tool gopar

package main

import "math"

// minPlus sets c[i*n+j] to the length of the shortest path from i to j that
// takes one edge of a and then one of b.
func minPlus(c, a, b []int32, n int) {
	//par:parallel
	for i := range n {
		for j := range n {
			best := int32(math.MaxInt32)
			for k := range n {
				best = min(best, a[i*n+k]+b[k*n+j])
			}
			c[i*n+j] = best
		}
	}
}

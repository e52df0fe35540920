//go:build !gopar

//go:generate go tool gopar

package main

// accumulate adds x to y so many times. The loop has no reduction, and its bounds are checked before it.
//
//par:region
func accumulate(y, x []int32, times int) {
	for range times {
		//par:parallel
		for i := range y {
			y[i] += x[i]
		}
	}
}

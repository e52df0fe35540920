//go:build !gopar

//go:generate go tool gopar

package main

import (
	"time"

	"github.com/gopar/gopar/samples/sparse"
)

// multiply sets y to a x once for each of seconds, where it notes how long that took. The region keeps
// all three on the device meanwhile. The host waits for each product, since the kernel checks the columns.
//
//par:region
func multiply(a *sparse.CSR, y, x, seconds []float64) {
	for rep := range seconds {
		start := time.Now()
		a.MulVec(y, x)
		seconds[rep] = time.Since(start).Seconds()
	}
}

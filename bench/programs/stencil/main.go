// Stencil diffuses heat through a cube that is stored in one flat slice.
package main

import (
	"flag"
	"fmt"
	"os"
	"time"

	"github.com/gopar/gopar/samples/checksum"
)

// The weights are powers of two, so the products are exact. The C peer may
// therefore fuse them with the addition and still give the same bits.
const ownWeight, neighbourWeight = 0.25, 0.125

func main() {
	n := flag.Int("n", 256, "cells along each edge")
	steps := flag.Int("steps", 100, "time steps")
	flag.Parse()

	u, next := newCube(*n), newCube(*n)
	start := time.Now()
	for range *steps {
		diffuse(next, u, *n, ownWeight, neighbourWeight)
		u, next = next, u
	}
	fmt.Fprintf(os.Stderr, "seconds=%.6f\n", time.Since(start).Seconds())
	fmt.Printf("checksum=%016x\n", checksum.Float64(u))
}

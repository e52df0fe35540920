// Minplus multiplies two matrices of distances, with min for + and + for ×.
package main

import (
	"flag"
	"fmt"

	"github.com/gopar/gopar/bench/internal/timing"
	"github.com/gopar/gopar/samples/checksum"
)

func main() {
	n := flag.Int("n", 1200, "rows and columns of each matrix")
	reps := flag.Int("reps", 5, "repetitions")
	flag.Parse()

	a, b, c := newDistances(*n, 7919), newDistances(*n, 104729), make([]int32, *n**n)
	timing.Report(*reps, func() { minPlus(c, a, b, *n) })
	fmt.Printf("checksum=%016x\n", checksum.Int32(c))
}

func newDistances(n, seed int) []int32 {
	d := make([]int32, n*n)
	for p := range d {
		d[p] = int32((p + seed) * (p%1021 + seed) % 100003)
	}
	return d
}

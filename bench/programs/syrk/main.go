// Syrk repeats a symmetric rank-k update.
package main

import (
	"flag"
	"fmt"

	"github.com/gopar/gopar/bench/internal/timing"
	"github.com/gopar/gopar/samples/checksum"
)

// With these factors, and eighths in the matrices, every product and dot product
// is exact. The C peer may therefore fuse and reorder, and still give the same bits.
const alpha, beta = 1.5, 0.5

func main() {
	n := flag.Int("n", 1200, "rows and columns of the result")
	m := flag.Int("m", 1000, "columns of the factor")
	reps := flag.Int("reps", 5, "repetitions")
	fused := flag.Bool("fma", false, "fuse multiplications and additions")
	flag.Parse()
	update := syrk
	if *fused {
		update = syrkFused
	}

	a, c := newMatrix(*n, *m), newMatrix(*n, *n)
	timing.Report(*reps, func() { update(c, a, *n, *m, alpha, beta) })
	fmt.Printf("checksum=%016x\n", checksum.Float64(c))
}

func newMatrix(rows, cols int) []float64 {
	x := make([]float64, rows*cols)
	for p := range x {
		x[p] = float64(p%1009-504) / 8
	}
	return x
}

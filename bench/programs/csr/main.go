// Csr multiplies a sparse matrix by a vector.
package main

import (
	"flag"
	"fmt"

	"github.com/gopar/gopar/bench/internal/timing"
	"github.com/gopar/gopar/samples/checksum"
)

func main() {
	n := flag.Int("n", 200000, "rows and columns")
	shortest := flag.Int("shortest", 5, "fewest entries in a row")
	longest := flag.Int("longest", 7, "most entries in a row")
	reps := flag.Int("reps", 100, "repetitions")
	flag.Parse()

	a, x, y := newMatrix(*n, *shortest, *longest), make([]float64, *n), make([]float64, *n)
	for i := range x {
		x[i] = float64(i%103-51) / 8
	}
	timing.Report(*reps, func() { a.multiply(y, x) })
	fmt.Printf("checksum=%016x\n", checksum.Float64(y))
}

// newMatrix returns a matrix with rows of random lengths, whose entries lie at
// random gaps from the diagonal on. They are eighths, so every sum is exact: the
// C peer may fuse and reorder, and still give the same bits.
func newMatrix(n, shortest, longest int) *matrix {
	const widestGap = 64
	state := uint32(1)
	below := func(limit int) int {
		state = state*1664525 + 1013904223
		return int(state>>8) % limit
	}
	a := &matrix{start: make([]int32, n+1)}
	for i := range n {
		column := i
		for range shortest + below(longest-shortest+1) {
			a.column = append(a.column, int32(column%n))
			a.value = append(a.value, float64(below(101)-50)/8)
			column += 1 + below(widestGap)
		}
		a.start[i+1] = int32(len(a.value))
	}
	return a
}

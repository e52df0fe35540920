// Package product is what the Go programs that multiply matrices share: their
// flags, inputs and output, which peers/gemm.c mirrors.
//
// The inputs are small whole numbers, so every sum is exact. A peer may
// therefore fuse and reorder, and still give the same bits.
package product

import (
	"cmp"
	"flag"
	"fmt"
	"os"

	"github.com/gopar/gopar/bench/internal/timing"
	"github.com/gopar/gopar/samples/checksum"
)

// A Func sets the m × n matrix c to the product of a, which is m × k, and b,
// which is k × n. All three are stored row by row.
type Func[T float32 | float64] func(c, a, b []T, m, n, k int)

// A Problem is a product to compute, and how often.
type Problem struct {
	m, n, k, reps int
	elementType   string
}

// FromFlags parses the command line.
func FromFlags() Problem {
	var p Problem
	flag.IntVar(&p.n, "n", 512, "columns of the product")
	flag.IntVar(&p.m, "m", 0, "rows of the product (default n)")
	flag.IntVar(&p.k, "k", 0, "terms in each sum (default n)")
	flag.IntVar(&p.reps, "reps", 5, "repetitions")
	flag.StringVar(&p.elementType, "type", "float32", "float32 or float64")
	flag.Parse()
	p.m, p.k = cmp.Or(p.m, p.n), cmp.Or(p.k, p.n)
	return p
}

// Solve times the function for p's type, and prints a checksum of the product.
func (p Problem) Solve(single Func[float32], double Func[float64]) {
	switch p.elementType {
	case "float32":
		fmt.Printf("checksum=%016x\n", checksum.Float32(timed(p, single)))
	case "float64":
		fmt.Printf("checksum=%016x\n", checksum.Float64(timed(p, double)))
	default:
		flag.Usage()
		os.Exit(2)
	}
}

func timed[T float32 | float64](p Problem, multiply Func[T]) []T {
	a, b, c := newMatrix[T](p.m*p.k, 61), newMatrix[T](p.k*p.n, 59), make([]T, p.m*p.n)
	timing.Report(p.reps, func() { multiply(c, a, b, p.m, p.n, p.k) })
	return c
}

func newMatrix[T float32 | float64](elements, period int) []T {
	x := make([]T, elements)
	for p := range x {
		x[p] = T((p+p/1009)%period - period/2)
	}
	return x
}

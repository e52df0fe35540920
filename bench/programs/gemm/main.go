// Gemm multiplies matrices with the loops of samples/matmul. Unlike the sample
// it takes any shape, leaves the first call out of its time, and has inputs on
// which a library's result can be compared with its own.
package main

import (
	"flag"

	"github.com/gopar/gopar/bench/internal/product"
)

func main() {
	fma := flag.Bool("fma", false, "let multiply and add fuse")
	if problem := product.FromFlags(); *fma {
		problem.Solve(multiplyFused[float32], multiplyFused[float64])
	} else {
		problem.Solve(multiply[float32], multiply[float64])
	}
}

// Gonum is a peer of programs/gemm that calls gonum's Gemm.
package main

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/gopar/gopar/bench/internal/product"
)

func main() {
	var library gonum.Implementation
	product.FromFlags().Solve(
		func(c, a, b []float32, m, n, k int) {
			library.Sgemm(blas.NoTrans, blas.NoTrans, m, n, k, 1, a, k, b, n, 0, c, n)
		},
		func(c, a, b []float64, m, n, k int) {
			library.Dgemm(blas.NoTrans, blas.NoTrans, m, n, k, 1, a, k, b, n, 0, c, n)
		},
	)
}

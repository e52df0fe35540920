//go:build !gopar

//go:generate go tool gopar

package main

// multiply is a product.Func.
func multiply[T float32 | float64](c, a, b []T, m, n, k int) {
	//par:parallel
	for i := range m {
		for j := range n {
			var sum T
			for p := range k {
				sum += a[i*k+p] * b[p*n+j]
			}
			c[i*n+j] = sum
		}
	}
}

// multiplyFused is multiply, but may round each term only once.
func multiplyFused[T float32 | float64](c, a, b []T, m, n, k int) {
	//par:parallel fma
	for i := range m {
		for j := range n {
			var sum T
			for p := range k {
				sum += a[i*k+p] * b[p*n+j]
			}
			c[i*n+j] = sum
		}
	}
}

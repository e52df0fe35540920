//go:build !gopar

//go:generate go tool gopar

package main

// syrk sets the lower triangle of c to that of alpha a aᵀ + beta c, where c is
// n × n and a is n × m.
func syrk(c, a []float64, n, m int, alpha, beta float64) {
	//par:parallel
	for i := range n {
		for j := 0; j <= i; j++ {
			var sum float64
			for k := range m {
				sum += a[i*m+k] * a[j*m+k]
			}
			c[i*n+j] = alpha*sum + beta*c[i*n+j]
		}
	}
}

// syrkFused is syrk with the rounding that C compilers choose by default.
func syrkFused(c, a []float64, n, m int, alpha, beta float64) {
	//par:parallel fma
	for i := range n {
		for j := 0; j <= i; j++ {
			var sum float64
			for k := range m {
				sum += a[i*m+k] * a[j*m+k]
			}
			c[i*n+j] = alpha*sum + beta*c[i*n+j]
		}
	}
}

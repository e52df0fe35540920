//go:build !gopar

//go:generate go tool gopar

package main

func newCube(n int) []float64 {
	u := make([]float64, n*n*n)
	//par:parallel
	for p := range u {
		u[p] = float64(p%1009) / 7
	}
	return u
}

// diffuse sets each inner cell of next from the same cell of u and its six neighbours.
func diffuse(next, u []float64, n int, own, neighbour float64) {
	//par:parallel
	for z := 1; z < n-1; z++ {
		for y := 1; y < n-1; y++ {
			for x := 1; x < n-1; x++ {
				p := (z*n+y)*n + x
				next[p] = own*u[p] + neighbour*(u[p-1]+u[p+1]+u[p-n]+u[p+n]+u[p-n*n]+u[p+n*n])
			}
		}
	}
}

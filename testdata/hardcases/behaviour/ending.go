//go:build !gopar

package main

import "os"

func crash() {
	u, w := make([]float32, 1<<20), make([]float32, 1<<20-1000)
	//par:parallel
	for p := range u {
		u[p] = 1
		u[p] += w[p] // the failing statement
	}
}

func exit() {
	u := make([]int, 1000)
	//par:parallel
	for p := range u {
		u[p] = p
	}
	os.Exit(u[3])
}

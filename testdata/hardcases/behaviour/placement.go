//go:build !gopar

package main

import "math"

func placement() {
	longLoop(make([]float64, 1<<20))
	shortLoop(make([]float64, 16))
	loopRefusedByIf(make([]float64, 1<<20))
	twoLongRows(make([]float64, 2<<20), 1<<20)
}

func longLoop(u []float64) {
	//par:parallel
	for p := range u {
		u[p] = math.Sin(float64(p))
	}
}

func shortLoop(u []float64) {
	//par:parallel
	for p := range u {
		u[p]++
	}
}

func loopRefusedByIf(u []float64) {
	//par:parallel if(len(u) < 10)
	for p := range u {
		u[p] = math.Sin(float64(p))
	}
}

func twoLongRows(u []float64, cols int) {
	//par:parallel collapse(2)
	for p := range 2 {
		for q := range cols {
			u[p*cols+q] = math.Sin(float64(q))
		}
	}
}

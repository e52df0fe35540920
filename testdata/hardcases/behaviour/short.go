//go:build !gopar

package main

import (
	"errors"
	"fmt"
	"runtime"
	"testing"
)

// shortLoops prints, for each shape of loop, what 16 iterations of it cost.
func shortLoops() {
	const n = 16
	u, w, keys, bins, work := make([]float64, n), make([]float64, n), make([]int, n), make([]int, 4), make([]float64, 4)
	rows, vector := [][]float64{u[:4], u[4:8], u[8:12], u[12:]}, &vector{values: w}
	for _, loop := range []struct {
		name string
		run  func()
	}{
		{"axpy", func() { axpy(2, u, w) }},
		{"dot", func() { dot(u, w) }},
		{"minloc", func() { lowest(u) }},
		{"histogram", func() { count(bins, keys) }},
		{"private", func() { reverseRows(rows, work) }},
		{"cancel", func() { _ = validate(u) }},
		{"method", func() { vector.scale(3) }},
	} {
		goroutines := runtime.NumGoroutine()
		allocations := testing.AllocsPerRun(100, loop.run)
		fmt.Printf("%s: %v allocations, %d goroutines\n", loop.name, allocations, runtime.NumGoroutine()-goroutines)
	}
}

func axpy[T float32 | float64](a T, xs, ys []T) {
	//par:parallel
	for p := range ys {
		ys[p] += a * xs[p]
	}
}

func dot(xs, ys []float64) (total float64) {
	//par:reduction sum(total)
	for p := range xs {
		total += xs[p] * ys[p]
	}
	return total
}

func lowest(xs []float64) (at int) {
	low := xs[0]
	//par:reduction minloc(low, at)
	for p, e := range xs {
		if e < low {
			low, at = e, p
		}
	}
	return at
}

func count(bins, keys []int) {
	//par:reduction sum(bins)
	for _, key := range keys {
		bins[key]++
	}
}

func reverseRows(m [][]float64, work []float64) {
	//par:parallel private(work)
	for p := range m {
		for q := range work {
			work[q] = m[p][q]
		}
		for q := range work {
			m[p][q] = work[len(work)-1-q]
		}
	}
}

func validate(xs []float64) error {
	//par:parallel cancel
	for _, e := range xs {
		if e < 0 {
			return errors.New("negative")
		}
	}
	return nil
}

type vector struct{ values []float64 }

func (v *vector) scale(by float64) {
	//par:parallel
	for p := range v.values {
		v.values[p] *= by
	}
}

//go:build !gopar

package main

import "math"

// The fma clause. The cases measure the error of a product, which is zero unless its subtraction is fused.

func init() {
	register(fusedForms32, fusedForms64, fusedIntegers, fusedInvariant, fusedInnerLoop, fusedAwkwardTargets, unfusedInSourceOrder)
}

// fusedResidues must hold what fusing gives, exactly. Only the sequential build and a tiny loop may leave zeros.
func fusedResidues[T float](got []T, want func(p int) float64) bool {
	for p, residue := range got {
		if expected := T(want(p)); translated && len(got) > 256 && residue != expected || residue != 0 && residue != expected {
			return false
		}
	}
	return true
}

func residuesOfForms[T number](x, y []T) (forms [7][]T) {
	n := len(x)
	a, b, c, d, e, f, apart := make([]T, n), make([]T, n), make([]T, n), make([]T, n), make([]T, n), make([]T, n), make([]T, n)
	//par:parallel fma
	for p := range n { // runs: cpu
		rounded := T(x[p] * y[p])
		a[p] = x[p]*y[p] + -rounded
		b[p] = -rounded + x[p]*y[p]
		c[p] = -(rounded - x[p]*y[p])
		d[p] = (x[p] * y[p]) - rounded
		plus, minus := -rounded, rounded
		plus += x[p] * y[p]
		minus -= x[p] * y[p]
		e[p], f[p] = plus, -minus
		apart[p] = T(x[p]*y[p]) - rounded
	}
	return [...][]T{apart, a, b, c, d, e, f}
}

func residueOf[T float](x, y T) float64 { return math.FMA(float64(x), float64(y), -float64(T(x*y))) }

func fusedForms[T float](n int) any {
	x, y := floats[T](n), floats[T](n)
	forms := residuesOfForms(x, y)
	results := []any{forms[0]}
	for _, form := range forms[1:] {
		results = append(results, fusedResidues(form, func(p int) float64 { return residueOf(x[p], y[p]) }))
	}
	return results
}

func fusedForms32(n int) any  { return fusedForms[float32](n) }
func fusedForms64(n int) any  { return fusedForms[float64](n) }
func fusedIntegers(n int) any { return residuesOfForms(ints[uint32](n), ints[uint32](n)) }

// Rounding this sum to float64 and then to float32 gives 1 + 2^-22, as the unfused sum does.
func fusedInvariant(n int) any {
	u, x, y, z := make([]float32, n), float32(0x1p-24+0x1p-47), float32(1-0x1p-23), float32(1+0x1p-23)
	//par:parallel fma
	for p := range u { // runs: vector
		u[p] = (x*y + z) - (1 + 0x1p-22)
	}
	return fusedResidues(u, func(int) float64 { return -0x1p-23 })
}

func fusedInnerLoop(n int) any {
	rows, cols := shape(n)
	x, y, m := floats[float32](rows), floats[float32](cols), make([]float32, rows*cols)
	//par:parallel
	for p := range rows { // runs: vector
		//par:parallel fma
		for q := range cols { // runs: nested
			m[p*cols+q] = x[p]*y[q] - float32(x[p]*y[q])
		}
	}
	return fusedResidues(m, func(at int) float64 { return residueOf(x[at/cols], y[at%cols]) })
}

func fusedAwkwardTargets(n int) any {
	x, u, calls := floats[float64](n), make([]float64, n), make([]int, n)
	//par:parallel fma
	for p := range u { // runs: cpu
		own, scratch := []float64{x[p] * x[p]}, map[int]float64{}
		first := func() int { calls[p]++; return 0 }
		if own[first()] -= x[p] * x[p]; own[0] != 0 {
			scratch[p] -= own[0] * 1
		}
		u[p] = scratch[p]
	}
	return all(calls, fusedResidues(u, func(p int) float64 { return residueOf(x[p], x[p]) }))
}

func unfusedInSourceOrder(n int) any {
	rows, cols := shape(n)
	update := func(to, from []float32) {
		//par:parallel fma
		for p := range rows { // runs: seq
			for q := range cols {
				to[p*cols+q] += from[p*cols+q] * 0.3
			}
		}
	}
	m := floats[float32]((rows + 1) * cols)
	update(m[cols:], m)
	return m
}

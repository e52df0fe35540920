//go:build !gopar

package main

import (
	. "math"
	arithmetic "math"

	"example.com/user/accepted/redefined"
)

// Names that must be resolved by type, and names that generated code would like for itself.

func init() {
	register(
		dotImport, renamedImport, shadowedPackage, shadowedBuiltins, shadowedTypes, shadowedCounter,
		shadowedReduction, counterShadowsItsBound, namesOfGeneratedCode, namesOfRegistersAndKeywords, labelsOfGeneratedCode,
		redefinedLenAndMin, redefinedFloat32, redefinedPackageNames,
	)
}

func dotImport(n int) any {
	u, high := floats[float64](n), Inf(-1)
	//par:reduction max(high)
	for p := range u { // runs: cpu
		u[p] = Sqrt(Abs(u[p])) * Pi
		high = Max(high, u[p])
	}
	return all(u, high)
}

func renamedImport(n int) any {
	u := floats[float64](n)
	//par:parallel
	for p := range u { // runs: vector
		u[p] = arithmetic.Abs(u[p])
	}
	return u
}

type notMath struct{}

func (notMath) Abs(x float64) float64 { return x - 1 }

func shadowedPackage(n int) any {
	u, math := floats[float64](n), notMath{}
	//par:parallel
	for p := range u { // runs: cpu
		u[p] = math.Abs(u[p])
	}
	return u
}

func shadowedBuiltins(n int) any {
	u, total := ints[int32](n), int32(0)
	max := func(a, b int32) int32 { return a - b }
	len, cap, min, make, new, copy, append, panic, nil, true, false := n, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10
	//par:reduction sum(total)
	for p := 0; p < len; p++ { // runs: cpu
		u[p] = max(u[p], int32(cap+min+make+new+copy+append+panic+nil+true+false))
		total += u[p]
	}
	return all(u, total)
}

func shadowedTypes(n int) any {
	u, low, at := floats[float64](n), inf, -1
	type float64 = float32
	int, int64, uint64, uintptr, bool := 1, 2, 3, 4, 5
	//par:reduction minloc(low, at)
	for p := range u { // runs: cpu
		if float64(u[p]) > float64(int+int64+uint64+uintptr+bool) {
			u[p] = -u[p]
		}
		if u[p] < low {
			low, at = u[p], p
		}
	}
	return all(u, low, at)
}

func shadowedCounter(n int) any {
	u, w := make([]int, n), ints[int](n+1)
	//par:parallel
	for p := range u { // runs: cpu
		own := &u[p]
		p := p / 2
		p++
		for p := range 2 {
			*own += p
		}
		*own += w[p]
	}
	return u
}

func shadowedReduction(n int) any {
	u, total := ints[int](n), 0
	//par:reduction sum(total)
	for p := range u { // runs: cpu
		total += u[p]
		{
			total := u[p]
			total *= 3
			u[p] = total
		}
	}
	return all(u, total)
}

func counterShadowsItsBound(n int) any {
	u, w := make([]int, n), ints[int](n)
	//par:parallel
	for n := range n { // runs: cpu
		u[n] = n
	}
	//par:parallel
	for p, w := range w { // runs: cpu
		u[p] += w
	}
	return u
}

func namesOfGeneratedCode(n int) any {
	lo, hi, chunk, worker, loop, site, body, done := 0, n, 2, 3, 4, 5, 6, 7
	gopar, par, runtime, unsafe, builtin := ints[int](n), ints[int](n), 8, 9, 10
	partial, count := 0, 0
	//par:reduction sum(partial, count)
	for i := lo; i < hi; i++ { // runs: cpu
		first, last := chunk*worker, loop+site
		gopar[i] += par[i]*first + last + body + done + runtime + unsafe + builtin
		partial += gopar[i]
		count++
	}
	return all(gopar, partial, count)
}

func namesOfRegistersAndKeywords(n int) any {
	AX, SB, g, R14 := floats[float32](n), floats[float32](n), float32(2), float32(3)
	double, register, FP, X0, NOSPLIT, ret := float32(4), float32(5), float32(6), float32(7), float32(8), float32(9)
	//par:parallel
	for void := range AX { // runs: vector
		AX[void] = SB[void]*g + R14 + double*register - FP/X0 + NOSPLIT*ret
	}
	return AX
}

func labelsOfGeneratedCode(n int) any {
	u := below[int](n, 3)
loop:
	for range 2 {
		//par:parallel
	next:
		for p := range u { // runs: cpu
			if u[p] == 0 {
				continue next
			}
			u[p] += p
		}
		continue loop
	}
	return u
}

func redefinedLenAndMin(n int) any { return redefined.Halves(floats[float64](n)) }

func redefinedFloat32(n int) any { return redefined.Thirds(floats[float64](n)) }

func redefinedPackageNames(n int) any { return redefined.Total(ints[int64](n)) }

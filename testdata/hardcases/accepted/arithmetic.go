//go:build !gopar

package main

import "math"

// Go's arithmetic and bounds checks, which vector code must keep to the bit.

func init() {
	register(
		guardedIndex, guardedDivision, guardedPointer, shortCircuit, emptyInnerLoop, unreachedShift,
		overflow32, overflow64, byteArithmetic, wideShifts, signedDivision, divisionByConstants, lowestOverMinusOne,
		unsignedComparison, integerConversions, floatConversions, truncation, precedence, indexAsValue,
		noFusing32, noFusing64, noReciprocal, zeroMinusAndNegation, subnormals, noWidening, constantsRoundOnce,
		exactMath, roundingMath, elementwiseMinMax, selectsOnNaN, conditionalStore,
		tailLeavesNeighbours, tailAtPageEnd, indexBetweenLenAndCap, shortRow,
	)
}

func guardedIndex(n int) any {
	u, w := floats[float32](n), floats[float32](n/2)
	//par:parallel
	for p := range u { // runs: cpu
		if p < len(w) {
			u[p] += w[p]
		}
		if p > 0 && p <= len(w) {
			u[p] -= w[p-1] / 2
		}
	}
	return u
}

func guardedDivision(n int) any {
	u, divisors, zero := ints[int32](n), below[int32](n, 3), int32(n/(n+1))
	//par:parallel
	for p, d := range divisors { // runs: cpu
		if d != 0 {
			u[p] /= d
		}
		if zero != 0 {
			u[p] += 100 / zero
		}
	}
	return u
}

func guardedPointer(n int) any {
	type options struct {
		k       float64
		offsets []float64
	}
	apply := func(u []float64, opt *options) []float64 {
		//par:parallel
		for p := range u { // runs: cpu
			u[p]++
			if opt != nil {
				u[p] = u[p]*opt.k + opt.offsets[p]
			}
		}
		return u
	}
	return all(apply(floats[float64](n), nil), apply(floats[float64](n), &options{3, floats[float64](n)}))
}

func shortCircuit(n int) any {
	u, w := make([]bool, n), floats[float64](n/3)
	//par:parallel
	for p := range u { // runs: cpu
		u[p] = p >= len(w) || w[p] > 0
	}
	return u
}

func emptyInnerLoop(n int) any {
	u, width := make([]float64, n), n/(n+1)
	var absent [][]float64
	//par:parallel
	for p := range u { // runs: cpu
		u[p] = 1
		for q := range width {
			u[p] += absent[p][q] * absent[n+5][0]
		}
	}
	return u
}

func unreachedShift(n int) any {
	u, by := ints[int32](n), below[int32](n, 8)
	//par:parallel
	for p := range u { // runs: cpu
		if s := by[p] - 4; s >= 0 {
			u[p] <<= s
		}
	}
	return u
}

func overflow32(n int) any {
	u, w := ints[int32](n), ints[int32](n)
	//par:parallel
	for p := range u { // runs: vector
		u[p] = u[p]*w[p] + math.MaxInt32 - -w[p]
	}
	return u
}

func overflow64(n int) any {
	u, w := ints[int64](n), ints[int64](n)
	//par:parallel
	for p := range u { // runs: cpu
		u[p] = max(u[p]*w[p], u[p]+w[p]) - min(w[p], math.MaxInt64-u[p])
	}
	return u
}

func byteArithmetic(n int) any {
	u, w, mean := ints[uint8](n), ints[uint8](n), make([]int32, n)
	//par:parallel
	for p := range u { // runs: cpu
		mean[p] = int32((u[p]+w[p])/2) + int32(int8(w[p])>>1)
		u[p] = u[p]*3 - w[p]<<2
	}
	return all(u, mean)
}

func wideShifts(n int) any {
	a, b, c, d := ints[int32](n), ints[uint32](n), ints[int64](n), ints[int64](n)
	by, fixed := drawn[uint64](n, 0, 1, 31, 32, 33, 63, 64, 255, 256, 1<<32), 30+n%40
	//par:parallel
	for p := range a { // runs: cpu
		a[p] = a[p]>>by[p] ^ a[p]<<fixed
		b[p] = b[p]>>by[p] ^ b[p]>>fixed
		c[p] = c[p]<<by[p] ^ c[p]>>fixed
		d[p] = d[p]>>by[p] ^ d[p]>>7
	}
	return all(a, b, c, d)
}

func signedDivision(n int) any {
	u, w, rest := ints[int32](n), drawn[int32](n, -7, -2, -1, 1, 3, 1<<30), make([]int32, n)
	//par:parallel
	for p := range u { // runs: cpu
		rest[p] = u[p] % w[p]
		u[p] /= w[p]
	}
	return all(u, rest)
}

func divisionByConstants(n int) any {
	u, w := ints[int32](n), ints[int64](n)
	//par:parallel
	for p := range u { // runs: cpu
		u[p] = u[p]/4 + u[p]%8 + u[p]/-7
		w[p] = w[p]/2 + w[p]%16 + w[p]%10
	}
	return all(u, w)
}

func lowestOverMinusOne(n int) any {
	u, w := drawn[int32](n, math.MinInt32, 5), drawn[int64](n, math.MinInt64, 5)
	divisors := drawn[int32](n, -1)
	//par:parallel
	for p, d := range divisors { // runs: cpu
		u[p] = u[p]/d + u[p]%d
		w[p] = w[p]/int64(d) + w[p]%int64(d)
	}
	return all(u, w)
}

func unsignedComparison(n int) any {
	u, w := ints[int32](n), ints[int64](n)
	//par:parallel
	for p := range u { // runs: cpu
		if uint32(u[p]) > 1<<30 {
			u[p] = int32(min(uint32(u[p]), 3<<30))
		}
		if uint64(w[p]) <= 1<<62 {
			w[p] = 0
		}
	}
	return all(u, w)
}

func integerConversions(n int) any {
	u, w := ints[int64](n), ints[int32](n)
	//par:parallel
	for p := range u { // runs: cpu
		u[p], w[p] = int64(w[p])+int64(uint32(w[p]))*3+int64(int8(u[p])), int32(u[p])+int32(uint16(w[p]))
	}
	return all(u, w)
}

func floatConversions(n int) any {
	small, large := ints[int32](n), ints[int64](n)
	u, w := make([]float32, n), make([]float64, n)
	//par:parallel
	for p := range u { // runs: vector
		u[p] = float32(small[p])
		w[p] = float64(u[p]) - float64(small[p])
	}
	//par:parallel
	for p := range u { // runs: cpu
		u[p] += float32(large[p]) - float32(uint32(small[p]))
		w[p] += float64(large[p]) / float64(uint64(large[p])|1)
	}
	return all(u, w)
}

func truncation(n int) any {
	xs, u, w := floats[float64](n), make([]int32, n), make([]int64, n)
	//par:parallel
	for p, e := range xs { // runs: cpu
		u[p] = int32(e) + int32(float32(e)*1000)
		w[p] = int64(e * 1e15)
	}
	return all(u, w)
}

func precedence(n int) any {
	u, w := ints[int32](n), ints[int32](n)
	//par:parallel
	for p := range u { // runs: cpu
		u[p] = u[p] + w[p]<<2&0xff0 | u[p]&^w[p] ^ ^w[p] - 1
		w[p] *= u[p] + 2
	}
	return all(u, w)
}

func indexAsValue(n int) any {
	u, w := make([]float32, n), make([]int32, n)
	//par:parallel
	for p := range u { // runs: vector
		u[p] = float32(p) * 0.1
		w[p] = int32(p) * 1000003
	}
	return all(u, w)
}

func multiplyAdd[T float](u, w []T, c T) []T {
	//par:parallel
	for p := range u { // runs: vector
		u[p] = u[p]*w[p] + c
	}
	return u
}

func noFusing32(n int) any { return multiplyAdd(floats[float32](n), floats[float32](n), 0.1) }

func noFusing64(n int) any { return multiplyAdd(floats[float64](n), floats[float64](n), 0.1) }

func noReciprocal(n int) any {
	u, d := floats[float32](n), float32(n)+3
	//par:parallel
	for p := range u { // runs: vector
		u[p] = u[p]/7 + u[p]/d
	}
	return u
}

func zeroMinusAndNegation(n int) any {
	xs := drawn(n, 0, negativeZero, 1, inf)
	a, b, c, d := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	//par:parallel
	for p, e := range xs { // runs: vector
		a[p] = 0 - e
		b[p] = -e
		c[p] = e + 0
		d[p] = e * 0
	}
	return all(a, b, c, d)
}

func subnormals(n int) any {
	u, w := floats[float32](n), floats[float64](n)
	//par:parallel
	for p := range u { // runs: vector
		u[p] = u[p] * 1e-41 / 4
		w[p] = w[p] * 1e-312 / 4
	}
	return all(u, w)
}

func noWidening(n int) any {
	u, w := floats[float32](n), floats[float32](n)
	//par:parallel
	for p := range u { // runs: vector
		u[p] = (u[p] + 1e7) - 1e7 + float32(float64(w[p])*float64(u[p])/3)
	}
	return u
}

func constantsRoundOnce(n int) any {
	const third, huge = 1.0 / 3, 1 << 100
	u := floats[float32](n)
	//par:parallel
	for p := range u { // runs: vector
		u[p] = u[p]*(third*3) + 7/2 + huge/(huge>>1)*u[p]*0.1*10
	}
	return u
}

func exactMath(n int) any {
	xs := append(floats[float64](n), negativeZero, inf, nan)
	u, w := make([]float64, len(xs)), make([]float32, len(xs))
	//par:parallel
	for p, e := range xs { // runs: vector
		u[p] = math.Sqrt(e)
		w[p] = float32(math.Sqrt(math.Abs(float64(float32(e)))))
	}
	return all(u, w)
}

func roundingMath(n int) any {
	xs := append(floats[float64](n), -0.5, negativeZero, inf, nan)
	a, b := make([]float64, len(xs)), make([]float64, len(xs))
	//par:parallel
	for p, e := range xs { // runs: cpu
		a[p] = math.Ceil(e) * math.Trunc(e/3)
		if !math.IsNaN(e) {
			b[p] = math.FMA(e, e, -math.Floor(e*e))
		}
	}
	return all(a, b)
}

func elementwiseMinMax(n int) any {
	xs, ys := drawn(n, 0, negativeZero, nan, inf, -inf, 1), drawn(n, 0, negativeZero, nan, inf, -inf, 1)
	a, b, c, d := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	//par:parallel
	for p := range xs { // runs: vector
		a[p] = min(xs[p], ys[p])
		b[p] = max(xs[p], ys[p], -1)
	}
	//par:parallel
	for p := range xs { // runs: cpu
		c[p] = math.Min(xs[p], ys[p])
		d[p] = math.Max(xs[p], ys[p])
	}
	return all(a, b, c, d)
}

func selectsOnNaN(n int) any {
	xs, ys, u := drawn(n, nan, 0, 1, 2), drawn(n, nan, negativeZero, 1), make([]float64, n)
	//par:parallel
	for p := range u { // runs: vector
		e := 0.0
		if !(xs[p] < ys[p]) {
			e = 1
		}
		if xs[p] != ys[p] {
			e += 2
		}
		if xs[p] >= ys[p] {
			e += 4
		} else {
			e += 8
		}
		u[p] = e
	}
	return u
}

func conditionalStore(n int) any {
	u, w := floats[float32](n), floats[float32](n)
	//par:parallel
	for p := range u { // runs: cpu
		switch e := w[p]; {
		case e > 50:
			u[p] = e
		case e < -50:
			u[p] = -u[p]
		}
	}
	return u
}

func tailLeavesNeighbours(n int) any {
	memory := floats[float32](n + 40)
	scale(memory[3:3+n], floats[float32](n))
	return memory
}

func tailAtPageEnd(n int) any {
	u, releaseU := beforeForbiddenPage(floats[float32](n))
	defer releaseU()
	w, releaseW := beforeForbiddenPage(below[float32](n, 10))
	defer releaseW()
	scale(u, w)
	return all(summary(u), sumOf(w))
}

func indexBetweenLenAndCap(n int) any {
	memory, w := floats[float32](n+40), floats[float32](n+40)
	add := func(u, w []float32, count int) {
		//par:parallel
		for p := range count { // runs: cpu
			u[p] += w[p]
		}
	}
	add(memory, w, n)
	store := caught(func() { add(memory[:n], w, n+20) })
	u := make([]float32, n+20)
	load := caught(func() { add(u, w[:n], n+20) })
	return all(store, memory, load, u[:n])
}

func shortRow(n int) any {
	m := grid[float64](n + 1)
	rows, cols := shape(n + 1)
	whole := m[rows/2]
	m[rows/2] = whole[:cols/2]
	failure := caught(func() {
		//par:parallel
		for p := range rows { // runs: cpu
			for q := range cols {
				m[p][q]++
			}
		}
	})
	return all(failure, m[:rows/2], whole)
}

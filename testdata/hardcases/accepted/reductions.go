//go:build !gopar

package main

// Sums, products and bitwise reductions, on scalars, fields, arrays and slices.

func init() {
	register(
		startValueCountsOnce, emptyLoopKeepsBits, sumOfNegativeZeros, spellingsOfSum, spellingsOfClause,
		conditionalUpdates, narrowSums, integerProduct, bitwise, booleans,
		sumIntoField, sumIntoGlobal, sumIntoNamedResult, sumWithStores, sumOverNest,
		floatSum32, floatSum64, floatProduct, complexSum, floatSumOverNest,
		floatSumUnderAnySchedule, floatSumAtAnyAlignment, floatSumCollapsedOrNot, floatSumInSourceOrder,
		undeclaredInnerSum, declaredInnerSum,
		histogramInSlice, histogramInArray, histogramOfItsOwnKeys, histogramOfRows, floatBins, maximaPerBin,
	)
}

func startValueCountsOnce(n int) any {
	xs, total := ints[int64](n), int64(40)
	//par:reduction sum(total)
	for _, e := range xs { // runs: vector
		total += e
	}
	return total
}

func emptyLoopKeepsBits(n int) any {
	xs := floats[float64](n)
	total, scale, low := negativeZero, nan, negativeZero
	//par:reduction sum(total), product(scale), min(low)
	for _, e := range xs[:0] { // runs: cpu?
		total += e
		scale *= e
		low = min(low, e)
	}
	return all(total, scale, low)
}

func sumOfNegativeZeros(n int) any {
	xs, total := drawn(n, negativeZero), negativeZero
	//par:reduction sum(total)
	for _, e := range xs { // runs: vector
		total += e
	}
	return total
}

func spellingsOfSum(n int) any {
	xs := ints[int32](n)
	var a, b, c, d, e, f, g int32
	//par:reduction sum(a, b, c, d, e, f, g)
	for p, x := range xs { // runs: cpu
		a = a - x
		b = x + b
		c--
		d++
		e -= x
		f = f + x - int32(p)
		g = (g + x)
	}
	return all(a, b, c, d, e, f, g)
}

func spellingsOfClause(n int) any {
	xs := below[int](n, 1000)
	var a, b, c, d int
	//par:parallel reduction(+:a) reduction(max:b)
	//par:reduction(sum(c))
	//par:reduction max(d)
	for _, e := range xs { // runs: cpu
		a += e
		b = max(b, e)
		c += 2 * e
		d = max(e/2, d)
	}
	return all(a, b, c, d)
}

func conditionalUpdates(n int) any {
	xs, total := ints[int32](n), int32(7)
	//par:reduction sum(total)
	for _, e := range xs { // runs: cpu
		total++
		if e > 0 {
			total += e
		} else if e%2 == 0 {
			total -= e / 2
		}
	}
	return total
}

func narrowSums(n int) any {
	xs := ints[uint8](n)
	a, b, c := uint8(250), int8(-100), int16(1)
	//par:reduction sum(a, b, c)
	for _, e := range xs { // runs: cpu
		a += e
		b -= int8(e)
		c += int16(e) * 129
	}
	return all(a, b, c)
}

func integerProduct(n int) any {
	xs, product := ints[int32](n), int32(3)
	//par:reduction product(product)
	for _, e := range xs { // runs: cpu
		product *= e | 1
	}
	return product
}

func bitwise(n int) any {
	xs := ints[uint64](n)
	common, some, parity := ^uint64(2), uint64(1<<63), uint64(5)
	//par:reduction and(common), or(some), xor(parity)
	for p, e := range xs { // runs: cpu
		common &= ^(1 << (p % 50))
		some |= e & 0xf0f0
		parity ^= e
	}
	return all(common, some, parity)
}

func booleans(n int) any {
	survey := func(xs []int, ok, seen bool) any {
		found := seen
		//par:reduction and(ok), or(seen, found)
		for _, e := range xs { // runs: cpu
			ok = ok && e < 30
			seen = seen || e == 31
			if e == 35 {
				found = true
			}
		}
		return all(ok, seen, found)
	}
	return all(survey(below[int](n, 40), true, false), survey(below[int](n, 30), true, false),
		survey(below[int](n, 30), false, true))
}

type tally struct {
	count int
	inner struct{ high int64 }
}

func sumIntoField(n int) any {
	xs, local, shared := ints[int64](n), tally{count: 3}, &tally{count: 4}
	//par:reduction sum(local.count, shared.count), max(shared.inner.high)
	for _, e := range xs { // runs: cpu
		local.count++
		shared.count += 2
		shared.inner.high = max(shared.inner.high, e)
	}
	return all(local, shared)
}

var globalTotal int32

func sumIntoGlobal(n int) any {
	globalTotal = 9
	xs := ints[int32](n)
	//par:reduction sum(globalTotal)
	for _, e := range xs { // runs: cpu
		globalTotal += e
	}
	return globalTotal
}

func sumIntoNamedResult(n int) any {
	doubledSum := func(xs []int) (total int) {
		defer func() { total *= 2 }()
		//par:reduction sum(total)
		for _, e := range xs { // runs: cpu
			total += e
		}
		return
	}
	return doubledSum(ints[int](n))
}

func sumWithStores(n int) any {
	u, total := below[float32](n, 10), float32(0)
	//par:reduction sum(total)
	for p := range u { // runs: vector
		u[p] *= 2
		total += u[p]
	}
	return all(u, total)
}

func sumOverNest(n int) any {
	m, count := grid[float64](n), 0
	//par:reduction sum(count)
	for p := range m { // runs: cpu
		for q := range m[p] {
			if m[p][q] > 0 {
				count++
			}
		}
	}
	return count
}

func sumOf[T float](xs []T) (total T) {
	//par:reduction sum(total)
	for _, e := range xs { // runs: vector
		total += e
	}
	return total
}

func floatSum32(n int) any {
	return reordered{float64(sumOf(positives[float32](n)))}
}

func floatSum64(n int) any {
	xs, ys, dot := positives[float64](n), positives[float64](n), 0.25
	//par:reduction sum(dot)
	for p := range xs { // runs: vector
		dot += xs[p] * ys[p]
	}
	return reordered{dot}
}

func floatProduct(n int) any {
	xs, product := floats[float64](n), 3.0
	//par:reduction product(product)
	for _, e := range xs { // runs: cpu
		product *= 1 + e/10000
	}
	return reordered{product}
}

func complexSum(n int) any {
	xs, total := positives[float64](n), 1+2i
	//par:reduction sum(total)
	for p, e := range xs { // runs: cpu
		total += complex(e, float64(p)/3)
	}
	return reordered{real(total), imag(total)}
}

func floatSumOverNest(n int) any {
	m, total := grid[float32](n), float32(0)
	//par:reduction sum(total)
	for p := range m { // runs: vector
		for q := range m[p] {
			total += m[p][q] * m[p][q]
		}
	}
	return reordered{float64(total)}
}

func floatSumUnderAnySchedule(n int) any {
	xs := floats[float32](n)
	var static, dynamic, guided, inPlace float32
	//par:reduction sum(static)
	//par:schedule(static)
	for _, e := range xs { // runs: cpu
		static += e
	}
	//par:reduction sum(dynamic)
	//par:schedule(dynamic, 7)
	for _, e := range xs { // runs: cpu
		dynamic += e
	}
	//par:reduction sum(guided)
	//par:schedule(guided)
	for _, e := range xs { // runs: cpu
		guided += e
	}
	//par:reduction sum(inPlace)
	//par:if(n < 0)
	for _, e := range xs { // runs: cpu; never on a device
		inPlace += e
	}
	usual := sumOf(xs)
	return all(static == usual, dynamic == usual, guided == usual, inPlace == usual)
}

func floatSumAtAnyAlignment(n int) any {
	xs, room := floats[float32](n), make([]float32, n+16)
	same := make([]any, 16)
	for shift := range same {
		copy(room[shift:], xs)
		same[shift] = sumOf(room[shift:shift+n]) == sumOf(xs)
	}
	return same
}

func floatSumCollapsedOrNot(n int) any {
	rows, cols := shape(n)
	xs := floats[float32](rows * cols)
	var plain, collapsed float32
	//par:reduction sum(plain)
	for p := range rows { // runs: cpu
		for q := range cols {
			plain += xs[p*cols+q]
		}
	}
	//par:parallel collapse(2)
	//par:reduction sum(collapsed)
	for p := range rows { // runs: cpu
		for q := range cols {
			collapsed += xs[p*cols+q]
		}
	}
	return plain == collapsed
}

func floatSumInSourceOrder(n int) any {
	u, slot, total := floats[float32](n), below[int](n, max(n, 1)), float32(0)
	//par:reduction sum(total)
	for p := range u { // runs: seq; want `u\[slot\[p\]\].*independent`
		total += u[p]
		u[slot[p]] /= 3
	}
	return all(u, total)
}

func undeclaredInnerSum(n int) any {
	m := grid[float32](n)
	totals := make([]float32, len(m))
	//par:parallel
	for p := range m { // runs: cpu
		var total float32
		for _, e := range m[p] {
			total += e
		}
		totals[p] = total
	}
	return totals
}

func declaredInnerSum(n int) any {
	m := grid[float64](n)
	norms := make([]float64, len(m))
	//par:parallel
	for p := range m { // runs: vector
		norm := 0.0
		//par:reduction sum(norm)
		for _, e := range m[p] { // runs: nested
			norm += e * e
		}
		norms[p] = norm
	}
	return reordered(norms)
}

func countKeys(bins, keys []int) {
	//par:reduction sum(bins)
	for p := range keys { // runs: cpu seq
		bins[keys[p]&7]++
	}
}

func histogramInSlice(n int) any {
	memory := below[int](12, 100)
	countKeys(memory[2:10], ints[int](n))
	return memory
}

func histogramOfItsOwnKeys(n int) any {
	keys := below[int](n+8, 100)
	countKeys(keys[n:], keys)
	return keys
}

func histogramInArray(n int) any {
	keys, bins := ints[uint8](n), [256]uint16{3: 65535, 255: 9}
	//par:reduction sum(bins)
	for _, key := range keys { // runs: cpu
		bins[key]++
	}
	return bins
}

func histogramOfRows(n int) any {
	keys, pairs := below[int](n+1, 4), [4][4]int{{1, 2}}
	//par:reduction sum(pairs)
	for p := range n { // runs: cpu
		pairs[keys[p]][keys[p+1]]++
	}
	return pairs
}

func floatBins(n int) any {
	keys, weights, bins := below[int](n, 5), positives[float64](n), positives[float64](5)
	//par:reduction sum(bins)
	for p, key := range keys { // runs: cpu
		bins[key] += weights[p]
	}
	return reordered(bins)
}

func maximaPerBin(n int) any {
	keys, xs := below[int](n, 5), floats[float64](n)
	highs := []float64{-200, 200, -inf, 0, -200, negativeZero}
	//par:reduction max(highs)
	for p, key := range keys { // runs: cpu
		highs[key] = max(highs[key], xs[p])
	}
	return highs
}

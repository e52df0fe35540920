//go:build !gopar

package main

import (
	"math"
	"slices"
	"strconv"
)

// Running values: every operator, read before and after its update.

func init() {
	register(
		inclusiveSum, exclusiveSum, scanInPlace, scanOntoItsInput, scanBackwards, scanOfNarrowIntegers, scanOfBitsAndProducts, scanOfBooleans,
		scanOfExtremes, scanOfTies, scanWithPosition, recordHighs, scanOfField, genericScans, scansBesideReductions, severalUpdates,
		floatScanIsExactOnIntegers, floatScanKeepsItsOrder, floatScanBackwards, termsFromInnerLoops, termsFromOwnMemory, termsWithJumps,
		floatScanHasTheDocumentedOrder, scanOfRowsInPlace, scanWithCostlyTerms, termReadsOwnStore, scanOfElements, scanPanics, scanSkipsTerms, scanLeaves,
	)
}

func inclusiveSum(n int) any {
	xs, ys, s := ints[int32](n), make([]int32, n), int32(40)
	//par:scan sum(s)
	for p, x := range xs { // runs: vector
		s += x
		ys[p] = s
	}
	return all(ys, s)
}

func exclusiveSum(n int) any {
	xs, before, after, s := ints[int64](n), make([]int64, n), make([]int64, n), int64(-3)
	//par:scan sum(s)
	for p := range xs { // runs: vector
		before[p] = s
		s = s - xs[p]
		after[p] = s
	}
	return all(before, after, s)
}

func scanInPlace(n int) any {
	xs, ys := ints[int](n), ints[uint32](n)
	s, t := 0, uint32(1)
	//par:scan sum(s, t)
	for p := range xs { // runs: vector
		xs[p], s = s, s+xs[p]
		t += ys[p]
		ys[p] = t
	}
	return all(xs, ys, s, t)
}

func scanOntoItsInput(n int) any {
	exclusive := func(ys, xs []int32) (s int32) {
		//par:scan sum(s)
		for p := range xs { // runs: cpu seq
			ys[p] = s
			s += xs[p] + 1
		}
		return s
	}
	xs, ys := ints[int32](n), make([]int32, n)
	return all(exclusive(ys, xs), exclusive(xs, xs), xs, ys)
}

func scanBackwards(n int) any {
	xs, sums, lows := ints[int32](n), make([]int32, n), make([]int32, n)
	s, low := int32(0), int32(math.MaxInt32)
	//par:scan sum(s), min(low)
	for p := n - 1; p >= 0; p-- { // runs: vector
		x := xs[p]
		s += x
		sums[p], lows[p] = s, low
		low = min(low, x)
	}
	return all(sums, lows, s, low)
}

func scanOfNarrowIntegers(n int) any {
	xs, ys, zs := ints[uint8](n), make([]uint8, n), make([]int16, n)
	s, high := uint8(200), int16(-5)
	//par:scan sum(s), max(high)
	for p, x := range xs { // runs: vector
		s += x
		high = max(high, int16(int8(x))+int16(p/8))
		ys[p], zs[p] = s, high
	}
	return all(ys, zs, s, high)
}

func scanOfBitsAndProducts(n int) any {
	xs, ys := ints[uint64](n), make([]uint64, n)
	a, o, x, product := ^uint64(0), uint64(0), uint64(7), uint64(3)
	//par:scan and(a), or(o), xor(x), product(product)
	for p, e := range xs { // runs: vector
		before := a ^ o ^ x ^ product
		a &^= 1 << (e % 1024)
		o |= 1 << (e / 8 % 1024)
		x ^= e
		product *= e | 1
		ys[p] = before + a + o + x + product
	}
	return all(ys, a, o, x, product)
}

func scanOfBooleans(n int) any {
	xs, states := below[int32](n, 200), make([]int32, n)
	quoted, seen, clean := false, false, true
	//par:scan xor(quoted), or(seen), and(clean)
	for p, x := range xs { // runs: vector
		state := int32(0)
		if quoted = quoted != (x < 50); quoted {
			state++
		}
		if seen {
			state += 2
		}
		if x == 7 {
			seen = true
		}
		if clean = clean && x != 9; clean {
			state += 4
		}
		states[p] = state
	}
	return all(states, quoted, seen, clean)
}

func scanOfExtremes(n int) any {
	xs, ys := floats[float64](n), make([][4]float64, n)
	for p := range xs {
		if xs[p] = -math.Abs(xs[p]); p > n/4 && p%7 == 0 {
			xs[p] = []float64{0, negativeZero}[p/7%2]
		}
	}
	if n > 3 {
		xs[n/2], xs[n-2] = nan, math.Inf(1)
	}
	a, b, c, d := math.Inf(-1), math.Inf(-1), math.Inf(-1), math.Inf(-1)
	//par:scan max(a, b, c, d)
	for p, x := range xs { // runs: cpu
		a = max(a, x)
		b = math.Max(b, x)
		if x > c {
			c = x
		}
		if x >= d {
			d = x
		}
		ys[p] = [4]float64{a, b, c, d}
	}
	return all(ys, a, b, c, d)
}

func scanOfTies(n int) any {
	xs, firsts, lasts := drawn[float32](n, 0, float32(negativeZero), 1, 2, 3, float32(nan)), make([]float32, n), make([]float32, n)
	first, last := float32(5), float32(0)
	//par:scan min(first, last)
	for p, x := range xs { // runs: vector
		if x < first {
			first = x
		}
		firsts[p], lasts[p] = first, last
		if x <= last {
			last = x
		}
	}
	return all(firsts, lasts, first, last)
}

func scanWithPosition(n int) any {
	xs, where := below[int](n, 500), make([]int, n)
	best, at := -1, -1
	//par:scan maxloc(best, at)
	for p, x := range xs { // runs: cpu
		if x >= best {
			best, at = x, p
		}
		where[p] = at
	}
	return all(where, best, at)
}

func recordHighs(n int) any {
	xs, gains, high := ints[int32](n), make([]int32, n), int32(0)
	//par:scan max(high)
	for p, x := range xs { // runs: vector
		if x > high {
			gains[p] = x - high
			high = x
		} else {
			gains[p] = -1
		}
	}
	return all(gains, high)
}

func scanOfField(n int) any {
	xs, ys := ints[int](n), make([]int, n)
	account := &struct{ owner, balance int }{1, 100}
	//par:scan sum(account.balance)
	for p, x := range xs { // runs: vector
		account.balance += x * account.owner
		ys[p] = account.balance
	}
	return all(ys, *account)
}

func prefixSums[T ~int16 | ~int64 | ~float32](xs []T) (s T) {
	//par:scan sum(s)
	for p := range xs { // runs: vector
		xs[p], s = s, s+xs[p]
	}
	return s
}

func genericScans(n int) any {
	xs, ys, zs := ints[int16](n), ints[int64](n), make([]float32, n)
	for p := range zs {
		zs[p] = float32(p%5 - 2)
	}
	return all(prefixSums(xs), prefixSums(ys), prefixSums(zs), xs, ys, zs)
}

func scansBesideReductions(n int) any {
	xs, bins := below[int](n, 9), make([]int, 4)
	level, peak, area := 0, 0, 0.0
	//par:scan sum(level)
	//par:reduction max(peak), sum(area)
	for _, x := range xs { // runs: cpu
		level += x - 4
		peak = max(peak, level)
		area += float64(level)
	}
	//par:scan sum(level)
	//par:reduction sum(bins)
	for _, x := range xs { // runs: cpu
		level += x
		bins[level&3]++
	}
	return all(level, peak, area, bins)
}

func severalUpdates(n int) any {
	xs, ys, s := ints[int32](n), make([]int32, 2*n), int32(0)
	at := 0
	//par:scan sum(s)
	for _, x := range xs { // runs: cpu
		s++
		ys[at] = s
		at += 2
		if x&1 == 0 {
			s -= x + int32(at)
		}
		ys[at-1] = s
	}
	return all(ys, s, at)
}

func floatScanIsExactOnIntegers(n int) any {
	xs, before, after := below[int32](n, 100), make([]float64, n), make([]float32, n)
	s, sign, squares := 0.5, float32(1), 0.0
	//par:scan sum(s), product(sign)
	//par:reduction sum(squares)
	for p := range xs { // runs: vector
		x := xs[p]
		if x > 20 {
			s += float64(x)
		}
		sign *= float32(x&2 - 1)
		before[p], after[p] = s, sign
		squares += s
	}
	return all(before, after, s, sign, squares)
}

// A running sum of terms that are not negative never falls, and each exclusive value is the inclusive one before it.
func floatScanKeepsItsOrder(n int) any {
	xs, before, after, plain := floats[float32](n), make([]float32, n), make([]float32, n), make([]float32, n)
	var s, t float32
	//par:scan sum(s)
	for p, x := range xs { // runs: vector
		before[p] = s
		s += x * x
		after[p] = s
	}
	//par:scan sum(t)
	//par:parallel if(false)
	for p, x := range xs { // runs: cpu
		t += x * x
		plain[p] = t
		_ = make([]int, 0)
	}
	agrees := s == t
	for p := range xs {
		agrees = agrees && before[p] <= after[p] && after[p] == plain[p] && (p == 0 || before[p] == after[p-1])
	}
	return agrees
}

// documentedScan returns the inclusive sums of more than 256 light terms, as docs/promises.md describes them.
func documentedScan(terms []float64) (sums []float64) {
	base := 0.0
	for block := range slices.Chunk(terms, 8192) {
		total := negativeZero
		for group := range slices.Chunk(block, 4) {
			var g [4]float64
			copy(g[:], group)
			prefixes := []float64{g[0], g[0] + g[1], (g[0] + g[1]) + g[2], (g[0] + g[1]) + (g[2] + g[3])}
			for _, prefix := range prefixes[:len(group)] {
				sums = append(sums, base+(total+prefix))
			}
			total += prefixes[3]
		}
		base += total
	}
	return sums
}

func floatScanHasTheDocumentedOrder(n int) any {
	xs, ys, want, s := floats[float64](n), make([]float64, n), make([]float64, n), 0.0
	//par:scan sum(s)
	for p, x := range xs { // runs: vector
		s += x
		ys[p] = s
	}
	s = 0
	for p, x := range xs {
		s += x
		want[p] = s
	}
	if translated && n > 256 {
		want = documentedScan(xs)
	}
	return slices.Equal(ys, want)
}

func scanOfRowsInPlace(n int) any {
	width := 3 + n%2
	grid, s := ints[int](n*width), 0
	//par:scan sum(s)
	for p := range n { // runs: cpu
		for q := range width {
			s += grid[p*width+q]
			grid[p*width+q] = s
		}
	}
	return all(grid, s)
}

func scanWithCostlyTerms(n int) any {
	xs, ys, s := below[int](n, 30), make([]float64, n), 0.0
	//par:scan sum(s)
	for p, x := range xs { // runs: cpu
		s += float64(len(strconv.Itoa(x * x)))
		ys[p] = s
	}
	return all(ys, s)
}

func floatScanBackwards(n int) any {
	xs, ys, s := below[int32](n, 16), make([]float32, n), float32(0)
	//par:scan sum(s)
	for p := n - 1; p >= 0; p-- { // runs: vector
		ys[p], s = s, s+float32(xs[p])
	}
	return all(ys, s)
}

func termsFromInnerLoops(n int) any {
	const width = 5
	xs, ys, starts, s := ints[int](n*width), make([]int, n*width), make([]int, n), 0
	//par:scan sum(s)
	for p := range n { // runs: cpu
		starts[p] = s
		row, unused := xs[p*width:][:width], 0
		for q, x := range row {
			s += x
			unused += q
			ys[p*width+q] = s + unused
		}
	}
	return all(ys, starts, s)
}

func termsFromOwnMemory(n int) any {
	xs, ys, s := below[int](n, 50), make([]int, n), 0
	double := func(v *int) { *v *= 2 }
	//par:scan sum(s)
	for p, x := range xs { // runs: cpu
		var pair [2]int
		pair[1] = x
		other := &pair[0]
		*other = p
		double(other)
		s += pair[0] + pair[1]
		x = s
		ys[p] = x
	}
	return all(ys, s)
}

func termsWithJumps(n int) any {
	xs, ys, s := below[int](n, 12), make([]int, n), 0
	//par:scan sum(s)
outer:
	for p, x := range xs { // runs: cpu
		if x == 0 {
			continue
		}
		switch half := x / 2; {
		case x < 3:
			ys[p] = half
			fallthrough
		case x < 5:
			s += 100
		case x == 11:
			continue outer
		}
		for q := 0; ; q++ {
			if q > x {
				break
			}
			ys[p] += s
			s += q
		}
		if s%2 == 0 {
			continue
		}
		ys[p]++
	}
	return all(ys, s)
}

func termReadsOwnStore(n int) any {
	xs, s := ints[int](n), 0
	//par:scan sum(s)
	for p := range xs { // runs: seq; want `source order.*xs\[p\].*may have written`
		xs[p] ^= s
		s += xs[p]
	}
	return all(xs, s)
}

func scanOfElements(n int) any {
	keys, ranks, seen := below[int](n, 4), make([]int, n), make([]int, 4)
	//par:scan sum(seen)
	for p, key := range keys { // runs: seq; want `source order.*each of its elements`
		ranks[p] = seen[key]
		seen[key]++
	}
	return all(ranks, seen)
}

func scanPanics(n int) (result any) {
	divisors, ys, s := drawn(n, 1, 2, 3), make([]int, n), 0
	if n > 0 {
		divisors[n*2/3], divisors[n-1] = 0, 0
	}
	defer func() { result = all(recover() != nil, ys[:n*2/3], s) }()
	//par:scan sum(s)
	for p, d := range divisors { // runs: cpu?
		s++
		s += 6 / d
		ys[p] = s
	}
	return nil
}

// The first pass evaluates terms that the source skips, and here they would panic.
func scanSkipsTerms(n int) any {
	xs, ys, ok := make([]int, n/2+1), make([]bool, n), true
	xs[n/2] = 1
	//par:scan and(ok)
	for p := range ys { // runs: cpu
		ok = ok && xs[p] == 0
		ys[p] = ok
	}
	return all(ys, ok)
}

func scanLeaves(n int) any {
	xs, s, at := below[int](n, 10), 0, -1
	//par:scan sum(s)
	//par:parallel cancel
	for p, x := range xs { // runs: cpu
		if s += x; s > 3*n {
			at = p
			break
		}
	}
	return all(s, at)
}

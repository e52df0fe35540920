//go:build !gopar

package main

// Scanned counters that say where the iterations store.

func init() {
	register(
		compaction, compactionByAnyCounter, compactionInPlace, runsOfStores, runsThatTurnBack, joinedRows, rowPointers,
		twoPartitions, partitionsInOneSlice, counterWrapsAround, storeAheadOfCounter, wideElementsByNarrowCounter,
	)
}

func isWanted(x int) bool { return x%3 == 0 }

func compaction(n int) any {
	xs, out, count := ints[int](n), make([]int, n), 0
	//par:scan sum(count)
	for p := range xs { // runs: cpu
		if isWanted(xs[p]) {
			out[count] = xs[p]
			count++
		}
	}
	return all(out, count)
}

func compactionByAnyCounter(n int) any {
	xs, pairs, marks := ints[int](n), make([]int, 2*n), make([]int, 3*n+1)
	count, last := int32(0), uint32(0)
	//par:scan sum(count, last)
	for p, x := range xs { // runs: cpu
		for range x & 3 {
			last++
			marks[last] = p
		}
		if !isWanted(x) {
			continue
		}
		pairs[2*count], pairs[2*count+1] = p, x
		count++
	}
	return all(pairs, marks, count, last)
}

// The lanes that store nothing must not disturb the subscripts of the others, which are half as wide.
func wideElementsByNarrowCounter(n int) any {
	xs, out, count := ints[int64](n), make([]int64, n), int32(0)
	//par:scan sum(count)
	for _, x := range xs { // runs: cpu
		if x%3 == 0 {
			out[count] = x
			count++
		}
	}
	return all(out, count)
}

func compactionInPlace(n int) any {
	filter := func(out, xs []int) (count int) {
		//par:scan sum(count)
		for _, x := range xs { // runs: cpu seq
			if isWanted(x) {
				out[count] = x
				count++
			}
		}
		return count
	}
	xs, out := ints[int](n), make([]int, n)
	return all(filter(out, xs), filter(xs, xs), xs, out)
}

func expand(out, lengths []int) (offset int) {
	offset = 8
	//par:scan sum(offset)
	for p := range lengths { // runs: cpu
		for q := 0; q < lengths[p]; q++ {
			out[offset+q] = p
		}
		offset += lengths[p]
	}
	return offset
}

func runsOfStores(n int) any {
	out := make([]int, 4*n+8)
	return all(expand(out, below[int](n, 5)), out)
}

func runsThatTurnBack(n int) any {
	out, lengths := make([]int, 4*n+8), below[int](n, 5)
	for p := n / 2; p < n; p += 2 {
		lengths[p] = -lengths[p-min(p, 1)] / 2
	}
	if n > 100 {
		lengths[n*3/4] = -n / 2
	}
	return all(expand(out, lengths), out)
}

func joinedRows(n int) any {
	rows, text := make([][]byte, n), []byte("abcdef")
	for p, length := range below[int](n, 7) {
		rows[p] = text[:length]
	}
	out, offset := make([]byte, 6*n), 0
	//par:scan sum(offset)
	for _, row := range rows { // runs: cpu
		copy(out[offset:], row)
		offset += len(row)
	}
	return all(out, offset)
}

func rowPointers(n int) any {
	counts, starts, total := below[int32](n, 9), make([]int32, n+1), int32(0)
	//par:scan sum(total)
	for p, count := range counts { // runs: vector
		total += count
		starts[p+1] = total
	}
	return starts
}

func twoPartitions(n int) any {
	xs, yes, no := ints[int](n), make([]int, n), make([]int, n)
	left, right := 0, 0
	//par:scan sum(left, right)
	for _, x := range xs { // runs: cpu
		if isWanted(x) {
			yes[left] = x
			left++
		} else {
			no[right] = x
			right++
		}
	}
	return all(yes, no, left, right)
}

func partitionsInOneSlice(n int) any {
	xs, wanted := ints[int](n), 0
	for _, x := range xs {
		if isWanted(x) {
			wanted++
		}
	}
	stable := func(right int) []int {
		out, left := make([]int, n), 0
		//par:scan sum(left, right)
		for _, x := range xs { // runs: cpu
			if isWanted(x) {
				out[left] = x
				left++
			} else {
				out[right] = x
				right++
			}
		}
		return out
	}
	ends, left, right := make([]int, n), 0, n-1
	//par:scan sum(left, right)
	for _, x := range xs { // runs: cpu
		if isWanted(x) {
			ends[left] = x
			left++
		} else {
			ends[right] = x
			right--
		}
	}
	return all(stable(wanted), stable(wanted/2), ends)
}

func counterWrapsAround(n int) any {
	xs, ring, at := ints[int](n), make([]int, 256), uint8(0)
	//par:scan sum(at)
	for _, x := range xs { // runs: cpu
		if isWanted(x) {
			ring[at] = x
			at++
		}
	}
	return all(ring, at)
}

func storeAheadOfCounter(n int) any {
	xs, out, count := ints[int](n), make([]int, n), 0
	//par:scan sum(count)
	for _, x := range xs { // runs: seq; want `source order.*out\[count\]`
		out[count] = x
		if isWanted(x) {
			count++
		}
	}
	return all(out, count)
}

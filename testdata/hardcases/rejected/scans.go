//go:build !gopar

package rejected

// Loops under //par:scan that are no scans.

func termFromRunningValue(xs, ys []int) (s int) {
	//par:scan sum(s)
	for p, x := range xs {
		step := x * s // want `term.*running value of s`
		s += step
		ys[p] = s
	}
	return s
}

func updateUnderRunningValue(xs, ys []int) (n int) {
	//par:scan sum(n)
	for _, x := range xs {
		if n >= len(ys) { // want `term.*running value of n`
			continue
		}
		ys[n] = x
		n++
	}
	return n
}

func scanOfAScan(xs, ys []int) (high, records int) {
	//par:scan max(high), sum(records)
	for p, x := range xs {
		if x > high { // want `term.*running value of high`
			high = x
			records++
		}
		ys[p] = records
	}
	return high, records
}

func scanThatRestarts(xs, ys []int) (s int) {
	//par:scan sum(s)
	for p, x := range xs {
		if s += x; x == 0 {
			s = 0 // want `no sum scan of s`
		}
		ys[p] = s
	}
	return s
}

func scanOfAnotherOperator(xs, ys []int) (s int) {
	//par:scan sum(s)
	for p, x := range xs {
		s *= x // want `sum scan.*product`
		ys[p] = s
	}
	return s
}

func scanWithAConflict(xs []int) (s int) {
	//par:scan sum(s)
	for p := 1; p < len(xs); p++ {
		s += xs[p-1]
		xs[p] = s // want `conflict.*xs\[p-1\]`
	}
	return s
}

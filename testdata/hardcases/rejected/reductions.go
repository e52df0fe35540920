//go:build !gopar

package rejected

func subtractsTheVariable(xs []int) (total int) {
	//par:reduction sum(total)
	for _, e := range xs {
		total = e - total // want `\btotal\b`
	}
	return total
}

func dividesAnInteger(xs []int, total int) int {
	//par:reduction product(total)
	for _, e := range xs {
		total /= e // want `\btotal\b`
	}
	return total
}

func scalesTheVariable(xs []int) (total int) {
	//par:reduction sum(total)
	for _, e := range xs {
		total = 2*total + e // want `\btotal\b`
	}
	return total
}

func addsTheVariableTwice(xs []int) (total int) {
	//par:reduction sum(total)
	for _, e := range xs {
		total += total + e // want `\btotal\b`
	}
	return total
}

func twoOperators(xs []int) (total int) {
	//par:reduction sum(total)
	for _, e := range xs {
		total += e
		total *= 3 // want `\btotal\b`
	}
	return total
}

func otherOperator(xs []int) (total int) {
	//par:reduction max(total)
	for _, e := range xs {
		total += e // want `\btotal\b`
	}
	return total
}

func minUnderMax(xs []float64) (high float64) {
	//par:reduction max(high)
	for _, e := range xs {
		high = min(high, e) // want `\bhigh\b`
	}
	return high
}

func overwritesTheVariable(xs []int) (total int) {
	//par:reduction sum(total)
	for _, e := range xs {
		total += e
		if e == 0 {
			total = 0 // want `\btotal\b`
		}
	}
	return total
}

func storesTheRunningValue(xs, ys []int) (total int) {
	//par:reduction sum(total)
	for p, e := range xs {
		total += e
		ys[p] = total // want `\btotal\b.*scan`
	}
	return total
}

func testsTheRunningValue(xs []int) (total int) {
	//par:reduction sum(total)
	for p, e := range xs {
		total += e
		if total > 100 { // want `\btotal\b`
			xs[p] = 0
		}
	}
	return total
}

func readsABin(keys, bins []int) {
	//par:reduction sum(bins)
	for p, key := range keys {
		bins[key]++
		keys[p] = bins[0] // want `\bbins\b`
	}
}

func undeclaredSum(xs []float64) (total float64) {
	//par:parallel
	for _, e := range xs {
		total += e // want `\btotal\b.*reduction`
	}
	return total
}

func undeclaredMinimum(xs []float64, low float64) float64 {
	//par:parallel
	for _, e := range xs {
		if e < low {
			low = e // want `\blow\b.*reduction`
		}
	}
	return low
}

func undeclaredElement(xs []float64) []float64 {
	ys := make([]float64, 4)
	//par:parallel
	for _, e := range xs {
		ys[3] += e // want `ys\[3\].*reduction`
	}
	return ys
}

var grandTotal float64

func undeclaredGlobal(xs []float64) {
	//par:parallel
	for _, e := range xs {
		grandTotal += e // want `grandTotal.*reduction`
	}
}

type stats struct{ total float64 }

func (s *stats) undeclaredField(xs []float64) {
	//par:parallel
	for _, e := range xs {
		s.total += e // want `s\.total.*reduction`
	}
}

func onlyOneDeclared(xs []float64) (total, squares float64) {
	//par:reduction sum(total)
	for _, e := range xs {
		total += e
		squares += e * e // want `squares.*reduction`
	}
	return total, squares
}

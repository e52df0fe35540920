//go:build !gopar

package rejected

func readsBehind(u []float64) {
	//par:parallel
	for p := 2; p < len(u); p++ {
		u[p] = u[p-2] // want `u\[p\]` `u\[p-2\]`
	}
}

func readsAhead(u []float64) {
	//par:parallel
	for p := 0; p < len(u)-5; p++ {
		u[p] = u[p+5] // want `u\[p\]` `u\[p\+5\]`
	}
}

func readsOnAnotherLine(u, w []float64) {
	//par:parallel
	for p := len(u) - 1; p > 0; p-- {
		w[p] = u[p-1]
		u[p] = 0 // want `u\[p\]` `u\[p-1\]`
	}
}

func differentStrides(u []float64, n int) {
	//par:parallel
	for p := range n {
		u[3*p] = u[p] // want `u\[3 ?\* ?p\]` `u\[p\]`
	}
}

func storesMeet(u []float64, n int) {
	//par:parallel
	for p := range n {
		u[p], u[p+1] = 1, 2 // want `u\[p\]` `u\[p\+1\]`
	}
}

func independentOverridesNoProof(u []float64) {
	//par:parallel independent
	for p := 1; p < len(u); p++ {
		u[p] += u[p-1] // want `u\[p\]` `u\[p-1\]`
	}
}

func slantedDistance(m [][]float64, rows, cols int) {
	//par:parallel
	for p := 2; p < rows; p++ {
		for q := 0; q < cols-3; q++ {
			m[p][q] = m[p-2][q+3] // want `m\[p\]\[q\]` `m\[p-2\]\[q\+3\]` `across`
		}
	}
}

func previousRowOfFlatGrid(m []float64, rows, cols int) {
	//par:parallel
	for p := 1; p < rows; p++ {
		for q := range cols {
			m[p*cols+q] += m[(p-1)*cols+q] // want `m\[p\*cols\+q\]` `m\[\(p-1\)\*cols\+q\]`
		}
	}
}

func collapsesACarriedLoop(m *[8][8]float64) {
	//par:parallel collapse(2)
	for p := range 8 {
		for q := 2; q < 8; q++ {
			m[p][q] += m[p][q-2] // want `m\[p\]\[q\]` `m\[p\]\[q-2\]`
		}
	}
}

func throughRunningOffset(pix []uint8, n int) {
	//par:parallel
	for x, at := 0, 4; x < n; x, at = x+1, at+4 {
		pix[at] = pix[at-4] // want `pix\[at\]` `pix\[at-4\]`
	}
}

func throughElementPointer(nodes []node) {
	//par:parallel
	for i := 1; i < len(nodes); i++ {
		own := &nodes[i]
		own.value += nodes[i-1].value // want `own\.value` `nodes\[i-1\]`
	}
}

func offsetUnderCondition(kept, xs []int) (count int) {
	//par:parallel
	for p, e := range xs {
		kept[p] = count
		if e > 0 {
			count++ // want `\bcount\b.*scan`
		}
	}
	return count
}

func appends(xs []int) (list []int) {
	//par:parallel
	for _, e := range xs {
		list = append(list, e) // want `\blist\b`
	}
	return list
}

func writesMap(xs []int, dict map[int]int) {
	//par:parallel
	for p, e := range xs {
		dict[p] = e // want `\bdict\b`
	}
}

func deletesFromMap(xs []int, dict map[int]int) {
	//par:parallel
	for _, e := range xs {
		delete(dict, e) // want `\bdict\b`
	}
}

func assignedOnSomePaths(xs []int) (latest int) {
	//par:parallel
	for _, e := range xs {
		if e > 0 {
			latest = e // want `\blatest\b`
		}
	}
	return latest
}

func carriesPreviousValue(xs, ys []int) {
	previous := 0
	//par:parallel
	for p, e := range xs {
		ys[p] = e - previous
		previous = e // want `\bprevious\b`
	}
}

func sharedWorkSlice(m [][]float64, cols int) {
	work := make([]float64, cols)
	//par:parallel
	for p := range m {
		for q := range cols {
			work[q] = m[p][q] // want `\bwork\b.*private`
		}
		for q := range cols {
			m[p][q] = work[cols-1-q]
		}
	}
}

func sharedWorkArray(u []float64) {
	var work [2]float64
	//par:parallel
	for p := range u {
		for q := range work {
			work[q] = u[p] * float64(q) // want `\bwork\b.*private`
		}
		u[p] = work[0] + work[1]
	}
}

func privateCarriesAValue(xs []int) {
	carry := 0
	//par:parallel private(carry)
	for p := range xs {
		xs[p], carry = carry, xs[p] // want `\bcarry\b`
	}
}

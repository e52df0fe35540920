//go:build !gopar

package rejected

func wavefrontNotAskedFor(m [][]int, cols int) {
	//par:parallel
	for p := 2; p < len(m); p++ {
		for q := range cols - 3 {
			m[p][q] = m[p-2][q+3] // want `m\[p-2\]\[q\+3\]` `add "across"`
		}
	}
}

func noWavefrontToSuggest(m [][]int, cols int) {
	//par:parallel
	for p := 1; p < len(m); p++ {
		for q := range cols {
			m[p][q] = m[p-1][2*q] // want `\); write to a second array$`
		}
	}
}

func noWavefrontInOneLoop(u []int) {
	//par:parallel
	for p := 1; p < len(u); p++ {
		u[p] += u[p-1] // want `\); write to a second slice, or use //par:scan for a running total$`
	}
}

func acrossRecurrence(u []int) {
	//par:parallel across
	for p := 1; p < len(u); p++ {
		u[p] += u[p-1] // want `u\[p-1\]` `no loop stands directly inside` `scan`
	}
}

func acrossGrowingDistance(m [][]int, cols int) {
	//par:parallel across
	for p := 1; p < len(m); p++ {
		for q := range cols {
			m[p][q] = m[p-1][2*q] // want `m\[p-1\]\[2\*q\]` `constant distance`
		}
	}
}

func acrossEndToStart(m [][]int, ends []int, cols int) {
	//par:parallel across
	for p := 1; p < len(m); p++ {
		left := ends[p-1]
		for q := range cols {
			left += m[p-1][q]
			m[p][q] = left
		}
		ends[p] = left // want `ends\[p-1\]` `constant distance`
	}
}

func acrossUncounted(m [][]int) {
	//par:parallel across
	for p := 1; p < len(m); p++ {
		m[p][0] = m[p-1][0] // want `cannot be counted`
		for q := 1; q < 100; q *= 2 {
			m[p][q] = 0
		}
	}
}

func acrossCarriedScalar(m [][]int, cols int) {
	last := 0
	//par:parallel across
	for p := 1; p < len(m); p++ {
		for q := range cols {
			m[p][q] = m[p-1][q] + last
			last = m[p][q] // want `last`
		}
	}
}

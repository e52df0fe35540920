//go:build !gopar

package main

// bump changes every element, so that an old value is always a wrong one.
//
//par:region
func bump(x []int) {
	//par:parallel
	for i := range x { // device
		x[i] = 3*x[i]%1009 + 1
	}
}

//par:region
func sum(x []int) (s int) {
	//par:reduction sum(s)
	for i := range x { // device
		s += x[i]
	}
	return s
}

//par:region
func add(dst, src []int) {
	//par:parallel
	for i := range dst { // device
		dst[i] += src[i]
	}
}

//par:region
func bumpRows(g [][]int) {
	//par:parallel
	for i := range g { // device
		for j := range g[i] {
			g[i][j] = 3*g[i][j]%1009 + i + 1
		}
	}
}

func bumped(x []int) int {
	bump(x)
	return 1
}

func bumpedTwice(x []int) (int, error) { return bumped(x) + bumped(x), nil }

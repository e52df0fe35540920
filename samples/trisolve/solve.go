//go:build !gopar

package main

// solve returns the x of L·x = ones, in the original numbering. It computes that reps times.
func (s *schedule) solve(reps int) []float64 {
	y, x := make([]float64, len(s.position)), make([]float64, len(s.position))
	for range reps {
		substitute(y, s.levelStart, s.start, s.col, s.val, s.diagonal)
		//par:region
		//par:parallel
		for i, p := range s.position {
			x[i] = y[p]
		}
	}
	return x
}

// substitute solves the renumbered system, level by level.
func substitute(y []float64, levelStart []int32, start, col []int32, val, diagonal []float64) {
	//par:region
	for level := range len(levelStart) - 1 {
		first, end := int(levelStart[level]), int(levelStart[level+1])
		// A row reads only rows of earlier levels.
		//par:parallel independent
		for p := first; p < end; p++ {
			rest := 1.0
			for k := start[p]; k < start[p+1]; k++ {
				rest -= val[k] * y[col[k]]
			}
			y[p] = rest / diagonal[p]
		}
	}
}

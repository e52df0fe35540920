package main

import (
	"cmp"
	"slices"

	"github.com/gopar/gopar/samples/sparse"
)

// A triangle is a lower triangular matrix. Row i has diagonal[i], and before it
// val[k] in column col[k], for k from start[i] to before start[i+1].
type triangle struct {
	start, col    []int32
	val, diagonal []float64
}

// lowerTriangle keeps explicit zeros, which count as dependences.
func lowerTriangle(a *sparse.CSR) triangle {
	t := triangle{start: make([]int32, a.Rows+1), diagonal: make([]float64, a.Rows)}
	for i := range a.Rows {
		col, val := a.Row(i)
		before, _ := slices.BinarySearch(col, int32(i))
		t.col, t.val = append(t.col, col[:before]...), append(t.val, val[:before]...)
		t.start[i+1] = int32(len(t.col))
		t.diagonal[i] = cmp.Or(a.At(i, i), 1)
	}
	return t
}

// levels returns the level of each row, and how many levels there are. This is
// the one step that is sequential: it follows the dependences themselves.
func (t triangle) levels() (level []int32, count int) {
	level = make([]int32, len(t.diagonal))
	for i := range level {
		var own int32
		for _, j := range t.col[t.start[i]:t.start[i+1]] {
			own = max(own, level[j]+1)
		}
		level[i] = own
		count = max(count, int(own)+1)
	}
	return level, count
}

package tiling

import "github.com/gopar/gopar/runtime/tile"

// A symmetric matrix is computed for one triangle, and stored to both:
//
//	for j := i; j < n; j++ { ..; d[i][j], d[j][i] = s, s }
//
// The rectangles around the two views are the same memory, but the points keep to one side of the diagonal.

// mirrors reports whether w is the transpose of v, and no point's element of one is another point's of the other.
// A point's two elements may be the same if one of the views is an Echo.
func (j *Job) mirrors(v, w *view) bool {
	shift, ok := v.diagonal(w)
	if !ok || !j.keepsToOneSide(shift, v.Echo || w.Echo) {
		return false
	}
	// Together the views are v on a square.
	rows, columns := j.whole[row], j.whole[column]
	rows = span{min(rows.lo, columns.lo-shift), max(rows.hi, columns.hi-shift)}
	square, both := box{rows, {rows.lo + shift, rows.hi + shift}, j.whole[depth]}, view{View: v.View}
	ok = both.measure(&square) && j.isOneToOne(&both)
	j.runs = j.runs[:0]
	return ok
}

// diagonal returns the shift for which w at the point (r, c) is v at (c-shift, r+shift), if there is one.
func (v *view) diagonal(w *view) (shift int, ok bool) {
	slope := v.Inner[1+column] - v.Inner[1+row]
	if slope == 0 || v.Layout != w.Layout || v.Base != w.Base || v.Size != w.Size {
		return 0, false
	}
	shift = (w.Inner[0] - v.Inner[0]) / slope
	transposed := func(a tile.Affine) tile.Affine {
		return tile.Affine{a[0] + (a[1+column]-a[1+row])*shift, a[1+column], a[1+row], 0}
	}
	return shift, w.Inner == transposed(v.Inner) && w.Outer == transposed(v.Outer)
}

// keepsToOneSide reports whether all points are above the diagonal where the column is the row plus shift, or all below it.
func (j *Job) keepsToOneSide(shift int, mayTouch bool) bool {
	gap := 1
	if mayTouch {
		gap = 0
	}
	distances := func(bound tile.Affine) (least, greatest int) {
		bound[0], bound[1+row] = bound[0]-shift, bound[1+row]-1
		return j.whole.extremes(&bound)
	}
	for _, lo := range j.columns.Lo {
		if least, _ := distances(lo); least >= gap {
			return true
		}
	}
	for _, hi := range j.columns.Hi {
		if _, greatest := distances(hi); greatest-1 <= -gap {
			return true
		}
	}
	return false
}

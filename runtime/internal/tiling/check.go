package tiling

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"unsafe"

	"github.com/gopar/gopar/runtime/tile"
)

// view is a tile.View that has been found to be in bounds. Its layout is no longer Arrays.
type view struct {
	tile.View
	// The view's memory is within so many runs of addresses, and those within hull. For Rows they are the
	// elements first of every step-th row from firstRow. Otherwise they are the addresses first, and again every step bytes.
	first, hull          span
	runs, step, firstRow int
	// distinct is set if, provided that its runs are apart, each point has an element of its own.
	distinct bool
}

// Check reports whether all views are in bounds, and each element that is stored to belongs to one point and one view.
func (j *Job) Check() bool {
	for i := range j.views {
		if !j.views[i].measure(&j.whole) {
			return false
		}
	}
	for _, b := range j.buffers {
		if b.Store > 0 && !j.standsAlone(&j.views[b.Store-1]) {
			return false
		}
	}
	return true
}

func (v *view) measure(b *box) bool {
	if v.Layout == tile.Counter {
		return true
	}
	if !b.modest(&v.Inner) || !b.modest(&v.Outer) {
		return false
	}
	lo, hi := b.extremes(&v.Inner)
	top, bottom := b.extremes(&v.Outer)
	switch {
	case lo < 0 || top < 0 || v.Layout != tile.Flat && bottom >= v.Base.Len:
		return false
	case v.Layout == tile.Rows:
		return v.measureRows(b, span{top, bottom + 1}, span{lo, hi + 1})
	case v.Layout == tile.Arrays:
		if hi >= v.Width {
			return false
		}
		for i, outer := range v.Outer {
			v.Inner[i] += outer * v.Width
		}
		v.Layout, v.Outer, v.Base.Len = tile.Flat, tile.Affine{}, v.Base.Len*v.Width
		lo, hi = b.extremes(&v.Inner)
	}
	v.hull = v.bytes(v.Base.Data, span{lo, hi + 1})
	v.first, v.runs, v.step = v.hull, 1, 0
	for axis := range b {
		if stride := abs(v.Inner[1+axis]) * v.Size; b[axis].len() > 1 && stride > v.step {
			v.runs, v.step = b[axis].len(), stride
		}
	}
	v.first.hi -= (v.runs - 1) * v.step
	v.distinct = moves(b, &v.Inner, row) && moves(b, &v.Inner, column)
	return hi < v.Base.Len
}

func (v *view) measureRows(b *box, rows, elements span) bool {
	v.first, v.runs, v.step = elements, rows.len(), 1
	for axis := range b {
		if stride := abs(v.Outer[1+axis]); stride > 0 && stride*(b[axis].len()-1) == rows.len()-1 {
			v.runs, v.step = b[axis].len(), stride
		}
	}
	v.firstRow, v.hull = rows.lo, span{math.MaxInt, 0}
	for i := range v.runs {
		r := v.row(rows.lo + i*v.step)
		if elements.hi > len(r) || v.Width != 0 && len(r) != v.Width {
			return false
		}
		run := v.run(i)
		v.hull = span{min(v.hull.lo, run.lo), max(v.hull.hi, run.hi)}
	}
	onlyOuter := func(axis, other int) bool {
		return moves(b, &v.Outer, axis) && v.Outer[1+other] == 0 && moves(b, &v.Inner, other)
	}
	v.distinct = onlyOuter(row, column) || onlyOuter(column, row)
	return true
}

// moves reports whether a tells apart the values of a counter.
func moves(b *box, a *tile.Affine, axis int) bool { return a[1+axis] != 0 || b[axis].len() == 1 }

func abs(n int) int { return max(n, -n) }

// row returns a row's header. Its length counts elements, whatever their type.
func (v *view) row(i int) []byte {
	return *(*[]byte)(unsafe.Add(v.Base.Data, i*int(unsafe.Sizeof([]byte{}))))
}

func (v *view) bytes(data unsafe.Pointer, elements span) span {
	return span{int(uintptr(data)) + elements.lo*v.Size, int(uintptr(data)) + elements.hi*v.Size}
}

// run returns the addresses of one of the runs.
func (v *view) run(i int) span {
	if v.Layout == tile.Rows {
		return v.bytes(unsafe.Pointer(unsafe.SliceData(v.row(v.firstRow+i*v.step))), v.first)
	}
	return span{v.first.lo + i*v.step, v.first.hi + i*v.step}
}

func (j *Job) standsAlone(stored *view) bool {
	if !j.isOneToOne(stored) {
		return false
	}
	for i := range j.views {
		other := &j.views[i]
		copied := slices.ContainsFunc(j.buffers, func(b tile.Buffer) bool { return b.Load == i+1 || b.Store == i+1 })
		if !copied || other == stored || other.Layout == tile.Counter || other.hull.within(stored.hull).empty() ||
			other.Early && other.isSame(stored) || other.interleaves(stored) || j.mirrors(stored, other) {
			continue
		}
		if len(j.runs) == 0 {
			j.sortRuns(stored)
		}
		for r := range other.runs {
			run := other.run(r)
			if at := sort.Search(len(j.runs), func(i int) bool { return j.runs[i].hi > run.lo }); at < len(j.runs) && j.runs[at].lo < run.hi {
				return false
			}
		}
	}
	return true
}

// isOneToOne reports whether each point has an element of v to itself. It may list the runs.
func (j *Job) isOneToOne(v *view) bool {
	j.runs = j.runs[:0]
	if v.Layout == tile.Rows {
		return v.distinct && j.sortRuns(v)
	}
	return v.distinct && (v.runs == 1 || v.first.len() <= v.step)
}

// sortRuns lists the runs of v, and reports whether they are apart.
func (j *Job) sortRuns(v *view) bool {
	for i := range v.runs {
		j.runs = append(j.runs, v.run(i))
	}
	slices.SortFunc(j.runs, func(s, t span) int { return cmp.Compare(s.lo, t.lo) })
	for i := 1; i < len(j.runs); i++ {
		if j.runs[i].lo < j.runs[i-1].hi {
			return false
		}
	}
	return true
}

func (v *view) isSame(other *view) bool {
	return v.Layout == other.Layout && v.Base.Data == other.Base.Data && v.Size == other.Size && v.Outer == other.Outer && v.Inner == other.Inner
}

// interleaves reports whether the elements of two flat views fall between each other's, as real and imaginary parts do.
func (v *view) interleaves(other *view) bool {
	if v.Layout != tile.Flat || other.Layout != tile.Flat {
		return false
	}
	period := 0
	for _, w := range [...]*view{v, other} {
		for _, stride := range w.Inner[1:] {
			for n := abs(stride) * w.Size; n != 0; {
				period, n = n, period%n
			}
		}
	}
	if period == 0 {
		return false
	}
	gap := ((other.hull.lo-v.hull.lo)%period + period) % period
	return gap >= v.Size && period-gap >= other.Size
}

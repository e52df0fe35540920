package tiling

import (
	"slices"
	"unsafe"

	"github.com/gopar/gopar/runtime/tile"
)

// In a triangular nest the points of a block do not all have the same depths. The kernel takes them all
// through every depth that any has, which cannot panic, and stops where some begin or end. A point that
// begins gets its value back from a copy, one that ends is copied, and at the end all get their copies.

// raggedState is the memory that this needs.
type raggedState struct {
	ofRows, ofColumns []span // the depths that the bounds on each allow
	cuts              []int
	copies            []byte
}

// updateRagged takes part, some blocks of a panel, through those of the band's depths that its points have.
func (w *worker) updateRagged(part box, panel int) {
	if some, all := part.bounds(&w.depths); some.within(part[depth]) == all.within(part[depth]) {
		if depths := all.within(part[depth]); !depths.empty() {
			w.updateBlocks(part[row], panel, depths)
		}
		return
	}
	if rows := part[row]; rows.len() > w.blockRows {
		for i := rows.lo; i < rows.hi; i += w.blockRows {
			part[row] = rows.piece(i, w.blockRows)
			w.updateRagged(part, panel)
		}
		return
	}
	s := &w.raggedState
	s.ofRows, s.ofColumns, s.cuts = w.depthsAlong(row, part, s.ofRows[:0]), w.depthsAlong(column, part, s.ofColumns[:0]), s.cuts[:0]
	some, _ := part.bounds(&w.depths)
	if some = some.within(part[depth]); some.empty() {
		return
	}
	for _, spans := range [...][]span{s.ofRows, s.ofColumns} {
		for i := range spans {
			if spans[i] = spans[i].within(some); !spans[i].empty() && (i == 0 || spans[i] != spans[i-1]) {
				s.cuts = append(s.cuts, spans[i].lo, spans[i].hi)
			}
		}
	}
	slices.Sort(s.cuts)
	s.cuts = slices.Compact(s.cuts)

	block := w.accumulators + w.offsetOf(part[row].lo, panel)
	points := w.blockRows * w.blockColumns
	size := len(w.buffers) * points * maxSize
	s.copies = slices.Grow(s.copies[:0], size)[:size]
	w.copyPoints(block, span{0, points}, true)
	for i := 1; i < len(s.cuts); i++ {
		if i > 1 {
			w.copyWhere(block, s.cuts[i-1], false)
		}
		w.updateBlocks(part[row], panel, span{s.cuts[i-1], s.cuts[i]})
		w.copyWhere(block, s.cuts[i], true)
	}
	w.copyPoints(block, span{0, points}, false)
}

// depthsAlong appends the depths that each row or column of part may have, by the bounds that do not depend on the other.
func (w *worker) depthsAlong(axis int, part box, spans []span) []span {
	for at := part[axis].lo; at < part[axis].hi; at++ {
		allowed := part[depth]
		for _, lo := range w.depths.Lo {
			if lo[1+row+column-axis] == 0 {
				allowed.lo = max(allowed.lo, lo[0]+lo[1+axis]*at)
			}
		}
		for _, hi := range w.depths.Hi {
			if hi[1+row+column-axis] == 0 {
				allowed.hi = min(allowed.hi, hi[0]+hi[1+axis]*at)
			}
		}
		spans = append(spans, allowed)
	}
	return spans
}

// copyWhere saves the points whose depths end at cut, or restores those whose depths begin there.
func (w *worker) copyWhere(block, cut int, ending bool) {
	s := &w.raggedState
	at := func(depths span) bool {
		return !depths.empty() && (ending && depths.hi == cut || !ending && depths.lo == cut)
	}
	for r, ofRow := range s.ofRows {
		if !at(ofRow) {
			continue
		}
		for c := 0; c < len(s.ofColumns); c++ {
			first := c
			for c < len(s.ofColumns) && at(ofRow.within(s.ofColumns[c])) {
				c++
			}
			w.copyPoints(block, span{r*w.blockColumns + first, r*w.blockColumns + c}, ending)
		}
	}
	for c, ofColumn := range s.ofColumns {
		for r := 0; at(ofColumn) && r < len(s.ofRows); r++ {
			if point := r*w.blockColumns + c; !at(s.ofRows[r]) && at(ofColumn.within(s.ofRows[r])) {
				w.copyPoints(block, span{point, point + 1}, ending)
			}
		}
	}
}

// copyPoints saves or restores the accumulators of some points of the block at the given offset.
func (w *worker) copyPoints(block int, points span, save bool) {
	if points.empty() {
		return
	}
	for i, b := range w.buffers {
		if b.Stage != tile.Update {
			continue
		}
		live := unsafe.Slice((*byte)(unsafe.Add(w.starts[i], (block+points.lo)*b.Size)), points.len()*b.Size)
		saved := w.copies[i*w.blockRows*w.blockColumns*maxSize+points.lo*b.Size:][:len(live)]
		if save {
			copy(saved, live)
		} else {
			copy(live, saved)
		}
	}
}

package plan

import (
	"math"
	"slices"

	"github.com/gopar/gopar/internal/footprint"
	"github.com/gopar/gopar/internal/sym"
)

// Segments gives the work of a whole loop whose iterations are uneven, but walk along
// stretches that follow each other, as the rows of a sparse matrix do:
//
//	for i := lo; i < hi; i++ {
//		for k := start[i]; k < start[i+1]; k++ {
//
// The inner counts add up to start[hi] - start[lo]. So two loads tell that the loop is short,
// which the runtime would need a clock for, at more than the cost of a few rows.
// Should start not rise, the sum is too low, which can cost only time.
type Segments struct {
	// Operations is the work of an iteration outside its inner loops.
	Operations int
	Inner      []Segment
}

// A Segment is an inner loop that does Operations for each value from From to before To.
// Both depend on the iteration. From is the previous iteration's To, or if Down is set the next one's.
type Segment struct {
	Operations int
	From, To   sym.Poly
	Down       bool
}

// ShortSegments is the work below which such a loop runs in place. It is about 4 µs.
const ShortSegments = 12_000

// segments returns nil unless every inner loop is a Segment, and the loop gives the same bits in place.
func (l *Loop) segments() *Segments {
	if !l.Uneven || l.Cost.Opaque || l.Order != Exact || l.Wavefront != nil || l.Scans != nil {
		return nil
	}
	// Most of what a row is charged for is subscripts, which hide behind its loads and its arithmetic.
	weigh := func(operations int) int { return int(math.Ceil(float64(operations) / vectorGain)) }
	s := &Segments{Operations: weigh(l.Cost.Operations)}
	for _, inner := range l.Cost.Inner {
		segment, ok := l.segment(inner.Trips)
		if !ok || inner.Opaque || len(inner.Inner) > 0 {
			return nil
		}
		segment.Operations = weigh(inner.Operations)
		s.Inner = append(s.Inner, segment)
	}
	return s
}

// segment recognises trips as the difference of two neighbours in a table, give or take a constant.
func (l *Loop) segment(trips sym.Poly) (s Segment, ok bool) {
	ends := trips.Atoms()
	isIteration := func(counter *sym.Atom) bool { return counter == l.Iteration }
	if len(ends) != 2 || ends[0].Kind != sym.Load || ends[1].Kind != sym.Load || !l.CanCompute(trips, isIteration) {
		return s, false
	}
	for _, pair := range [][2]*sym.Atom{{ends[0], ends[1]}, {ends[1], ends[0]}} {
		from, to := pair[0], pair[1]
		if _, isConst := trips.Sub(to.Poly()).Add(from.Poly()).Constant(); isConst {
			s = Segment{From: from.Poly(), To: to.Poly(), Down: l.isLoadedNext(to, from)}
			return s, s.Down || l.isLoadedNext(from, to)
		}
	}
	return s, false
}

// isLoadedNext reports whether next is what load stands for in the following iteration.
func (l *Loop) isLoadedNext(load, next *sym.Atom) bool {
	p, q := load.Ref.(footprint.Place), next.Ref.(footprint.Place)
	return p.Shape() == q.Shape() && slices.EqualFunc(p.Subscripts(), q.Subscripts(), func(now, then sym.Poly) bool {
		step, rest := now.DivideBy(l.Iteration)
		return step.Invariant() && rest.Invariant() && now.Add(step).Equal(then)
	})
}

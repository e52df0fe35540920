package depend

import (
	"fmt"
	"slices"

	"github.com/gopar/gopar/internal/footprint"
	"github.com/gopar/gopar/internal/nest"
	"github.com/gopar/gopar/internal/sym"
)

// Wavefront says how far the iterations of a nest can overlap although they depend on each other.
//
// The annotated loop's iterations are rows, and those of its inner loop columns, both numbered from 0. Each row runs in
// source order. It may run column c once the row d before it has run column c + d·Skew. For
//
//	a[i][j] = a[i-1][j+1] + a[i][j-1]
//
// the distance from the write to the first read is 1 row and -1 column, so the skew is 1.
type Wavefront struct {
	Dependences []Dependence
	Skew        int64
	// Margin serves the statements around the inner loop. Those before it need at most so many of the first columns of
	// earlier rows. At most so many of a row's last columns need the statements after it, in earlier rows.
	Margin int64
	// Counts bounds the number of columns in a row, or is nil.
	Counts *Interval
}

// Dependence is a pair of accesses that different rows may make to one place, Source in the earlier row.
// It is a flow dependence if only Source writes, an anti-dependence if only Sink does, and otherwise one of outputs.
type Dependence struct {
	Source, Sink *footprint.Access
	// Rows and Columns are the least distance between them. Columns is 0 unless both are in the inner loop.
	Rows, Columns int64
}

// TestWavefront is Test for a footprint that has an Across loop. Its result lists only what a wavefront cannot keep in order.
func TestWavefront(f *footprint.Footprint) (Result, *Wavefront) {
	t := &tester{Footprint: f, wave: &Wavefront{}}
	t.wave.Counts = t.interval(f.Across.Trips, false)
	return t.test(), t.wave
}

// ordersByWavefront reports whether a wavefront keeps two accesses in source order, and adapts it to them.
func (t *tester) ordersByWavefront(write, other *footprint.Access) bool {
	if write.Owner != "" || other.Owner != "" || t.steers(other) {
		return false
	}
	for _, byPitch := range []bool{false, true} {
		wave, b := *t.wave, t.newBoxer()
		wave.Dependences = slices.Clip(wave.Dependences)
		if t.newPair(write, other).follow(&wave, b, byPitch) && (write == other || t.newPair(other, write).follow(&wave, b, byPitch)) {
			*t.wave = wave
			t.addCheck(write, other, nil, nil, []Comparison{{Provided: b.provided}})
			return true
		}
	}
	return false
}

// steers reports whether what an access reads decides which memory the nest uses.
// The footprint takes such a value to be as it was before the loop, so no row may change it for another.
func (t *tester) steers(other *footprint.Access) bool {
	if other.Write {
		return false
	}
	if !nest.IsBasic(other.Place.Type()) && nest.HasPointers(other.Place.Type()) || other.Place.Invariant() && other.Pos() < t.Header.Body.Pos() {
		return true
	}
	var isLoaded func(*sym.Atom) bool
	uses := func(p sym.Poly) bool { return p.Mentions(isLoaded) }
	isLoaded = func(a *sym.Atom) bool {
		place, ok := a.Ref.(footprint.Place)
		return ok && place.Key() == other.Place.Key() || a.Kind == sym.Counter && slices.ContainsFunc(slices.Concat(a.Lo, a.Hi), uses)
	}
	steered := func(a *footprint.Access) bool {
		return slices.ContainsFunc(a.Place.Subscripts(), uses) ||
			other.Place.Invariant() && slices.ContainsFunc(a.Facts, func(f *footprint.Fact) bool { return uses(f.Value) })
	}
	return slices.ContainsFunc(t.Accesses, steered) || uses(t.Across.Trips) ||
		slices.ContainsFunc(t.Inductions, func(in footprint.Induction) bool { return uses(in.Step) })
}

// explainNoWavefront records why the accesses of p, which may meet, rule out a wavefront.
func (t *tester) explainNoWavefront(p *pair) {
	write, other := p.first, p.second
	if t.steers(other) {
		reason := fmt.Sprintf("one row of the wavefront writes as %s what tells another which memory to use, as %s", write, other)
		t.result.Unknowns = append(t.result.Unknowns, footprint.Unknown{Pos: other.Pos(), Reason: reason, Fix: "set that up before the loop"})
		return
	}
	if distance, proven := p.conflict(); proven && !write.Locked && !other.Locked {
		t.result.Conflicts = append(t.result.Conflicts, Conflict{write, other, distance})
		return
	}
	t.unknown(other, "a wavefront needs a constant distance between %s and %s, of at most %d columns a row", write, other, maxDistance)
	// The user may know that an indirect access meets no other.
	if !slices.ContainsFunc(slices.Concat(write.Place.Subscripts(), other.Place.Subscripts()), func(s sym.Poly) bool { return s.Mentions((*sym.Atom).IsData) }) {
		t.result.Unknowns[len(t.result.Unknowns)-1].Fix = "write to a second array"
	}
}

// follow makes the wavefront run p's second access after the first, where that is in an earlier row.
// It adds what it takes for granted to b.
func (p *pair) follow(wave *Wavefront, b *boxer, byPitch bool) bool {
	column, later := p.Across.Iteration, p.distance.Plus(-1)
	from, to := p.StageOf(p.first), p.StageOf(p.second)
	var source, sink, toEnd sym.Poly
	if from == footprint.Inside {
		source = p.in(false, column)
	}
	if to == footprint.Inside {
		sink, toEnd = p.in(true, column), p.in(true, p.Across.Trips.Sub(column))
	}
	if !b.unwrapAll(p.assumeNoWrap()) {
		return false
	}
	equations := p.differences
	if byPitch {
		equations = p.splitByPitches(b)
	}
	meeting := p.known.withZero(p.delinearize(equations)...).withNonNegative(later)
	if solve(meeting) == sym.Infeasible {
		return true
	}
	// Each case looks for the least n that keeps a value from being positive where the accesses meet.
	var n int64
	found := true
	switch {
	case from == footprint.Before || to == footprint.After:
	case from == footprint.Inside && to == footprint.Inside:
		n, found = leastTo(meeting, func(skew int64) sym.Poly { return source.Sub(sink).Sub(p.distance.Scale(skew)) })
		wave.Skew = max(wave.Skew, n)
	case from == footprint.Inside:
		n, found = leastTo(meeting, func(margin int64) sym.Poly { return source.Plus(1 - margin) })
		wave.Margin = max(wave.Margin, n)
	case to == footprint.Inside:
		n, found = leastTo(meeting, func(margin int64) sym.Poly { return toEnd.Plus(-margin) })
		wave.Margin = max(wave.Margin, n)
	default:
		found = false
	}
	if !found {
		return p.apartUnlessTiny(equations, b)
	}
	d := Dependence{Source: p.first, Sink: p.second, Rows: leastOf(meeting, p.distance)}
	if from == footprint.Inside && to == footprint.Inside {
		d.Columns = leastOf(meeting.withZero(p.distance.Plus(-d.Rows)), sink.Sub(source))
	}
	wave.Dependences = append(wave.Dependences, d)
	return true
}

// apartUnlessTiny looks for subscripts such as n-1 and 0, which meet only for one size, and takes the size to be larger.
func (p *pair) apartUnlessTiny(equations []sym.Poly, b *boxer) bool {
	for _, gap := range equations {
		if _, isConst := gap.Constant(); !isConst && p.CanCompute(gap, nil) {
			if gap[0].Coef < 0 {
				gap = gap.Scale(-1)
			}
			b.provided = append(b.provided, gap.Plus(-1))
			return true
		}
	}
	return false
}

// leastTo returns the least n up to maxDistance for which excess(n), which falls as n rises, is never positive.
func leastTo(c constraints, excess func(n int64) sym.Poly) (n int64, found bool) {
	suffices := func(n int64) bool { return solve(c.withNonNegative(excess(n).Plus(-1))) == sym.Infeasible }
	if !suffices(maxDistance) {
		return 0, false
	}
	for !suffices(n) {
		n++
	}
	return n, true
}

// leastOf returns the least value of p under c, within a range that holds every distance of interest.
func leastOf(c constraints, p sym.Poly) int64 {
	lo, hi := int64(-maxDistance*maxDistance), int64(maxDistance*maxDistance)
	for lo < hi {
		if middle := (lo + hi) >> 1; solve(c.withNonNegative(sym.Const(middle).Sub(p))) == sym.Infeasible {
			lo = middle + 1
		} else {
			hi = middle
		}
	}
	return lo
}

// splitByPitches gives a flattened subscript its rows and columns back. What a row or a column adds to it is a pitch,
// and pitch·high + low is the same in two accesses only if high and low are, provided that low stays within one pitch.
func (p *pair) splitByPitches(b *boxer) (equations []sym.Poly) {
	first, second := p.first.Place.Subscripts(), p.second.Place.Subscripts()
	for level := range p.differences {
		x, y := first[level], second[level]
		for _, counter := range []*sym.Atom{p.Iteration, p.Across.Counter()} {
			pitch, _ := x.DivideBy(counter)
			if len(pitch) == 0 {
				pitch, _ = y.DivideBy(counter)
			}
			if len(pitch) > 0 && pitch[0].Coef < 0 {
				pitch = pitch.Scale(-1)
			}
			if len(pitch) == 0 || pitch.Is(1) || !p.CanCompute(pitch, nil) {
				continue
			}
			xHigh, xLow := divide(x, pitch)
			yHigh, yLow := divide(y, pitch)
			xs, ys := p.interval(xLow, false), p.interval(yLow, false)
			if xs == nil || ys == nil {
				break
			}
			room := []sym.Poly{pitch.Plus(-1).Sub(xs.Hi.Sub(ys.Lo)), pitch.Plus(-1).Sub(ys.Hi.Sub(xs.Lo))}
			if slices.ContainsFunc(room, func(r sym.Poly) bool { return r.Plus(1).Scale(-1).NonNegative() }) {
				break
			}
			b.provided = append(b.provided, room...)
			equations, x, y = append(equations, p.in(false, xHigh).Sub(p.in(true, yHigh))), xLow, yLow
		}
		equations = append(equations, p.in(false, x).Sub(p.in(true, y)))
	}
	return equations
}

// divide returns high and low such that x = pitch·high + low. It goes by pitch's leading term, and rounds to nearest.
func divide(x, pitch sym.Poly) (high, low sym.Poly) {
	lead, multiples := pitch[0], x
	for _, a := range lead.Atoms {
		multiples, _ = multiples.DivideBy(a)
	}
	for _, t := range multiples {
		half := lead.Coef / 2
		if t.Coef < 0 {
			half = -half
		}
		high = high.Add(sym.Poly{{Coef: 1, Atoms: t.Atoms}}.Scale((t.Coef + half) / lead.Coef))
	}
	return high, x.Sub(pitch.Mul(high))
}

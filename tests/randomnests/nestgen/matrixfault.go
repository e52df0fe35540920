package nestgen

import (
	"slices"

	"github.com/gopar/gopar/tests/randomnests/probe"
)

// The hazards here add no statement: they change the arguments of arrays that a
// nest already uses. Those must be flat or in rows, with a plain subscript for
// each of some rectangular loops.

// overlayOperand makes the first output start somewhere in an input.
func (b *builder) overlayOperand() {
	out, in := b.outputs[0], pick(b.Rand, b.inputs...)
	in.buffer.setFill(probe.Ordinary)
	out.buffer = in.buffer
	out.start = eachRound(func(round int) int {
		span := in.span(round)
		return span.From + pick(b.Rand, 1, b.between(1, 17), b.IntN(max(1, span.To-span.From)))
	})
}

// shareOutputRows makes iterations of the annotated loop store to one place.
func (b *builder) shareOutputRows() {
	out := b.outputs[0]
	out.buffer.setFill(probe.Ordinary)
	if out.layout == rows {
		b.shareRows(out)
		return
	}
	out.pitches[1] = eachRound(func(round int) int { return pick(b.Rand, 0, out.axes[1].extent(round)/2) })
}

// cutShort takes an element that the nest reaches out of a, with all that follow
// it in the same slice.
func (b *builder) cutShort(a *array) {
	outer := b.loops[0]
	for round := range rounds {
		if round < rounds-1 && b.chance(25) || slices.ContainsFunc(b.loops, func(l *loop) bool { return len(l.indices(round)) == 0 }) {
			continue
		}
		var lost []int // the element's subscripts
		atEnd := b.chance(40)
		for _, x := range a.axes {
			indices := x.loop.indices(round)
			if atEnd {
				lost = append(lost, slices.Max(indices))
			} else {
				lost = append(lost, pick(b.Rand, indices...))
			}
		}
		fails := a.cut(round, lost)
		for _, index := range outer.indices(round) {
			if fails(a.farthest(round, outer, index)) {
				b.faults[round] = append(b.faults[round], index)
			}
		}
	}
}

// cut ends a just before the element with the given subscripts. It returns a
// test of whether an iteration fails, given the greatest subscripts that it uses.
func (a *array) cut(round int, lost []int) (fails func(farthest []int) bool) {
	if a.layout == rows {
		a.shortRows[round] = map[int]int{lost[0]: lost[1]}
		onlyOwnRow := a.axes[0].loop.depth == 0
		return func(farthest []int) bool {
			return (!onlyOwnRow || farthest[0] == lost[0]) && farthest[1] >= lost[1]
		}
	}
	position := func(subscripts []int) (at int) {
		for d, subscript := range subscripts {
			at += subscript * a.stride(d, round)
		}
		return at
	}
	span := a.span(round)
	a.missing[round] = span.To - span.From - position(lost)
	return func(farthest []int) bool { return position(farthest) >= position(lost) }
}

// farthest is the greatest subscripts of a in one iteration of the outer loop.
func (a *array) farthest(round int, outer *loop, index int) (subscripts []int) {
	for _, x := range a.axes {
		if x.loop == outer {
			subscripts = append(subscripts, index)
		} else {
			subscripts = append(subscripts, slices.Max(x.loop.indices(round)))
		}
	}
	return subscripts
}

package nestgen

import "github.com/gopar/gopar/tests/randomnests/probe"

// A Hazard is something planted in an otherwise clean nest.
type Hazard struct {
	Name   string
	Effect Effect
	// Commutes says that only a race, and no order of iterations, changes the result.
	Commutes bool

	plant     func(*builder)
	outermost bool // goes in the annotated loop's own body, not the innermost
}

// An Effect is what a hazard does to the annotated loop.
type Effect int

// The effects.
const (
	Dependence Effect = iota // its iterations conflict
	Panic                    // several of them panic
	Cancel                   // several of them leave the loop
)

// StaticDependences show in the source.
var StaticDependences = []*Hazard{
	{Name: "constant distance", plant: func(b *builder) { b.carry(0) }},
	{Name: "invariant store", plant: (*builder).plantInvariantStore},
	{Name: "undeclared reduction", plant: (*builder).plantUndeclaredReduction, Commutes: true},
	{Name: "indirect store", plant: (*builder).plantIndirectStore},
}

// RunTimeDependences show only in the arguments.
var RunTimeDependences = []*Hazard{
	overlap, overlap, // twice, for its many distances
	{Name: "shared rows", plant: (*builder).plantSharedRows},
	{Name: "short pitch", plant: (*builder).plantShortPitch},
	{Name: "run-time offset", plant: (*builder).plantOffset},
	{Name: "pointer into the output", plant: (*builder).plantPointer},
}

var overlap = &Hazard{Name: "overlapping slices", plant: func(b *builder) { b.plantOverlap(b.distance) }}

// AdjacentOverlap makes each innermost iteration read, through another slice,
// what the one before it wrote. No vector code can get that right.
var AdjacentOverlap = &Hazard{Name: "adjacent overlap", plant: func(b *builder) {
	b.plantOverlap(func(int) int { return 1 })
}}

// distance is not zero, and is within a vector, around its width, or anywhere in the extent.
func (b *builder) distance(extent int) int {
	distance := pick(b.Rand, b.between(1, 3), b.between(1, 17), b.between(1, max(1, extent-1)), max(1, extent-1))
	return distance * pick(b.Rand, 1, -1)
}

// victim adds an array with data that keeps a wrong order visible.
func (b *builder) victim(s shape) *array {
	a := b.newArray("victim", b.main, s)
	a.buffer.setFill(probe.Ordinary)
	return a
}

// stir updates an element in such a way that no two iterations commute.
func (b *builder) stir(element string) {
	factor := "3"
	if b.main.isFloat() {
		factor = "0.9"
	}
	b.emit("%s = %[1]s*%s + %s + %s(%s)", element, factor, b.result(b.main), b.main, bare(b.open[0].useIndex()))
}

func (b *builder) plantInvariantStore() {
	s := b.plainShape()
	s.axes[0] = axis{offset: 3}
	a := b.victim(s)
	b.emit("%s = %s + %s(%s)", b.element(a, a.own()), b.result(b.main), b.main, bare(b.open[0].useIndex()))
}

func (b *builder) plantUndeclaredReduction() {
	name, _ := b.outerVariable("total", b.main)
	b.emit(pick(b.Rand, "%s += %s", "%[1]s = max(%[1]s, %[2]s)"), name, bare(b.result(b.main)))
}

func (b *builder) plantIndirectStore() {
	length := b.between(1, 20)
	a := b.victim(shape{layout: flat, axes: []axis{{offset: length - 1}}})
	b.stir(a.name + "[" + bare(b.indexInput(length)) + "]")
}

// plantOverlap puts the output some distance after the input.
func (b *builder) plantOverlap(distance func(extent int) int) {
	to := b.victim(b.plainShape())
	from := b.alias(to)
	for round := range rounds {
		span := to.span(round)
		if d := distance(span.To - span.From); d > 0 {
			to.start[round] += d
		} else {
			from.start[round] -= d
		}
	}
	b.subtract(b.element(to, to.own()), b.element(from, from.own()))
}

// matrixAxes is unitAxes, with a constant column if there is only one loop.
func (b *builder) matrixAxes() []axis {
	axes := unitAxes(b.open)
	if len(axes) == 1 {
		axes = append(axes, axis{offset: 1})
	}
	return axes
}

func (b *builder) plantSharedRows() {
	a := b.victim(shape{layout: rows, axes: b.matrixAxes()})
	b.shareRows(a)
	b.stir(b.element(a, a.own()))
}

// shareRows gives some iterations of the annotated loop the same row of a.
func (b *builder) shareRows(a *array) {
	a.placeRows(func(round int, slots []int) {
		indices := b.open[0].indices(round)
		if len(indices) < 2 {
			return
		}
		// One shared pair is the hardest to notice.
		for range pick(b.Rand, 1, 1, len(indices)) {
			order := b.Perm(len(indices))
			slots[indices[order[0]]] = slots[indices[order[1]]]
		}
	})
}

func (b *builder) plantShortPitch() {
	a := b.victim(shape{layout: flat, axes: b.matrixAxes()})
	// The rows of the annotated loop must meet, whatever the depth.
	for round := range rounds {
		width := a.axes[1].extent(round)
		a.pitches[1][round] = pick(b.Rand, 0, width/2, max(0, width-1))
		if len(b.open) == 1 {
			a.pitches[1][round] = 0
		}
	}
	b.stir(b.element(a, a.own()))
}

func (b *builder) plantOffset() {
	s, outer := b.plainShape(), b.open[0]
	offset := eachRound(func(round int) int {
		distance := b.distance(outer.size[round] / outer.step)
		return max(distance, -distance) * outer.step
	})
	s.axes[0].reach = offset.largest()
	a, name := b.victim(s), b.fresh("offset")
	b.intParam(name, func(round int) int { return offset[round] })
	to, from := a.own(), a.own()
	pick(b.Rand, to, from)[0] += "+" + name
	b.subtract(b.element(a, to), b.element(a, from))
}

func (b *builder) plantPointer() {
	a, name := b.victim(b.plainShape()), b.fresh("scale")
	at := eachRound(func(round int) int {
		at := a.start[round]
		for d, l := range b.open {
			if indices := l.indices(round); len(indices) > 0 {
				at += pick(b.Rand, indices...) * a.stride(d, round)
			}
		}
		return at
	})
	b.smallParam(name, "*"+b.main.name, a.buffer, at)
	b.subtract(b.element(a, a.own()), "*"+name)
}

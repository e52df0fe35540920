package nestgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gopar/gopar/tests/randomnests/probe"
)

// A layout is the Go type that holds an array. In memory all are row-major.
type layout int

const (
	flat    layout = iota // []T, with pitches
	rows                  // [][]T
	fixed                 // *[R][C]T
	inGrid                // *grid[T]
	records               // a slice of one of the recordTypes, with pitches
)

// An axis is one subscript: stride*index + offset. With no loop it is the constant offset.
type axis struct {
	loop           *loop
	stride, offset int
	mirrored       bool // the index counts from the far end
	running        bool // spelled as the loop's running offset
	reach          int  // how much may be added to the subscript
}

func (x axis) extent(round int) int {
	if x.loop == nil {
		return x.offset + 1 + x.reach
	}
	return x.stride*x.loop.size[round] + x.offset + x.reach
}

// A shape is how a kernel sees an array.
type shape struct {
	layout layout
	axes   []axis
	path   accessPath
	tight  bool // each pitch is a loop's bound, not a parameter of its own
}

// An array is a parameter with elements, and where they lie.
type array struct {
	shape
	name      string
	elem      elemType
	buffer    *buffer
	start     perRound
	pitches   []perRound          // the room that each axis has
	slots     [rounds][]int       // see probe.View.Rows
	missing   perRound            // elements cut off the end of a flat slice
	shortRows [rounds]map[int]int // see probe.View.ShortRows
	record    recordType          // with the layout records
	viewed    bool                // its row view is declared
}

// newArray adds a parameter with memory of its own.
func (b *builder) newArray(prefix string, t elemType, s shape) *array {
	a := &array{shape: s, name: b.fresh(prefix), elem: t, record: pick(b.Rand, recordTypes...)}
	a.buffer = b.newBuffer(a.name, t)
	a.start = eachRound(func(int) int { return b.IntN(9) }) // any alignment
	for _, x := range s.axes {
		pitch := eachRound(x.extent)
		switch {
		case s.layout == fixed:
			pitch = always(pitch.largest())
		case !s.tight:
			pitch = eachRound(func(round int) int { return x.extent(round) + b.IntN(3) })
		}
		a.pitches = append(a.pitches, pitch)
	}
	b.addArrayParams(a)
	return a
}

func (b *builder) addArrayParams(a *array) {
	b.addParam(a.name, a.goType(), a.arg)
	if a.tight || a.layout != flat && a.layout != records {
		return
	}
	for d := 1; d < len(a.axes); d++ {
		b.intParam(a.pitchName(d), func(round int) int { return a.pitches[d][round] })
	}
}

func (a *array) pitchName(d int) string {
	switch {
	case a.layout == inGrid:
		return a.name + ".Pitch"
	case a.tight:
		return a.axes[d].loop.bound
	case d == len(a.axes)-1:
		return a.name + "Pitch"
	default:
		return a.name + "Rows"
	}
}

func (a *array) goType() string {
	switch a.layout {
	case rows:
		return strings.Repeat("[]", len(a.axes)) + a.elem.name
	case fixed:
		typ := "*"
		for _, pitch := range a.pitches {
			typ += fmt.Sprintf("[%d]", pitch[0])
		}
		return typ + a.elem.name
	case inGrid:
		return "*grid[" + a.elem.name + "]"
	case records:
		return "[]" + fmt.Sprintf(a.record.format, a.elem)
	default:
		return "[]" + a.elem.name
	}
}

// stride is the distance, in scalars, between neighbours along axis d.
func (a *array) stride(d, round int) int {
	stride := 1
	if a.layout == records {
		stride = recordFields
	}
	for _, pitch := range a.pitches[d+1:] {
		stride *= pitch[round]
	}
	return stride
}

// span is the part of the buffer that the array covers.
func (a *array) span(round int) probe.Span {
	count := a.axes[0].extent(round)
	if a.layout == fixed {
		count = a.pitches[0][round]
	}
	length := count * a.stride(0, round)
	// With a short pitch the last row sticks out.
	if len(a.axes) > 1 {
		length += max(0, a.axes[1].extent(round)-a.pitches[1][round]) * a.stride(1, round)
	}
	return probe.Span{From: a.start[round], To: a.start[round] + length}
}

func (a *array) arg(round int) probe.Arg {
	span, last := a.span(round), len(a.axes)-1
	v := a.buffer.view(round, span)
	if a.layout == rows {
		for d, x := range a.axes {
			v.Extents = append(v.Extents, x.extent(round))
			v.Strides = append(v.Strides, a.stride(d, round))
		}
		v.Rows, v.ShortRows = a.slots[round], a.shortRows[round]
	} else {
		v.Extents = []int{(span.To-span.From)/a.stride(last, round) - a.missing[round]}
		v.Pitch = a.pitches[last][round]
	}
	return probe.Arg{View: v}
}

// placeRows gives the rows of a slice of slices slots that rearrange may change.
func (a *array) placeRows(rearrange func(round int, slots []int)) {
	for round := range a.slots {
		a.slots[round] = make([]int, a.axes[0].extent(round))
		for i := range a.slots[round] {
			a.slots[round][i] = i
		}
		rearrange(round, a.slots[round])
	}
}

// alias adds a second parameter that is exactly a.
func (b *builder) alias(a *array) *array {
	twin := *a
	twin.name, twin.viewed = b.fresh("in"), false
	b.addArrayParams(&twin)
	return &twin
}

// over returns a with some of its loops replaced. It is still the same parameter.
func (a *array) over(loops map[*loop]*loop) *array {
	same := *a
	same.axes, same.viewed = slices.Clone(a.axes), false
	for d, x := range same.axes {
		if l, ok := loops[x.loop]; ok {
			same.axes[d].loop = l
		}
	}
	return &same
}

// unitAxes has a plain subscript for each loop.
func unitAxes(loops []*loop) (axes []axis) {
	for _, l := range loops {
		axes = append(axes, axis{loop: l, stride: 1})
	}
	return axes
}

// drawShape draws a shape whose subscripts are distinct for distinct indices of the loops.
func (b *builder) drawShape(loops []*loop) shape {
	s := shape{axes: unitAxes(loops)}
	for d := range s.axes {
		b.varyAxis(&s.axes[d])
	}
	// What late iterations own must be one span of memory.
	if len(loops) > 1 && !b.stopsEarly() && b.maybe(Strides, 8) {
		slices.Reverse(s.axes)
	}
	layouts := []layout{flat, flat, flat, fixed}
	if len(loops) > 1 {
		layouts = append(layouts, rows, rows, rows)
	}
	if len(loops) < 3 {
		layouts = append(layouts, inGrid)
	}
	s.layout = pick(b.Rand, layouts...)
	if b.maybe(Strides, 14) {
		s.layout = records
	}
	s.path = b.drawPath(s)
	s.tight = b.chance(50) && slices.Equal(s.axes, unitAxes(loops))
	return s
}

func (b *builder) varyAxis(x *axis) {
	switch at := x.loop.offset; {
	case at != nil && b.chance(70):
		x.running, x.stride, x.offset = true, at.step, at.start
	case b.maybe(Strides, 12):
		x.stride, x.offset = b.between(2, 3), b.IntN(3)
	case !b.stopsEarly() && b.maybe(Strides, 6):
		x.mirrored = true
	case b.chance(12):
		x.offset = b.between(1, 5)
	case b.chance(20):
		x.reach = 2
	}
}

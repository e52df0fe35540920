package nestgen

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/gopar/gopar/tests/randomnests/probe"
)

// An accessPath is how a kernel gets from an array to an element.
type accessPath int

const (
	direct     accessPath = iota // a[i*p+j]
	rowView                      // row := a[i*p : (i+1)*p] in the outer loop
	viaPointer                   // p := &a[i*p+j]
	viaHelper                    // load(a, i*p+j), or a grid's methods
)

func (b *builder) drawPath(s shape) accessPath {
	last := len(s.axes) - 1
	switch {
	case last > 0 && s.axes[0].loop.depth < s.axes[last].loop.depth && s.layout != fixed && b.chance(25):
		return rowView
	case b.maybe(Pointers, 10):
		return viaPointer
	case (s.layout == flat || s.layout == inGrid && last == 1) && b.maybe(Helpers, 20):
		return viaHelper
	default:
		return direct
	}
}

func plus(x string, n int) string {
	if n == 0 {
		return x
	}
	return fmt.Sprintf("%s%+d", x, n)
}

// subscript spells the subscript, moved by shift.
func (x axis) subscript(shift int) string {
	switch {
	case x.loop == nil:
		return fmt.Sprint(x.offset + shift)
	case x.running:
		return plus(x.loop.offset.name, shift)
	case x.mirrored:
		return plus(x.loop.bound+"-1-"+x.loop.useIndex(), shift)
	case x.stride > 1:
		return plus(fmt.Sprintf("%d*%s", x.stride, x.loop.useIndex()), x.offset+shift)
	default:
		return plus(x.loop.useIndex(), x.offset+shift)
	}
}

// own is the subscripts of the iteration's own element.
func (a *array) own() (subscripts []string) {
	for _, x := range a.axes {
		subscripts = append(subscripts, x.subscript(0))
	}
	return subscripts
}

// moved is own, shifted along one axis.
func (a *array) moved(d, shift int) []string {
	subscripts := a.own()
	subscripts[d] = a.axes[d].subscript(shift)
	return subscripts
}

// neighbour is the subscripts of some element of a stencil.
func (b *builder) neighbour(a *array) []string {
	d := b.IntN(len(a.axes))
	if a.path == rowView {
		d = len(a.axes) - 1
	}
	x := a.axes[d]
	return a.moved(d, b.between(-x.loop.margin, x.reach+x.loop.margin))
}

// factor parenthesises a sum.
func factor(x string) string {
	if strings.ContainsAny(x, "+-") && bare(x) == x {
		return "(" + x + ")"
	}
	return x
}

func (a *array) flatIndex(subscripts []string) string {
	index := subscripts[0]
	for d := 1; d < len(subscripts); d++ {
		index = fmt.Sprintf("%s*%s+%s", factor(index), a.pitchName(d), subscripts[d])
	}
	return index
}

func (a *array) slice() string {
	if a.layout == inGrid {
		return a.name + ".Data"
	}
	return a.name
}

// declareRowView declares the view in the innermost loop that picks the row.
func (a *array) declareRowView(leading []string) {
	view := a.name + "[" + strings.Join(leading, "][") + "]"
	if a.layout != rows {
		row := a.flatIndex(leading)
		view = fmt.Sprintf("%s[%s*%s : (%s+1)*%[3]s]", a.slice(), factor(row), a.pitchName(len(leading)), row)
	}
	a.axes[len(leading)-1].loop.views.add("%sRow := %s", a.name, view)
	a.viewed = true
}

// element spells an element so that it can be assigned.
func (b *builder) element(a *array, subscripts []string) string {
	var element string
	switch last := len(subscripts) - 1; {
	case a.path == rowView:
		if !a.viewed {
			a.declareRowView(subscripts[:last])
		}
		element = a.name + "Row[" + subscripts[last] + "]"
	case a.layout == rows || a.layout == fixed:
		element = a.name + "[" + strings.Join(subscripts, "][") + "]"
	default:
		element = a.slice() + "[" + a.flatIndex(subscripts) + "]"
	}
	if a.path == viaPointer {
		pointer := b.fresh("p")
		b.emit("%s := &%s", pointer, element)
		if element = pointer; a.layout != records {
			return "(*" + pointer + ")"
		}
	}
	if a.layout == records {
		element += pick(b.Rand, a.record.selectors...)
	}
	return element
}

func (b *builder) load(a *array, subscripts []string) value {
	switch {
	case a.path != viaHelper:
		return value{b.element(a, subscripts), a.elem}
	case a.layout == inGrid:
		return value{fmt.Sprintf("%s.at(%s)", a.name, strings.Join(subscripts, ", ")), a.elem}
	default:
		return value{fmt.Sprintf("load(%s, %s)", a.name, a.flatIndex(subscripts)), a.elem}
	}
}

// store assigns to the iteration's own element, or updates it.
func (b *builder) store(a *array, x string) {
	switch {
	case a.path != viaHelper:
		b.emit("%s %s %s", bare(b.element(a, a.own())), pick(b.Rand, "=", "=", "=", "+=", "-=", "*="), bare(x))
	case a.layout == inGrid:
		b.emit("%s.set(%s, %s)", a.name, strings.Join(a.own(), ", "), bare(x))
	default:
		b.emit("store(%s, %s, %s)", a.name, a.flatIndex(a.own()), bare(x))
	}
}

// inScope picks one of the arrays of numbers whose subscripts can be spelled here, or nil.
func (b *builder) inScope(arrays []*array) *array {
	arrays = slices.DeleteFunc(slices.Clone(arrays), func(a *array) bool {
		return a.elem.kind == reflect.Bool || slices.ContainsFunc(a.axes, func(x axis) bool { return x.loop.depth >= len(b.open) })
	})
	if len(arrays) == 0 {
		return nil
	}
	return pick(b.Rand, arrays...)
}

// newOutput adds an array with an element for each iteration of the open loops.
func (b *builder) newOutput(t elemType) *array {
	a := b.newArray("out", t, b.drawShape(b.open))
	if a.layout == rows && !b.stopsEarly() && b.chance(15) {
		a.placeRows(func(_ int, slots []int) {
			b.Shuffle(len(slots), func(i, j int) { slots[i], slots[j] = slots[j], slots[i] })
		})
	}
	b.outputs = append(b.outputs, a)
	return a
}

// newInput adds an array that is only read. It may share a buffer harmlessly.
func (b *builder) newInput(t elemType, loops []*loop) *array {
	a := b.newArray("in", t, b.drawShape(loops))
	if other := b.inScope(b.outputs); other != nil && other.elem == t && b.chance(25) {
		a.buffer, a.start = other.buffer, eachRound(func(round int) int { return other.span(round).To })
	} else if other := b.inScope(b.inputs); other != nil && other.elem == t && b.chance(15) {
		a.buffer, a.start = other.buffer, eachRound(func(round int) int { return other.start[round] + b.IntN(5) })
	}
	b.inputs = append(b.inputs, a)
	return a
}

// dedicatedInput adds an array over all open loops that nothing else uses, with known data.
func (b *builder) dedicatedInput(t elemType, fill probe.Fill) (*array, string) {
	a := b.newArray("in", t, b.drawShape(b.open))
	a.buffer.setFill(fill)
	return a, b.load(a, a.own()).text
}

// indexInput spells a value from 0 up to limit that depends on the data.
func (b *builder) indexInput(limit int) string {
	a, index := b.dedicatedInput(b.indexType(), probe.Indices)
	a.buffer.update(func(_ int, m *probe.Buffer) { m.Limit = limit })
	return index
}

// table adds a slice of a fixed length.
func (b *builder) table(prefix string, t elemType, length int) *array {
	return b.newArray(prefix, t, shape{layout: flat, axes: []axis{{offset: length - 1}}})
}

package nestgen

import (
	"fmt"
	"slices"

	"github.com/gopar/gopar/tests/randomnests/probe"
)

// Panics strike in several iterations, where possible with different texts.
var Panics = []*Hazard{
	{Name: "short slice", Effect: Panic, plant: (*builder).plantShortSlice},
	{Name: "bad index", Effect: Panic, plant: (*builder).plantBadIndex},
	{Name: "division by zero", Effect: Panic, plant: (*builder).plantDivision},
	{Name: "nil row", Effect: Panic, plant: (*builder).plantNilRow},
	{Name: "explicit panic", Effect: Panic, plant: (*builder).plantPanic},
}

// Cancels leave the loop under the cancel clause.
var Cancels = []*Hazard{
	{Name: "cancel by return", Effect: Cancel, plant: (*builder).plantReturn, outermost: true},
	{Name: "cancel by break", Effect: Cancel, plant: (*builder).plantBreak, outermost: true},
}

// chooseFaults picks the indices of the annotated loop that fail in each
// round. Some rounds have none, but the last always has.
func (b *builder) chooseFaults() {
	for round := range rounds {
		indices := b.open[0].indices(round)
		if len(indices) == 0 || round < rounds-1 && b.chance(25) {
			continue
		}
		for range b.between(2, 4) {
			b.faults[round] = append(b.faults[round], pick(b.Rand, indices...))
		}
	}
}

// trigger spells a value that is the fill, but mark(index) in the iterations that fail.
func (b *builder) trigger(t elemType, fill probe.Fill, mark func(index int) int) string {
	b.chooseFaults()
	a := b.newArray("trigger", t, shape{layout: flat, axes: unitAxes(b.open[:1])})
	a.buffer.update(func(round int, m *probe.Buffer) {
		m.Fill, m.Marks = fill, map[int]int{}
		for _, index := range b.faults[round] {
			m.Marks[a.start[round]+index] = mark(index)
		}
	})
	return b.element(a, a.own())
}

// failing spells a condition that holds in the iterations that fail.
func (b *builder) failing() string {
	return b.trigger(int32Type, probe.Zeros, func(int) int { return 1 }) + " != 0"
}

// evaluate makes every iteration evaluate x, before any condition.
func (b *builder) evaluate(x string, t elemType) {
	name := b.fresh("x")
	b.emit("%s := %s", name, x)
	b.declare(name, t)
}

func (b *builder) plantShortSlice() {
	outer := b.open[0]
	a := b.newArray("short", b.main, shape{layout: flat, axes: unitAxes(b.open[:1])})
	for round := range rounds {
		indices := outer.indices(round)
		if len(indices) == 0 {
			continue
		}
		// One missing element is the case that lies within the capacity.
		length := pick(b.Rand, slices.Max(indices), pick(b.Rand, indices...))
		a.missing[round] = outer.size[round] - length
		b.faults[round] = slices.DeleteFunc(indices, func(index int) bool { return index < length })
	}
	b.evaluate(b.element(a, a.own()), b.main)
}

func (b *builder) plantBadIndex() {
	const length = 4
	sign := pick(b.Rand, 1, -1)
	index := b.trigger(int32Type, probe.Ones, func(index int) int { return sign * (length + index) })
	b.evaluate(fmt.Sprintf("%s[%s]", b.table("table", b.main, length).name, index), b.main)
}

func (b *builder) plantDivision() {
	t := b.main
	if t.isFloat() {
		t = int32Type
	}
	divisor := b.trigger(t, probe.Ones, func(int) int { return 0 })
	b.evaluate(fmt.Sprintf("%s %s %s", b.expr(t, 0), pick(b.Rand, "/", "%"), divisor), t)
}

func (b *builder) plantNilRow() {
	b.chooseFaults()
	a := b.newArray("holed", b.main, shape{layout: rows, axes: b.matrixAxes()})
	a.placeRows(func(round int, slots []int) {
		for _, index := range b.faults[round] {
			slots[index] = probe.NilRow
		}
	})
	b.evaluate(b.element(a, a.own()), b.main)
}

func (b *builder) plantPanic() {
	b.when(b.failing(), func() {
		index := bare(b.open[0].useIndex())
		b.emit("panic(%s)", pick(b.Rand, index, index, `"planted"`, `fmt.Errorf("planted at %d", `+index+")"))
	})
}

func (b *builder) plantReturn() {
	b.addClause("cancel")
	b.emit("if %s {\nreturn %s\n}", b.failing(), bare(b.open[0].useIndex()))
	b.kernel.result = "int"
}

func (b *builder) plantBreak() {
	b.addClause("cancel")
	b.emit("if %s {\nbreak\n}", b.failing())
}

// excuseLateIterations leaves out of the comparison what belongs to the first
// iteration that fails, and to those after it.
func (b *builder) excuseLateIterations() {
	for _, a := range b.outputs {
		a.buffer.update(func(round int, m *probe.Buffer) {
			faults := b.faults[round]
			if len(faults) == 0 {
				return
			}
			span, x := a.span(round), a.axes[0]
			rowStart := func(index int) int { return span.From + (x.stride*index+x.offset)*a.stride(0, round) }
			if x.loop.descending {
				span.To = rowStart(slices.Max(faults) + 1)
			} else {
				span.From = rowStart(slices.Min(faults))
			}
			m.Unspecified = append(m.Unspecified, span)
		})
	}
}

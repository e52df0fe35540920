package nestgen

import (
	"fmt"
	"slices"
)

// A loop is one level of a nest. Whatever its header looks like, its index is
// an int from 0 up to its size, so that subscripts need not know the header.
type loop struct {
	depth   int
	counter string
	bound   string // the parameter that holds the size
	size    perRound

	header     string
	index      string
	margin     int // the index keeps this far from both ends
	step       int
	descending bool
	offset     *runningOffset

	views   lines // row views, which open the body
	body    lines
	advance lines // closes the body

	indexUsed bool
	plain     bool // rectangular, and declares only its counter
	perfect   bool // the body is one loop
}

// A runningOffset is a variable that equals start + step*index.
type runningOffset struct {
	name        string
	start, step int
}

func (l *loop) useIndex() string {
	l.indexUsed = true
	return l.index
}

// indices lists the index of each iteration in source order, for a loop that is not triangular.
func (l *loop) indices(round int) (indices []int) {
	last := l.size[round] - 1 - l.margin
	for i := l.margin; i <= last; i += l.step {
		if l.descending {
			indices = append(indices, l.margin+last-i)
		} else {
			indices = append(indices, i)
		}
	}
	return indices
}

// setHeader takes a format in which %[1]s is the counter and %[2]s the bound.
func (l *loop) setHeader(format string, args ...any) {
	l.header = fmt.Sprintf(format, append([]any{l.counter, l.bound}, args...)...)
}

func (l *loop) source() lines {
	return slices.Concat(lines{"for " + l.header + " {"}, l.views, l.body, l.advance, lines{"}"})
}

// drawHeader also emits what must be declared before the loop.
func (b *builder) drawHeader(l *loop) {
	if l.header != "" { // a sequence draws its own
		return
	}
	forms := []func(*loop){b.rangeInt, b.rangeInt, b.countUp, b.countUp, b.rangeSlice}
	if l.depth+1 < len(b.loops) || b.has(InnerHeaders) {
		forms = append(forms, b.stepUp, b.countDown, b.otherCounter, b.withOffset)
	}
	if l.depth > 0 && !b.stopsEarly() {
		forms = append(forms, b.triangular)
	}
	// An inner counter is private only if every iteration assigns it.
	if b.has(Privates) && (l.depth == 0 || l.depth == 1 && !b.stopsEarly()) {
		forms = append(forms, b.declaredOutside)
	}
	l.index, l.plain = l.counter, true
	pick(b.Rand, forms...)(l)
}

func (b *builder) rangeInt(l *loop) { l.setHeader("%[1]s := range %[2]s") }

func (b *builder) countUp(l *loop) {
	switch b.IntN(4) {
	case 0:
		l.setHeader("%[1]s := 0; %[1]s <= %[2]s-1; %[1]s++")
	case 1:
		l.margin = 1
		l.setHeader("%[1]s := 1; %[1]s < %[2]s-1; %[1]s++")
	case 2:
		l.index = "(" + l.counter + "+3)"
		l.setHeader("%[1]s := -3; %[1]s < %[2]s-3; %[1]s++")
	default:
		l.setHeader("%[1]s := 0; %[1]s < %[2]s; %[1]s++")
	}
}

func (b *builder) rangeSlice(l *loop) {
	over := b.newArray("over", b.usualType(), shape{layout: flat, axes: []axis{{loop: l, stride: 1}}})
	switch b.IntN(3) {
	case 0:
		l.setHeader("%[1]s := range %[3]s", over.name)
	case 1:
		l.setHeader("%[1]s := 0; %[1]s < len(%[3]s); %[1]s++", over.name)
	default:
		element := b.fresh("e")
		b.declare(element, over.elem)
		l.plain = false
		l.setHeader("%[1]s, %[3]s := range %[4]s", element, over.name)
	}
}

func (b *builder) stepUp(l *loop) {
	l.step = b.between(2, 3)
	step := fmt.Sprint(l.step)
	if b.chance(30) {
		step = b.fresh("step")
		b.intParam(step, func(int) int { return l.step })
	}
	l.setHeader("%[1]s := 0; %[1]s < %[2]s; %[1]s += %[3]s", step)
}

func (b *builder) countDown(l *loop) {
	l.descending = true
	switch b.IntN(4) {
	case 0:
		l.step = 2
		l.setHeader("%[1]s := %[2]s - 1; %[1]s > -1; %[1]s -= 2")
	case 1:
		l.index = "(int(" + l.counter + ")-1)"
		l.setHeader("%[1]s := %[3]s(%[2]s); %[1]s > 0; %[1]s--", pick(b.Rand, "uint", "uint16"))
	default:
		l.setHeader("%[1]s := %[2]s - 1; %[1]s >= 0; %[1]s--")
	}
}

func (b *builder) otherCounter(l *loop) {
	types := []string{"int16", "uint16", "int32", "uint32", "int64", "uint64"}
	if l.size.largest() < 128 {
		types = append(types, "int8", "int8", "uint8", "uint8")
	}
	l.index = "int(" + l.counter + ")"
	l.setHeader(pick(b.Rand,
		"%[1]s := range %[3]s(%[2]s)",
		"%[1]s := %[3]s(0); %[1]s < %[3]s(%[2]s); %[1]s++",
		"%[1]s := %[3]s(0); int(%[1]s) < %[2]s; %[1]s++",
	), pick(b.Rand, types...))
}

func (b *builder) withOffset(l *loop) {
	at := &runningOffset{name: b.fresh("at"), start: b.IntN(3), step: b.between(1, 4)}
	l.offset, l.plain = at, false
	if b.chance(50) || b.stopsEarly() {
		l.setHeader("%[1]s, %[3]s := 0, %[4]d; %[1]s < %[2]s; %[1]s, %[3]s = %[1]s+1, %[3]s+%[5]d", at.name, at.start, at.step)
		return
	}
	b.emit("%s := %d", at.name, at.start)
	if l.depth == 0 {
		b.reportInt(at.name)
	}
	l.advance.add("_ = %s", l.counter) // every subscript may use the offset instead
	l.advance.add("%s += %d", at.name, at.step)
	b.rangeInt(l)
}

func (b *builder) triangular(l *loop) {
	outer := b.loops[l.depth-1]
	l.plain = false
	switch {
	case len(b.loops) == 2 && outer.size.largest() >= fullVectors && outer.size.largest() < 150:
		l.size = outer.size
		l.setHeader("%[1]s := 0; %[1]s <= %[3]s; %[1]s++", outer.useIndex())
	case b.maybe(InnerHeaders, 40):
		l.setHeader("%[1]s := range min(%[3]s, %[2]s)", outer.useIndex())
	default:
		l.setHeader("%[1]s := %[3]s; %[1]s < %[2]s; %[1]s++", outer.useIndex())
	}
}

func (b *builder) declaredOutside(l *loop) {
	b.kernel.before.add("%s := -7", l.counter)
	b.reportInt(l.counter)
	l.plain = false
	if l.depth == 0 && b.chance(40) {
		l.setHeader("%[1]s = range %[2]s")
		return
	}
	l.step = b.between(1, 3)
	l.setHeader("%[1]s = 0; %[1]s < %[2]s; %[1]s += %[3]d", l.step)
}

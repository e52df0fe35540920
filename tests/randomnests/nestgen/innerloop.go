package nestgen

import (
	"fmt"
	"slices"
)

// An innerLoop is a sequential loop in a body whose own iterations are
// independent, so that lanes must run it side by side:
//
//	acc1 := in2[i]
//	for w3 := range count4[i] {
//		if acc1 > 7 {
//			break
//		}
//		acc1 = acc1*0.5 + in5[i+w3]*table6[w3]
//	}
//	out7[i] = acc1
type innerLoop struct {
	counter string
	label   string
	jumped  bool // to its label
}

// mostSteps bounds the counter of an inner loop.
const mostSteps = 12

// drawInnerLoop declares accumulators, and draws a loop that updates them.
func (b *builder) drawInnerLoop() {
	var accumulators []value
	for range pick(b.Rand, 1, 1, 2, 3) {
		t, name := b.usualType(), b.fresh("acc")
		b.emit("%s := %s", name, bare(b.expr(t, 0)))
		accumulators = append(accumulators, value{name, t})
		b.locals = append(b.locals, value{name, t})
	}
	// The locals that the rest of the body must read are not read in here.
	unused := b.unused
	b.unused = nil
	if b.maybe(Branches, 15) {
		b.when(b.condition(), func() { b.drawSteps(accumulators, nil, false) })
	} else {
		b.drawSteps(accumulators, nil, b.chance(25))
	}
	b.unused = slices.Concat(unused, b.unused, accumulators)
}

// drawSteps draws one inner loop, within those around. If counted, its counter outlives it.
func (b *builder) drawSteps(accumulators []value, around []*innerLoop, counted bool) {
	l := &innerLoop{counter: b.fresh("w"), label: b.fresh("steps")}
	header, uniform := b.innerHeader(l, accumulators[0], counted)
	around = append(slices.Clone(around), l)

	outside := b.block
	var body lines
	b.block = &body
	b.scoped(func() {
		step := b.stepValues(l, accumulators[0].typ, uniform)
		b.locals = slices.Concat(b.locals, step)
		b.drawJump(around)
		for _, acc := range accumulators {
			b.drawStep(acc, pick(b.Rand, step...))
		}
		if len(around) == 1 && b.chance(20) {
			b.drawSteps(accumulators, around, false)
		}
		if b.chance(12) {
			b.drawStore()
		}
		b.drawJump(around)
	})
	if b.block = outside; l.jumped {
		b.emit("%s:", l.label)
	}
	*b.block = slices.Concat(*b.block, lines{"for " + header + " {"}, body, lines{"}"})
	if counted {
		b.declare(l.counter, intType)
	}
}

// innerHeader also reports whether the counter is the same in all lanes that are still running.
func (b *builder) innerHeader(l *innerLoop, acc value, counted bool) (header string, uniform bool) {
	var count string
	switch roll := b.IntN(100); {
	case roll < 45:
		count = b.fresh("count")
		steps := eachRound(func(int) int { return b.between(0, mostSteps) })
		b.intParam(count, func(round int) int { return steps[round] })
	case roll < 55:
		count = fmt.Sprint(pick(b.Rand, 2, 3, 9, mostSteps))
	case roll < 65:
		count = fmt.Sprintf("min(%s, %d)", bare(pick(b.Rand, b.open...).useIndex()), mostSteps)
	default:
		count = b.fresh("count")
		b.emit("%s := int(%s)", count, bare(b.indexInput(mostSteps+1)))
	}
	condition := l.counter + " < " + count
	if b.chance(25) {
		condition += fmt.Sprintf(" && %s %s %s", acc.text, pick(b.Rand, "<", ">", "<=", "!="), b.constant(acc.typ))
	}
	switch roll := b.IntN(100); {
	case counted:
		b.emit("%s := 0", l.counter)
		return fmt.Sprintf("; %s; %s++", condition, l.counter), true
	case roll < 30:
		return fmt.Sprintf("%s := range %s", l.counter, count), true
	case roll < 40:
		return fmt.Sprintf("%s := %s - 1; %[1]s >= 0; %[1]s--", l.counter, count), false
	case roll < 50:
		return fmt.Sprintf("%s := int(%s); %s; %[1]s++", l.counter, bare(b.indexInput(4)), condition), false
	default:
		return fmt.Sprintf("%s := 0; %s; %[1]s += %[3]d", l.counter, condition, pick(b.Rand, 1, 1, 1, 2)), true
	}
}

// stepValues are values that depend on the counter: itself, an entry of a table,
// and an element near the iteration's own, as in a convolution.
func (b *builder) stepValues(l *innerLoop, t elemType, uniform bool) []value {
	values := []value{{l.counter, intType}}
	if !uniform && !b.has(Gathers) {
		return values
	}
	if b.chance(60) {
		values = append(values, value{fmt.Sprintf("%s[%s]", b.table("table", t, mostSteps).name, l.counter), t})
	}
	if b.chance(60) {
		s := b.plainShape()
		d := b.IntN(len(s.axes))
		s.axes[d].reach = mostSteps
		a := b.newArray("window", t, s)
		subscripts := a.own()
		subscripts[d] += "+" + l.counter
		values = append(values, b.load(a, subscripts))
	}
	return values
}

func (b *builder) drawStep(acc, step value) {
	update := func() {
		term := fmt.Sprintf("%s %s %s", b.convert(step, acc.typ), pick(b.Rand, "*", "+", "-"), b.expr(acc.typ, b.IntN(2)))
		forms := []string{"%s = %[1]s*3 + (%s)", "%s = max(%[1]s-1, %s)"}
		if acc.typ.isFloat() {
			forms = []string{"%s += %s", "%s += %s", "%s = %[1]s*0.5 + (%s)", "%s = min(%[1]s+1, %s)"}
		}
		b.emit(pick(b.Rand, forms...), acc.text, term)
	}
	if b.maybe(Branches, 20) {
		b.when(b.condition(), update)
	} else {
		update()
	}
}

// drawJump may leave or continue one of the inner loops.
func (b *builder) drawJump(around []*innerLoop) {
	if !b.maybe(Branches, 25) {
		return
	}
	jump := pick(b.Rand, "break", "continue")
	if b.chance(30) {
		target := pick(b.Rand, around...)
		target.jumped = true
		jump += " " + target.label
	}
	b.emit("if %s {\n%s\n}", bare(b.condition()), jump)
}

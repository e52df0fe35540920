package nestgen

// drawOuterBody draws the inner loop and the statements around it.
func (b *builder) drawOuterBody(inner *loop) {
	outer := b.innermostOpen()
	if b.chance(15) {
		b.drawLocal()
	}
	if inner.depth == len(b.loops)-1 && b.maybe(InnerChains, 30) {
		b.drawAccumulation(inner)
		return
	}
	b.drawLoop(inner)
	outer.perfect = len(outer.body) == 0 && len(outer.views) == 0
	outer.body = append(outer.body, inner.source()...)
	if b.maybe(InnerChains, 10) {
		outer.perfect = false
		b.drawStore()
	}
}

// drawAccumulation folds the inner loop into a local, or into an element.
func (b *builder) drawAccumulation(inner *loop) {
	t := b.usualType()
	out := b.newOutput(t)
	inPlace := b.chance(35)
	b.hasChain = true
	if inPlace {
		b.accumulator = value{b.element(out, out.own()), t}
	} else {
		b.accumulator = value{b.fresh("acc"), t}
		b.emit("%s := %s", b.accumulator.text, bare(b.expr(t, 0)))
	}
	b.drawLoop(inner)
	*b.block = append(*b.block, inner.source()...)
	if !inPlace {
		b.store(out, b.accumulator.text)
	}
}

func (b *builder) drawInnermostBody() {
	if b.hazard != nil && !b.hazard.outermost {
		b.hazard.plant(b)
		if b.chance(40) && !b.stopsEarly() && b.accumulator.text == "" && b.allUsed() {
			return
		}
	}
	// A continue would skip the advance of a running offset.
	if len(b.innermostOpen().advance) == 0 && b.maybe(Branches, 12) {
		b.emit("if %s {\ncontinue\n}", bare(b.condition()))
	}
	for range pick(b.Rand, 0, 0, 0, 1, 1, 2) {
		b.drawLocal()
	}
	if b.profile.Favoured&InnerLoops != 0 || b.maybe(InnerLoops, 10) {
		b.drawInnerLoop()
	}
	if b.profile.Favoured&Rows != 0 || len(b.open) == 1 && b.maybe(Rows, 8) {
		b.drawRow()
	}
	if acc := b.accumulator; acc.text != "" {
		update := pick(b.Rand, "%s += %s", "%s += %s", "%s = min(%[1]s, %s)", "%s = %[1]s/2 + (%s)")
		b.emit(update, bare(acc.text), bare(b.result(acc.typ)))
		return
	}
	if b.profile.scans {
		for range pick(b.Rand, 1, 1, 2) {
			b.drawScan()
		}
	}
	reductions := 0
	// After a cancel, a reduction may hold the terms of later iterations.
	if b.hazard == nil || b.hazard.Effect != Cancel {
		reductions = pick(b.Rand, 0, 0, 0, 1, 1, 2)
	}
	if reductions == 0 || b.stopsEarly() || b.chance(50) {
		for range pick(b.Rand, 1, 1, 2) {
			b.drawStatement()
		}
	}
	for range reductions {
		b.drawReduction()
	}
	if !b.allUsed() {
		b.drawStore()
	}
}

func (b *builder) allUsed() bool { return len(b.unused) == 0 && !b.anyIndexUnused() }

func (b *builder) drawLocal() {
	t, name := b.usualType(), b.fresh("x")
	if b.maybe(Helpers, 12) {
		high := b.fresh("x")
		b.emit("%s, %s := ordered(%s, %s)", name, high, bare(b.result(t)), bare(b.expr(t, 0)))
		b.declare(high, t)
	} else {
		b.emit("%s := %s", name, bare(b.result(t)))
	}
	if b.chance(40) { // a select
		b.when(b.condition(), func() { b.emit("%s = %s", name, bare(b.operand(t, 2))) })
	}
	b.declare(name, t)
}

func (b *builder) when(condition string, draw func()) {
	b.emit("if %s {", bare(condition))
	b.scoped(draw)
	b.emit("}")
}

func (b *builder) drawStore() {
	out := b.newOutput(b.usualType())
	b.store(out, b.result(out.elem))
}

func (b *builder) drawStatement() {
	switch {
	case b.maybe(Branches, 25):
		b.drawIf()
	case b.maybe(Branches, 12):
		b.drawSwitch()
	case b.maybe(Booleans, 8):
		b.drawFlagStore()
	case len(b.open) == 1 && b.hazard == nil && b.maybe(Gathers, 5):
		b.drawScatter()
	case len(b.open) > 1 && !b.stopsEarly() && b.maybe(InnerChains, 10):
		b.drawRecurrence()
	default:
		b.drawStore()
	}
}

func (b *builder) drawIf() {
	out := b.newOutput(b.usualType())
	b.when(b.condition(), func() {
		b.store(out, b.result(out.elem))
		if b.chance(60) {
			b.emit("} else {")
			b.store(out, b.expr(out.elem, 1))
		}
	})
}

func (b *builder) drawSwitch() {
	out := b.newOutput(b.usualType())
	tag, cases := "", []string{"0", "1, 3"}
	if b.chance(50) {
		tag = bare(b.indexInput(5))
	} else {
		cases = []string{bare(b.condition()), bare(b.condition())}
	}
	b.emit("switch %s {", tag)
	b.emit("case %s:", cases[0])
	b.store(out, b.result(out.elem))
	if b.chance(20) {
		b.emit("fallthrough")
	}
	b.emit("case %s:", cases[1])
	if b.chance(40) {
		b.emit("if %s {\nbreak\n}", bare(b.condition()))
	}
	b.store(out, b.expr(out.elem, 1))
	if b.chance(60) {
		b.emit("default:")
		b.store(out, b.expr(out.elem, 0))
	}
	b.emit("}")
}

// drawRecurrence draws a dependence that only the innermost loop carries.
func (b *builder) drawRecurrence() {
	b.hasChain = true
	b.carry(len(b.open) - 1)
}

// carry stores to an element that the loop at depth d reads a few iterations
// earlier or later.
func (b *builder) carry(d int) {
	s := b.plainShape()
	distance := b.between(1, 3) * b.open[d].step
	s.axes[d].reach = distance
	a := b.newArray("chain", b.main, s)
	to, from := a.moved(d, distance), a.own()
	if b.chance(40) {
		to, from = from, to
	}
	b.subtract(b.element(a, to), b.element(a, from))
}

// plainShape has a unit subscript for each open loop.
func (b *builder) plainShape() shape {
	s := shape{layout: pick(b.Rand, flat, flat, fixed), axes: unitAxes(b.open)}
	if len(b.open) > 1 && b.chance(40) {
		s.layout = rows
	}
	return s
}

// subtract draws "to = x - from", which carries a change along a chain without overflowing.
func (b *builder) subtract(to, from string) {
	b.emit("%s = %s - %s", to, b.result(b.main), from)
}

// drawPrivates declares variables outside the nest that each iteration writes first.
func (b *builder) drawPrivates() {
	if b.stopsEarly() {
		return
	}
	if b.maybe(Privates, 12) {
		t := b.usualType()
		name, cell := b.outerVariable("last", t)
		cell.markOrderSensitive()
		b.emit("%s = %s", name, bare(b.expr(t, 1)))
		b.declare(name, t)
		if b.chance(40) {
			b.addClause("private(%s)", name)
		}
	}
	if b.maybe(Privates, 8) {
		t, length := b.usualType(), b.between(1, 6)
		work := b.table("work", t, length)
		work.buffer.markOrderSensitive()
		b.emit("for w := range %s {\n%[1]s[w] = %s + %s(w)\n}", work.name, b.expr(t, 1), t)
		b.declare(b.element(work, work.moved(0, -b.IntN(length))), t)
		b.addClause("private(%s)", work.name)
	}
}

package nestgen

import (
	"fmt"

	"github.com/gopar/gopar/tests/randomnests/probe"
)

// binCount is the length of an array that is reduced into.
const binCount = 8

// A target is what a reduction updates.
type target struct {
	variable string // as the clause names it
	element  string // as the body does
	typ      elemType
	buffer   *buffer
}

func (b *builder) drawReduction() {
	draw := func() {
		t := b.usualType()
		switch roll := b.IntN(100); {
		case roll < 12 && b.has(WideReductions):
			b.drawLocation(t)
		case roll < 20 && b.has(WideReductions):
			b.drawBoolean()
		case roll < 35 && !t.isFloat() && b.has(BitOperations):
			b.drawBitwise(b.drawTarget(t))
		case roll < 55:
			b.drawExtreme(b.drawTarget(t))
		case roll < 65:
			b.drawProduct(b.drawTarget(t))
		default:
			b.drawSum(b.drawTarget(t))
		}
	}
	if b.maybe(Branches, 25) {
		b.when(b.condition(), draw)
	} else {
		draw()
	}
}

func (b *builder) drawTarget(t elemType) target {
	// A panic leaves a reduction's value open, so only a local may hold it.
	switch inMemory := !b.stopsEarly(); {
	case inMemory && b.maybe(WideReductions, 15):
		bins := b.table("bins", t, binCount)
		bins.buffer.markBinned()
		return target{bins.name, fmt.Sprintf("%s[%s]", bins.name, b.bin()), t, bins.buffer}
	case b.maybe(WideReductions, 12):
		name, m := b.outerCopy("bins", fmt.Sprintf("[%d]%s", binCount, t), t)
		m.markBinned()
		return target{name, fmt.Sprintf("%s[%s]", name, b.bin()), t, m}
	case b.chance(10):
		name, m := b.outerCopy("totals", "record["+t.name+"]", t)
		return target{name + ".Y", name + ".Y", t, m}
	case inMemory && b.chance(10):
		name := b.fresh("totals")
		m := b.newBuffer(name, t)
		b.smallParam(name, "*record["+t.name+"]", m, always(0))
		return target{name + ".Z", name + ".Z", t, m}
	default:
		name, m := b.outerVariable("total", t)
		return target{name, name, t, m}
	}
}

func (b *builder) bin() string {
	name := b.fresh("bin")
	b.emit("%s := %s", name, bare(b.indexInput(binCount)))
	return name
}

func (b *builder) declareReduction(operator, variable string) {
	switch roll := b.IntN(100); {
	case b.scanning:
		b.kernel.last().directives.add("//par:scan %s(%s)", operator, variable)
	case roll < 60:
		b.kernel.last().directives.add("//par:reduction %s(%s)", operator, variable)
	case roll < 80:
		b.addClause("reduction(%s(%s))", operator, variable)
	case operator == "sum":
		b.addClause("reduction(+:%s)", variable)
	default:
		b.addClause("reduction(%s:%s)", operator, variable)
	}
}

// floatTerm draws a term whose reduction either is exact in any order, or
// stays close to the sequential one.
func (b *builder) floatTerm(to target, exact, rounded probe.Fill) string {
	fill := exact
	// With a hazard the loop may run in source order under one configuration only.
	// A scan's values go on into arithmetic that would magnify their rounding.
	if b.hazard == nil && !b.scanning && b.chance(60) {
		fill = rounded
		to.buffer.update(func(_ int, m *probe.Buffer) { m.Rounded = true })
	}
	to.buffer.setFill(fill)
	_, term := b.dedicatedInput(to.typ, fill)
	if b.chance(50) {
		_, other := b.dedicatedInput(to.typ, fill)
		return "(" + term + " * " + other + ")"
	}
	return term
}

func (b *builder) drawSum(to target) {
	b.declareReduction("sum", to.variable)
	forms := []string{"%s += %s", "%s += %s", "%[1]s = %[1]s + %[2]s", "%s = %s + %[1]s"}
	if to.typ.isFloat() {
		term := b.floatTerm(to, probe.Small, probe.Positive)
		if !to.buffer.rounds[0].Rounded { // a rounded difference could cancel
			forms = append(forms, "%s -= %s")
		}
		b.emit(pick(b.Rand, forms...), to.element, term)
		return
	}
	forms = append(forms, "%s -= %s", "%s = %[1]s - %s")
	b.emit(pick(b.Rand, forms...), to.element, b.result(to.typ))
	if b.chance(20) {
		b.emit("%s%s", to.element, pick(b.Rand, "++", "--"))
	}
}

func (b *builder) drawProduct(to target) {
	b.declareReduction("product", to.variable)
	var term string
	if to.typ.isFloat() {
		term = b.floatTerm(to, probe.Signs, probe.NearOne)
	} else { // odd factors, or the product would soon be zero
		term = "(" + b.result(to.typ) + "*2 + 1)"
	}
	b.emit(pick(b.Rand, "%s *= %s", "%s = %[1]s * %s"), to.element, term)
}

func (b *builder) drawBitwise(to target) {
	operator := pick(b.Rand, "and", "or", "xor")
	b.declareReduction(operator, to.variable)
	symbol := map[string]string{"and": "&", "or": "|", "xor": "^"}[operator]
	b.emit(pick(b.Rand, "%s %s= %s", "%s = %[1]s %s %s"), to.element, symbol, b.result(to.typ))
}

// candidate declares a local to compare with the best so far, and picks the comparison.
func (b *builder) candidate(t elemType, operator string) (name, comparison string) {
	name = b.fresh("x")
	b.emit("%s := %s", name, bare(b.result(t)))
	return name, map[string]string{"min": "<", "max": ">"}[operator] + pick(b.Rand, "", "", "=")
}

func (b *builder) drawExtreme(to target) {
	operator := pick(b.Rand, "min", "max")
	b.declareReduction(operator, to.variable)
	switch {
	case b.chance(40):
		x, comparison := b.candidate(to.typ, operator)
		b.emit("if %s %s %s {\n%[3]s = %[1]s\n}", x, comparison, to.element)
		if to.typ.isFloat() { // zeros of both signs tie
			to.buffer.markOrderSensitive()
		}
	case to.typ == float64Type && b.maybe(Rounding, 50):
		function := map[string]string{"min": "math.Min", "max": "math.Max"}[operator]
		b.emit("%s = %s(%[1]s, %[3]s)", to.element, function, bare(b.result(to.typ)))
	default:
		b.emit(pick(b.Rand, "%s = %s(%[1]s, %[3]s)", "%s = %s(%s, %[1]s)"), to.element, operator, bare(b.result(to.typ)))
	}
}

func (b *builder) drawLocation(t elemType) {
	operator := pick(b.Rand, "min", "max")
	best, bestCell := b.outerVariable("best", t)
	where, whereCell := b.outerVariable("where", intType)
	bestCell.markOrderSensitive()
	whereCell.markOrderSensitive()
	b.kernel.last().directives.add("//par:reduction %sloc(%s, %s)", operator, best, where)
	x, comparison := b.candidate(t, operator)
	b.emit("if %s %s %s {", x, comparison, best)
	b.emit(pick(b.Rand, "%s, %s = %s, %s", "%[1]s = %[3]s\n%[2]s = %[4]s"), best, where, x, bare(pick(b.Rand, b.open...).useIndex()))
	b.emit("}")
}

func (b *builder) drawBoolean() {
	name, operator := b.fresh("flag"), pick(b.Rand, "and", "or")
	b.cell(name, intType).setFill(probe.Zeros)
	b.kernel.before.add("%s := %t", name, operator == "and")
	b.kernel.after.add("if %s {\n*%[1]sCell = 1\n}", name)
	b.declareReduction(operator, name)
	forms := []string{"%s = %[1]s && (%s)", "if %[2]s {\n%[1]s = false\n}"}
	if operator == "or" {
		forms = []string{"%s = %[1]s || (%s)", "if %[2]s {\n%[1]s = true\n}"}
	}
	b.emit(pick(b.Rand, forms...), name, bare(b.condition()))
}

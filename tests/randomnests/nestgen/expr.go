package nestgen

import (
	"fmt"
	"slices"
	"strings"
)

// Every function here returns an operand: a binary expression comes in
// parentheses. None returns a constant but constant, so no expression
// overflows or divides by zero at compile time. Any may first emit statements.

// bare strips the parentheses around a whole expression.
func bare(x string) string {
	if !strings.HasPrefix(x, "(") {
		return x
	}
	depth := 0
	for i, c := range x {
		switch c {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 && i < len(x)-1 {
			return x
		}
	}
	return x[1 : len(x)-1]
}

// result draws the value of a statement, which reads all locals that are still unused.
func (b *builder) result(t elemType) string {
	unused := b.unused
	b.unused = nil
	x := b.expr(t, b.between(0, 2))
	if b.anyIndexUnused() {
		in := b.newInput(t, b.open)
		unused = append(unused, b.load(in, in.own()))
	}
	for _, l := range b.open {
		if !l.indexUsed { // the subscript was a running offset
			unused = append(unused, value{l.useIndex(), intType})
		}
	}
	for _, v := range unused {
		x = fmt.Sprintf("(%s %s %s)", b.convert(v, t), pick(b.Rand, "+", "-", "*"), x)
	}
	return x
}

func (b *builder) anyIndexUnused() bool {
	return slices.ContainsFunc(b.open, func(l *loop) bool { return !l.indexUsed })
}

func (b *builder) expr(t elemType, depth int) string {
	if depth == 0 {
		return b.convert(b.leaf(t), t)
	}
	x := b.expr(t, depth-1)
	switch roll := b.IntN(100); {
	case roll < 12:
		return fmt.Sprintf("%s(%s, %s)", pick(b.Rand, "min", "max"), bare(x), bare(b.operand(t, depth)))
	case roll < 16:
		return "(-" + x + ")"
	case roll < 20:
		return fmt.Sprintf("(%s - %s)", pick(b.Rand, "0", b.constant(t)), x)
	case roll < 25:
		other := b.anyType()
		return b.convert(value{b.convert(value{x, t}, other), other}, t)
	case roll < 30 && b.has(Helpers):
		return fmt.Sprintf("distance(%s, %s)", bare(x), bare(b.expr(t, depth-1)))
	case roll < 60 && t.isFloat():
		return b.floatOperation(t, x, depth)
	case roll < 48 && b.has(BitOperations):
		return b.bitOperation(t, x, depth)
	case roll < 60 && b.has(Division):
		divisor := b.constant(t)
		if b.chance(60) {
			divisor = "(" + b.expr(t, depth-1) + " | 1)"
		}
		return fmt.Sprintf("(%s %s %s)", x, pick(b.Rand, "/", "%"), divisor)
	default:
		return fmt.Sprintf("(%s %s %s)", x, pick(b.Rand, "+", "-", "*"), b.operand(t, depth))
	}
}

// operand draws the second operand of an operation at the given depth.
func (b *builder) operand(t elemType, depth int) string {
	if b.chance(25) {
		return b.constant(t)
	}
	return b.expr(t, b.IntN(depth))
}

// constant is not zero, and fits every type that a type parameter may be.
func (b *builder) constant(t elemType) string {
	if t.isFloat() {
		return pick(b.Rand, "0.5", "0.1", "2.0", "3.0", "7.0", "1e-30", "1e30")
	}
	return pick(b.Rand, "1", "2", "3", "7", "8", "100")
}

func (b *builder) floatOperation(t elemType, x string, depth int) string {
	wide := func(x string) string { return bare(b.convert(value{x, t}, float64Type)) }
	var call string
	switch roll := b.IntN(100); {
	case roll < 35:
		return fmt.Sprintf("(%s / %s)", x, b.operand(t, depth))
	case roll < 55 && b.has(Rounding):
		call = fmt.Sprintf("math.%s(%s)", pick(b.Rand, "Floor", "Ceil", "Trunc"), wide(x))
	case roll < 65 && b.has(Rounding):
		call = fmt.Sprintf("math.%s(%s, %s)", pick(b.Rand, "Min", "Max"), wide(x), wide(b.expr(t, 0)))
	case roll < 72 && b.has(Rounding):
		call = fmt.Sprintf("math.FMA(%s, %s, %s)", wide(x), wide(b.expr(t, 0)), wide(b.expr(t, 0)))
	default:
		call = fmt.Sprintf(pick(b.Rand, "math.Abs(%s)", "math.Sqrt(%s)", "math.Sqrt(math.Abs(%s))"), wide(x))
	}
	return b.convert(value{call, float64Type}, t)
}

func (b *builder) bitOperation(t elemType, x string, depth int) string {
	shift := pick(b.Rand, "<<", ">>")
	switch b.IntN(5) {
	case 0:
		return "(^" + x + ")"
	case 1:
		return fmt.Sprintf("(%s %s %d)", x, shift, pick(b.Rand, 1, 3, 7, 8, 31, 32, 64))
	case 2: // counts reach past the width, but are never negative
		return fmt.Sprintf("(%s %s (%s & %d))", x, shift, b.expr(t, 0), pick(b.Rand, 7, 63, 127))
	default:
		return fmt.Sprintf("(%s %s %s)", x, pick(b.Rand, "&", "|", "^", "&^"), b.operand(t, depth))
	}
}

func (b *builder) convert(v value, t elemType) string {
	if v.typ == t {
		return v.text
	}
	if v.typ.isFloat() && !t.isFloat() {
		// Go leaves the result open when the value does not fit.
		safe := b.fresh("fits")
		b.emit("%s := %s", safe, bare(v.text))
		b.emit("if !(%s >= 0 && %[1]s <= 127) {\n%[1]s = 1\n}", safe)
		v.text = safe
	}
	return fmt.Sprintf("%s(%s)", t, bare(v.text))
}

// leaf draws a value, most often of type t.
func (b *builder) leaf(t elemType) value {
	if len(b.leaves) > 0 {
		return pick(b.Rand, b.leaves...)
	}
	if b.maybe(Gathers, 6) {
		return b.gather(t)
	}
	input, output := b.inScope(b.inputs), b.inScope(b.outputs)
	switch roll := b.IntN(100); {
	case roll < 8:
		return value{pick(b.Rand, b.open...).useIndex(), intType}
	case roll < 18:
		return b.scalarParam(t)
	case roll < 30 && len(b.locals) > 0:
		return pick(b.Rand, b.locals...)
	case roll >= 30 && roll < 37 && output != nil:
		return b.load(output, output.own())
	case roll >= 37 && roll < 46 && output != nil:
		same := b.alias(output)
		return b.load(same, same.own())
	case input == nil || b.chance(100-25*len(b.inputs)):
		if b.chance(15) {
			t = b.anyType()
		}
		input = b.newInput(t, b.someOpenLoops())
	}
	return b.load(input, b.neighbour(input))
}

// someOpenLoops is all the open loops, or now and then all but one.
func (b *builder) someOpenLoops() []*loop {
	if len(b.open) == 1 || b.chance(70) {
		return b.open
	}
	skip := b.IntN(len(b.open))
	return slices.Delete(slices.Clone(b.open), skip, skip+1)
}

func (b *builder) condition() string {
	if b.maybe(Booleans, 12) {
		return b.flagCondition()
	}
	t := b.usualType()
	switch roll := b.IntN(100); {
	case roll < 15 && b.has(Branches):
		return fmt.Sprintf("(%s %s %s)", b.comparison(t), pick(b.Rand, "&&", "||"), b.condition())
	case roll < 25 && b.has(Branches|Division):
		return fmt.Sprintf("%s%%%d == 0", pick(b.Rand, b.open...).useIndex(), b.between(2, 5))
	case roll < 30 && t.isFloat() && b.has(Rounding):
		return fmt.Sprintf("math.IsNaN(float64(%s))", bare(b.expr(t, 1)))
	case roll < 38:
		return "!(" + b.comparison(t) + ")"
	default:
		return b.comparison(t)
	}
}

func (b *builder) comparison(t elemType) string {
	return fmt.Sprintf("%s %s %s", b.expr(t, b.IntN(2)), pick(b.Rand, "<", "<=", ">", ">=", "<", ">", "==", "!="), b.operand(t, 1))
}

package cuda

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gopar/gopar/internal/ir"
)

// code is a C expression. One of an integer type has the unsigned type of that width, or is a small literal.
type code struct {
	text    string
	binding binding
}

// binding says how loosely the outermost operator binds. Where C's rules surprise, it asks for more parentheses than C does.
type binding int

const (
	postfix binding = iota
	prefix
	product
	sum
	bitwise
	comparison
	logical
	conditional
)

func atom(text string) code { return code{text, postfix} }

// within spells c where an operand must bind at least as tightly as limit.
func (c code) within(limit binding) string {
	if c.binding > limit {
		return "(" + c.text + ")"
	}
	return c.text
}

func call(function string, args ...code) code {
	texts := make([]string, len(args))
	for i, arg := range args {
		texts[i] = arg.text
	}
	return atom(function + "(" + strings.Join(texts, ", ") + ")")
}

func cast(to string, x code) code { return code{"(" + to + ")" + x.within(prefix), prefix} }

func unary(operator string, x code) code { return code{operator + x.within(postfix), prefix} }

func infix(x code, operator string, y code) code {
	own, left, right := bitwise, prefix, prefix
	switch operator {
	case "*", "/", "%":
		own, left = product, product
	case "+", "-":
		own, left, right = sum, sum, product
	case "==", "!=", "<", "<=", ">", ">=":
		own, left, right = comparison, sum, sum
	case "&&", "||":
		own, left, right = logical, comparison, comparison
	}
	return code{x.within(left) + " " + operator + " " + y.within(right), own}
}

func isLiteral(x code) bool { return strings.Trim(x.text, "0123456789") == "" }

// signed returns x as the value that it has in Go.
func signed(k ir.Kind, x code) code {
	if !k.IsSigned() || isLiteral(x) {
		return x
	}
	return cast("i"+strconv.Itoa(k.Width()), x)
}

// suffix tells apart the prelude's functions for each kind.
func suffix(k ir.Kind) string {
	switch {
	case k.IsFloat():
		return "F" + strconv.Itoa(k.Width())
	case k.IsSigned():
		return "I" + strconv.Itoa(k.Width())
	}
	return "U" + strconv.Itoa(k.Width())
}

func (p *printer) constant(e *ir.Expr) code {
	k := e.Kind()
	name := p.types.scalar(k)
	switch n := e.Int(); {
	case k.IsFloat() && (math.IsInf(e.Float(), 0) || math.IsNaN(e.Float())):
		return call("fromBits"+suffix(k), p.constant(ir.IntConst(k.Unsigned(), n)))
	case k.IsFloat():
		text := e.Literal()
		if !strings.ContainsAny(text, ".e") {
			text += ".0"
		}
		if k == ir.Float32 {
			text += "f"
		}
		if text[0] == '-' {
			return code{text, prefix}
		}
		return atom(text)
	case 0 <= n && n <= math.MaxInt32:
		return atom(strconv.FormatInt(n, 10))
	case -math.MaxInt32 <= n && n < 0:
		return cast(name, code{strconv.FormatInt(n, 10), prefix})
	}
	return cast(name, atom(fmt.Sprintf("%#x", e.Bits)))
}

// wrapped cuts down a result that C computes as an int.
func (p *printer) wrapped(k ir.Kind, x code) code {
	if k.IsInteger() && k.Size() < 4 {
		return cast(p.types.scalar(k), x)
	}
	return x
}

var floatFunctions = map[ir.Op]string{
	ir.Abs: "fabs", ir.Sqrt: "sqrt", ir.Floor: "floor", ir.Ceil: "ceil", ir.Trunc: "trunc", ir.RoundToEven: "rint", ir.Copysign: "copysign", ir.FMA: "fma",
}

// apply spells an operation on operands of kind k that cannot panic.
func (p *printer) apply(op ir.Op, k ir.Kind, args ...code) code {
	x, y := args[0], args[len(args)-1]
	switch {
	case floatFunctions[op] != "":
		return call(floatFunctions[op]+map[ir.Kind]string{ir.Float32: "f"}[k], args...)
	case op == ir.Min || op == ir.Max || op == ir.MathMin || op == ir.MathMax:
		return call(op.String()+suffix(k), x, y)
	case op == ir.Neg || op == ir.Not:
		return p.wrapped(k, unary(op.String(), x))
	case op == ir.Complement:
		return p.wrapped(k, unary("~", x))
	case op == ir.AndNot:
		return p.wrapped(k, infix(x, "&", unary("~", cast(p.types.scalar(k), y))))
	case op == ir.Select:
		return code{x.within(comparison) + " ? " + args[1].within(comparison) + " : " + y.within(comparison), conditional}
	case op == ir.Eq || op == ir.Ne:
		return infix(x, op.String(), y)
	case op.IsComparison():
		return infix(signed(k, x), op.String(), signed(k, y))
	case (op == ir.Div || op == ir.Rem) && k.IsSigned() && isLiteral(y) && y.text != "0":
		return cast(p.types.scalar(k), infix(signed(k, x), op.String(), y))
	case (op == ir.Div || op == ir.Rem) && k.IsSigned():
		return call(map[ir.Op]string{ir.Div: "div", ir.Rem: "rem"}[op]+suffix(k), x, y)
	case op.IsShift():
		return p.shift(op, k, x, y)
	case op == ir.Mul && k.Size() == 2: // as ints, they could overflow
		x = cast("u32", x)
	}
	return p.wrapped(k, infix(x, op.String(), y))
}

func (p *printer) shift(op ir.Op, k ir.Kind, x, count code) code {
	if op == ir.Shl {
		k = k.Unsigned()
	}
	if n, err := strconv.Atoi(count.text); err != nil || n >= k.Width() {
		return call(map[ir.Op]string{ir.Shl: "shl", ir.Shr: "shr"}[op]+suffix(k), x, count)
	}
	if k.IsSigned() {
		return cast(p.types.scalar(k), infix(signed(k, x), ">>", count))
	}
	return p.wrapped(k, infix(x, op.String(), count))
}

func (p *printer) convert(from, to ir.Kind, x code) code {
	switch {
	case from.IsFloat() && to.IsInteger() && to != ir.Uint64:
		x = cast("i64", x)
	case from.IsInteger() && to.IsInteger() && from.Size() == to.Size():
		return x
	case to.IsFloat() || to.Size() > from.Size():
		x = signed(from, x)
	}
	return cast(p.types.scalar(to), x)
}

// bitcast converts between a float and its bits.
func (p *printer) bitcast(from, to ir.Kind, x code) code {
	if from.IsFloat() {
		return call("bits"+suffix(from), x)
	}
	p.types.scalar(to)
	return call("fromBits"+suffix(to), cast(p.types.scalar(from), x))
}

package ir

import (
	"cmp"
	"math"
	"slices"
)

// Fold returns the constant that e computes, if it is arithmetic on constants. It
// returns e itself otherwise, and when e would panic or Go leaves its value open.
func Fold(e *Expr) *Expr {
	if !e.Op.IsArithmetic() || slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.Op != Const }) {
		return e
	}
	x, y := e.Args[0], e.Args[len(e.Args)-1]
	var folded *Expr
	switch {
	case e.Op == Select && x.Bits != 0:
		folded = e.Args[1]
	case e.Op == Select:
		folded = y
	case e.Op == Convert:
		folded = foldConversion(x, e.Kind())
	case e.Op == Bitcast && e.Kind().IsInteger():
		folded = IntConst(e.Kind(), x.Int())
	case e.Op == Bitcast:
		folded = &Expr{Op: Const, Type: e.Type, Bits: IntConst(e.Kind().Unsigned(), x.Int()).Bits}
	case e.Op.IsComparison():
		folded = foldComparison(e.Op, x, y)
	case x.Kind() == Bool:
		folded = BoolConst(map[Op]uint64{Not: x.Bits ^ 1, AndThen: x.Bits & y.Bits, OrElse: x.Bits | y.Bits}[e.Op] != 0)
	case e.Op == FMA && e.Kind() == Float32: // by way of float64 it would round twice
	case e.Op == FMA:
		folded = FloatConst(e.Kind(), math.FMA(x.Float(), e.Args[1].Float(), y.Float()))
	case x.Kind().IsFloat():
		// Rounding first to float64 is harmless: it has more than twice float32's precision.
		folded = FloatConst(e.Kind(), foldFloat(e.Op, x.Float(), y.Float()))
	case e.Op.IsShift() && y.Kind().IsSigned() && y.Int() < 0, (e.Op == Div || e.Op == Rem) && y.Bits == 0:
	case x.Kind().IsSigned():
		folded = IntConst(e.Kind(), foldInteger(e.Op, x.Int(), y.Int()))
	default:
		folded = IntConst(e.Kind(), int64(foldInteger(e.Op, x.Bits, y.Bits)))
	}
	if folded == nil {
		return e
	}
	return &Expr{Op: Const, Type: folded.Type, Bits: folded.Bits, Pos: e.Pos}
}

func foldConversion(x *Expr, to Kind) *Expr {
	switch from := x.Kind(); {
	case from.IsFloat() && to.IsFloat():
		return FloatConst(to, x.Float())
	case from.IsFloat():
		whole := math.Trunc(x.Float())
		if !(math.Abs(whole) < 1<<63) || to.IsUnsigned() && whole < 0 || IntConst(to, int64(whole)).Int() != int64(whole) {
			return nil
		}
		return IntConst(to, int64(whole))
	case to.IsInteger():
		return IntConst(to, x.Int())
	case from.IsSigned():
		return rounded(x.Int(), to)
	}
	return rounded(x.Bits, to)
}

func rounded[T int64 | uint64](n T, to Kind) *Expr {
	if to == Float32 {
		return FloatConst(to, float64(float32(n)))
	}
	return FloatConst(to, float64(n))
}

func foldComparison(op Op, x, y *Expr) *Expr {
	switch {
	case x.Kind().IsFloat():
		return BoolConst(compare(op, x.Float(), y.Float()))
	case x.Kind().IsSigned():
		return BoolConst(compare(op, x.Int(), y.Int()))
	}
	return BoolConst(compare(op, x.Bits, y.Bits))
}

func compare[T cmp.Ordered](op Op, x, y T) bool {
	return [...]bool{Eq: x == y, Ne: x != y, Lt: x < y, Le: x <= y, Gt: x > y, Ge: x >= y}[op]
}

var unaryFloat = map[Op]func(float64) float64{
	Abs: math.Abs, Sqrt: math.Sqrt, Floor: math.Floor, Ceil: math.Ceil, Trunc: math.Trunc, RoundToEven: math.RoundToEven,
}

func foldFloat(op Op, x, y float64) float64 {
	if f := unaryFloat[op]; f != nil {
		return f(x)
	}
	switch op {
	case MathMin:
		return math.Min(x, y)
	case MathMax:
		return math.Max(x, y)
	case Copysign:
		return math.Copysign(x, y)
	}
	return foldNumber(op, x, y)
}

func foldInteger[T int64 | uint64](op Op, x, y T) T {
	switch op {
	case Complement:
		return ^x
	case Rem:
		return x % y
	case And:
		return x & y
	case Or:
		return x | y
	case Xor:
		return x ^ y
	case AndNot:
		return x &^ y
	case Shl:
		return x << uint64(y)
	case Shr:
		return x >> uint64(y)
	}
	return foldNumber(op, x, y)
}

func foldNumber[T int64 | uint64 | float64](op Op, x, y T) T {
	switch op {
	case Neg:
		return -x
	case Add:
		return x + y
	case Sub:
		return x - y
	case Mul:
		return x * y
	case Div:
		return x / y
	case Min:
		return min(x, y)
	case Max:
		return max(x, y)
	}
	panic("ir: cannot fold " + op.String())
}

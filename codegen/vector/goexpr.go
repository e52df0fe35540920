package vector

import (
	"go/token"
	"go/types"
	"strings"

	"github.com/gopar/gopar/internal/ir"
	"github.com/gopar/gopar/internal/names"
)

// code is a Go expression, with the precedence of its outermost operator.
type code struct {
	text       string
	precedence int
}

func primary(text string) code { return code{text, token.HighestPrec} }

func called(function string, args ...string) code {
	return primary(function + "(" + strings.Join(args, ", ") + ")")
}

// within spells c where an operand must have at least the given precedence.
func (c code) within(precedence int) string {
	if c.precedence < precedence {
		return "(" + c.text + ")"
	}
	return c.text
}

func unary(operator string, x code) code {
	return code{operator + x.within(token.HighestPrec), token.UnaryPrec}
}

func binary(x code, operator token.Token, y code) code {
	precedence := operator.Precedence()
	return code{x.within(precedence) + " " + operator.String() + " " + y.within(precedence+1), precedence}
}

var operators = map[ir.Op]token.Token{
	ir.Add: token.ADD, ir.Sub: token.SUB, ir.Mul: token.MUL, ir.Div: token.QUO, ir.Rem: token.REM,
	ir.And: token.AND, ir.Or: token.OR, ir.Xor: token.XOR, ir.AndNot: token.AND_NOT, ir.Shl: token.SHL, ir.Shr: token.SHR,
	ir.Eq: token.EQL, ir.Ne: token.NEQ, ir.Lt: token.LSS, ir.Le: token.LEQ, ir.Gt: token.GTR, ir.Ge: token.GEQ,
	ir.AndThen: token.LAND, ir.OrElse: token.LOR,
}

// basicName returns the type in which generated Go computes a kind.
func basicName(kind ir.Kind) string {
	switch kind {
	case ir.Int64:
		return "int"
	case ir.Uint64:
		return "uint"
	}
	return kind.String()
}

// arithmetic spells the operations that Go has an operator or a conversion for.
type arithmetic struct {
	names *names.Scope
	// scalar spells any expression, as a value of its kind's basic type or as an untyped constant.
	scalar func(*ir.Expr) code
}

func (a arithmetic) typeName(kind ir.Kind) string { return a.names.Builtin(basicName(kind)) }

func (a arithmetic) converted(kind ir.Kind, x code) code { return called(a.typeName(kind), x.text) }

// typed is scalar for a place where nothing else would give a constant its type.
func (a arithmetic) typed(e *ir.Expr) code {
	if e.Op == ir.Const && e.Kind() != ir.Bool {
		return a.converted(e.Kind(), a.scalar(e))
	}
	return a.scalar(e)
}

func (a arithmetic) literal(e *ir.Expr) code {
	if e.Kind() == ir.Bool {
		return primary(a.names.Builtin(e.Literal()))
	}
	return code{e.Literal(), token.UnaryPrec}
}

// operation spells an operator or a conversion. No such expression is constant, as those are folded.
func (a arithmetic) operation(e *ir.Expr) code {
	x, y := e.Args[0], e.Args[len(e.Args)-1]
	switch {
	case e.Op == ir.Convert:
		return a.converted(e.Kind(), a.scalar(x))
	case len(e.Args) == 1:
		return unary(e.Op.String(), a.scalar(x))
	case e.Op.IsShift():
		return binary(a.typed(x), operators[e.Op], a.scalar(y))
	case e.Op == ir.Add && y.Op == ir.Const && e.Kind().IsInteger():
		if negated := ir.IntConst(e.Kind().Signed(), -y.Int()); negated.Int() > 0 {
			return binary(a.scalar(x), token.SUB, a.scalar(ir.IntConst(e.Kind(), negated.Int())))
		}
	case e.Op == ir.Mul && e.Kind().IsFloat(): // the conversion forbids fusing
		return a.converted(e.Kind(), binary(a.scalar(x), token.MUL, a.scalar(y)))
	}
	return binary(a.scalar(x), operators[e.Op], a.scalar(y))
}

// isBasic reports whether t is the very type in which generated Go computes kind.
func isBasic(t types.Type, kind ir.Kind) bool {
	return types.Identical(t, types.Universe.Lookup(basicName(kind)).Type())
}

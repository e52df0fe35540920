package actualize

import (
	"fmt"
	"go/token"
	"math"
)

// Term is an int that a guard can compute without side effects.
type Term struct {
	Kind  TermKind
	Value int64       // of a Constant
	Path  Path        // of a Load or a Length
	Op    token.Token // of an Operation: ADD, SUB, MUL, or QUO or REM by a positive constant
	X, Y  *Term
}

// TermKind says how a term is computed.
type TermKind int

// The kinds of term.
const (
	Constant TermKind = iota
	Load
	Length
	Operation
	Least
	Greatest
)

// Span is the integers from Lo to Hi, both included. A nil bound is unknown.
type Span struct{ Lo, Hi *Term }

// Exact reports whether the span is one integer.
func (s Span) Exact() bool { return s.Lo != nil && s.Lo.key() == s.Hi.key() }

func exactly(t *Term) Span { return Span{t, t} }

// constant returns nil for a value that is not an int on every platform.
func constant(value int64) *Term {
	if value < -math.MaxInt32 || value > math.MaxInt32 {
		return nil
	}
	return &Term{Value: value}
}

func (t *Term) is(value int64) bool { return t != nil && t.Kind == Constant && t.Value == value }

func (t *Term) isConstant() bool { return t != nil && t.Kind == Constant }

func (t *Term) key() string {
	switch {
	case t == nil:
		return "?"
	case t.Kind == Load || t.Kind == Length:
		return fmt.Sprint(t.Kind, t.Path.key())
	}
	return fmt.Sprint("(", t.Kind, t.Value, t.Op, t.X.key(), t.Y.key(), ")")
}

// apply returns x op y. It folds constants, which the compiler would otherwise check for range.
func apply(op token.Token, x, y *Term) *Term {
	switch {
	case x == nil || y == nil:
		return nil
	case op == token.SUB && y.isConstant():
		return apply(token.ADD, x, constant(-y.Value))
	case x.isConstant() && y.isConstant():
		return fold(op, x.Value, y.Value)
	case op == token.ADD && x.isConstant():
		return apply(op, y, x)
	case op == token.ADD && y.is(0), op == token.MUL && y.is(1):
		return x
	case op == token.ADD && y.isConstant() && x.Op == token.ADD && x.Y.isConstant():
		return apply(op, x.X, constant(x.Y.Value+y.Value))
	case op == token.MUL && (x.is(0) || y.is(0)):
		return constant(0)
	}
	return &Term{Kind: Operation, Op: op, X: x, Y: y}
}

func fold(op token.Token, x, y int64) *Term {
	switch op {
	case token.ADD:
		return constant(x + y)
	case token.MUL:
		return constant(x * y)
	case token.QUO:
		return constant(x / y)
	}
	return constant(x % y)
}

// extreme returns the Least or the Greatest of x and y.
func extreme(kind TermKind, x, y *Term) *Term {
	switch {
	case x == nil || y == nil:
		return nil
	case x.isConstant() && y.isConstant() && (x.Value < y.Value) != (kind == Least):
		return y
	case x.isConstant() && y.isConstant(), x.key() == y.key():
		return x
	}
	return &Term{Kind: kind, X: x, Y: y}
}

func (s Span) plus(n int64) Span { return s.combine(token.ADD, exactly(constant(n))) }

// combine bounds x op y, for any x in s and y in t.
func (s Span) combine(op token.Token, t Span) Span {
	byPositive := t.Exact() && t.Lo.isConstant() && t.Lo.Value > 0
	switch {
	case op == token.ADD, byPositive && (op == token.MUL || op == token.QUO || op == token.REM && s.Exact()):
		return Span{apply(op, s.Lo, t.Lo), apply(op, s.Hi, t.Hi)}
	case op == token.SUB:
		return Span{apply(op, s.Lo, t.Hi), apply(op, s.Hi, t.Lo)}
	case op == token.MUL && t.Exact():
		first, last := apply(op, s.Lo, t.Lo), apply(op, s.Hi, t.Lo)
		return Span{extreme(Least, first, last), extreme(Greatest, first, last)}
	case op == token.MUL && s.Exact():
		return t.combine(op, s)
	}
	return Span{}
}

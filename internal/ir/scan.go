package ir

import (
	"slices"

	"github.com/gopar/gopar/internal/nest"
)

// Scan is a reduction whose running value the nest reads. For
//
//	if x[i] > 0 { out[n] = x[i]; n++ }
//
// the nest's Body has three parts:
//
//	var n.term = 0                            the terms, which store to no shared memory,
//	if x[i] > 0 { n.term = n.term + 1 }
//	n.before, n.after = prefix n.term         a Prefix for each scan,
//	var n = n.before                          and the body as written, with a local for the running value.
//	if x[i] > 0 { out[n] = x[i]; n = n.after }
//
// The last part reads no local of the first, but for the inductions, which the first does not change.
// Running the terms of any iterations, however often and however early, changes no result.
type Scan struct {
	Source *nest.Reduction
	Kind   Kind
	// Unread is set when the nest makes only the terms, and so needs no running value but the last.
	Unread bool
}

// Prefix declares two locals. Before is the scan's value before the loop, combined with the terms of all earlier
// iterations, and After is that with Term too. It stands only in a nest's own Body, where no Exit skips it.
type Prefix struct {
	Scan          *Scan
	Term          *Expr
	Before, After *Var
}

// Parts implements Stmt.
func (s *Prefix) Parts() ([]**Expr, []*[]Stmt) { return []**Expr{&s.Term}, nil }

// Phases splits the Body of a nest with scans.
func (n *Nest) Phases() (terms []Stmt, prefixes []*Prefix, rest []Stmt) {
	first := slices.IndexFunc(n.Body, func(s Stmt) bool { _, ok := s.(*Prefix); return ok })
	for _, s := range n.Body[first : first+len(n.Scans)] {
		prefixes = append(prefixes, s.(*Prefix))
	}
	return n.Body[:first:first], prefixes, n.Body[first+len(n.Scans):]
}

var scanOps = map[nest.Form]Op{
	nest.Add: Add, nest.Multiply: Mul, nest.And: And, nest.Or: Or, nest.Xor: Xor,
	nest.Min: Min, nest.Max: Max, nest.MathMin: MathMin, nest.MathMax: MathMax,
	nest.Less: Lt, nest.LessEq: Le, nest.Greater: Gt, nest.GreaterEq: Ge,
}

// Op returns the scan's operator, or for "if x < m { m = x }" on floats the comparison.
func (s *Scan) Op() Op {
	switch op := scanOps[s.Source.Form]; {
	case s.Kind.IsFloat() || !op.IsComparison():
		return op
	case op == Lt || op == Le:
		return Min
	}
	return Max
}

// Identity returns the term of an iteration that makes no update.
func (s *Scan) Identity() *Expr {
	switch op := s.Op(); {
	case s.Kind == Bool:
		return BoolConst(op == And)
	case op == Gt || op == Ge:
		return Identity(Max, s.Kind)
	default:
		return Identity(op, s.Kind)
	}
}

// Combine returns the value of two adjacent runs of terms. It is associative, but for rounding; its operands cannot change places.
func (s *Scan) Combine(earlier, later *Expr) *Expr {
	op := s.Op()
	switch {
	case op.IsComparison():
		return Apply(Select, Apply(op, later, earlier), later, earlier)
	case s.Kind == Bool:
		op = map[Op]Op{And: AndThen, Or: OrElse, Xor: Ne}[op]
	}
	return Apply(op, earlier, later)
}

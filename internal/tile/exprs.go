package tile

import (
	"fmt"

	"github.com/gopar/gopar/internal/ir"
	"github.com/gopar/gopar/internal/sym"
)

// axes is the set of loops in which a value may change.
type axes uint8

// carried marks a value that depends on an accumulator, and so on all three loops in a way of its own.
const carried axes = 1 << 3

func along(axis Axis) axes { return 1 << axis }

// exprs makes expressions. Equal ones are the same pointer.
type exprs struct {
	interned map[exprKey]*ir.Expr
	axes     map[*ir.Expr]axes
	counters [3]*ir.Var

	table sym.Table
	atoms map[*ir.Expr]*sym.Atom
	polys map[*ir.Expr]sym.Poly
}

type exprKey struct {
	op   ir.Op
	kind ir.Kind
	args string
	v    *ir.Var
	bits uint64
	zero *ir.Type // of a composite without operands, which tell any other's type
}

func newExprs() *exprs {
	x := &exprs{interned: map[exprKey]*ir.Expr{}, axes: map[*ir.Expr]axes{}, atoms: map[*ir.Expr]*sym.Atom{}, polys: map[*ir.Expr]sym.Poly{}}
	for axis, name := range [...]string{Row: "row", Column: "column", Depth: "depth"} {
		x.counters[axis] = x.symbol(name, ir.Int64, along(Axis(axis)))
	}
	return x
}

// intern takes an expression whose operands are interned, or constant.
func (x *exprs) intern(e *ir.Expr) *ir.Expr {
	e = ir.Fold(e)
	k := exprKey{op: e.Op, kind: e.Kind(), v: e.Var, bits: e.Bits}
	if e.Op == ir.Composite && len(e.Args) == 0 {
		k.zero = e.Type
	}
	args := make([]*ir.Expr, len(e.Args))
	var moves axes
	for i, arg := range e.Args {
		if args[i] = arg; arg.Op == ir.Const {
			args[i] = x.intern(arg)
		}
		k.args += fmt.Sprintf("%p", args[i])
		moves |= x.axes[args[i]]
	}
	if x.interned[k] == nil {
		x.interned[k] = e.With(args...)
		x.axes[x.interned[k]] = moves
	}
	return x.interned[k]
}

// symbol returns a new variable that changes along the given axes.
func (x *exprs) symbol(name string, kind ir.Kind, moves axes) *ir.Var {
	v := &ir.Var{Name: name, Type: kind.Type()}
	x.axes[x.ref(v)] = moves
	return v
}

func (x *exprs) ref(v *ir.Var) *ir.Expr     { return x.intern(v.Ref()) }
func (x *exprs) counter(axis Axis) *ir.Expr { return x.ref(x.counters[axis]) }
func (x *exprs) truth(b bool) *ir.Expr      { return x.intern(ir.BoolConst(b)) }
func (x *exprs) integer(n int64) *ir.Expr   { return x.intern(ir.IntConst(ir.Int64, n)) }
func (x *exprs) axesOf(e *ir.Expr) axes     { return x.axes[e] }

// apply makes an arithmetic operation, and simplifies the logic that branches give rise to.
func (x *exprs) apply(op ir.Op, args ...*ir.Expr) *ir.Expr {
	first, last := args[0], args[len(args)-1]
	switch {
	case op == ir.Not && first.Op == ir.Not:
		return first.Args[0]
	case op == ir.Select && first.Op == ir.Const:
		return args[2-first.Bits]
	case op == ir.Select && first.Op == ir.Not:
		return x.apply(op, first.Args[0], last, args[1])
	case op == ir.Select && args[1] == last:
		return last
	case (op == ir.AndThen || op == ir.OrElse) && last.Op == ir.Const:
		first, last = last, first
		fallthrough
	case (op == ir.AndThen || op == ir.OrElse) && first.Op == ir.Const:
		if (first.Bits != 0) == (op == ir.OrElse) {
			return first
		}
		return last
	}
	return x.intern(ir.Apply(op, args...))
}

// rewrite replaces the parts of e for which rule returns something, outermost first.
func (x *exprs) rewrite(e *ir.Expr, done map[*ir.Expr]*ir.Expr, rule func(*ir.Expr) *ir.Expr) *ir.Expr {
	if done[e] == nil {
		done[e] = rule(e)
	}
	if done[e] == nil {
		args := make([]*ir.Expr, len(e.Args))
		for i, arg := range e.Args {
			args[i] = x.rewrite(arg, done, rule)
		}
		done[e] = x.intern(e.With(args...))
	}
	return done[e]
}

// Uses lists the variables that exprs mention outside their invariant paths, in order of appearance.
func Uses(exprs ...*ir.Expr) (vars []*ir.Var) {
	seen := map[*ir.Expr]bool{nil: true}
	var visit func(*ir.Expr)
	visit = func(e *ir.Expr) {
		if seen[e] {
			return
		}
		if seen[e] = true; e.Op == ir.Ref && e.Var.Origin == ir.Local {
			vars = append(vars, e.Var)
		}
		for _, arg := range e.Args {
			visit(arg)
		}
	}
	for _, e := range exprs {
		visit(e)
	}
	return vars
}

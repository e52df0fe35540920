package footprint

import (
	"go/ast"
	"go/token"
	"go/types"
	"math"
	"slices"

	"github.com/gopar/gopar/internal/nest"
	"github.com/gopar/gopar/internal/sym"
)

var integerRanges = map[types.BasicKind][2]int64{
	types.Int8: {math.MinInt8, math.MaxInt8}, types.Int16: {math.MinInt16, math.MaxInt16}, types.Int32: {math.MinInt32, math.MaxInt32},
	types.Uint8: {0, math.MaxUint8}, types.Uint16: {0, math.MaxUint16}, types.Uint32: {0, math.MaxUint32},
	types.Uint: {0, math.MaxInt64}, types.Uint64: {0, math.MaxInt64}, types.Uintptr: {0, math.MaxInt64},
}

// rangesOf returns the values that every type in t's type set can hold, and those that some type can.
func rangesOf(t types.Type) (every, some [2]int64) {
	every, some = [2]int64{math.MinInt64, math.MaxInt64}, [2]int64{}
	for _, u := range nest.TypeSet(t) {
		r, narrow := integerRanges[u.(*types.Basic).Kind()]
		if !narrow {
			r = [2]int64{math.MinInt64, math.MaxInt64}
		}
		every, some = [2]int64{max(every[0], r[0]), min(every[1], r[1])}, [2]int64{min(some[0], r[0]), max(some[1], r[1])}
	}
	return every, some
}

// boundsOf returns the bounds that any value of the integer type t obeys.
func boundsOf(t types.Type) (lo, hi []sym.Poly) {
	_, some := rangesOf(t)
	if some[0] > math.MinInt64 {
		lo = []sym.Poly{sym.Const(some[0])}
	}
	if some[1] < math.MaxInt64 {
		hi = []sym.Poly{sym.Const(some[1])}
	}
	return lo, hi
}

func isNarrow(t types.Type) bool {
	every, _ := rangesOf(t)
	return every[1] < math.MaxInt64
}

// poly returns the integer v of type t, modulo the type's width.
func (in *interpreter) poly(v value, t types.Type) sym.Poly {
	if i, ok := v.(integer); ok {
		return i.poly
	}
	if !nest.IsInteger(t) {
		return in.table.Unknown()
	}
	lo, hi := boundsOf(t)
	p := in.table.Fresh(sym.Unknown, lo, hi).Poly()
	in.knownInRange(p, t)
	return p
}

func (in *interpreter) knownInRange(p sym.Poly, t types.Type) {
	in.inRange[p.Key()+t.Underlying().String()] = true
}

// exact returns the true value of p, an integer of type t that may have wrapped around.
// The 64-bit types count as unbounded, except that an unsigned one must not have gone below 0.
func (in *interpreter) exact(p sym.Poly, t types.Type) sym.Poly {
	if !nest.IsInteger(t) {
		return p
	}
	every, _ := rangesOf(t)
	lo, hi, bounded := p.Span()
	if a := p.Atom(); a != nil && a.Kind == sym.Load && types.Identical(a.Ref.(Place).Type(), t) {
		return p
	}
	if every[0] == math.MinInt64 || bounded && every[0] <= lo && hi <= every[1] ||
		every[1] == math.MaxInt64 && p.NonNegative() || in.inRange[p.Key()+t.Underlying().String()] {
		return p
	}
	wrapped := sym.Atom{Kind: sym.Wrap, Args: []sym.Poly{p}, Ref: sym.Narrowing{Type: t, Lo: every[0], Hi: every[1]}}
	wrapped.Lo, wrapped.Hi = boundsOf(t)
	result := in.table.Intern(wrapped, t.Underlying().String())
	in.knownInRange(result, t)
	return result
}

// isAnySize reports whether a may be near the ends of a 64-bit type, as a hash is and a length or a counter is not.
func isAnySize(a *sym.Atom) bool {
	switch a.Kind {
	case sym.Unknown, sym.Load, sym.Source, sym.Wrap, sym.Shl:
		return len(a.Hi) == 0
	}
	return false
}

// mayOverflow reports whether p is 64-bit arithmetic that could plausibly wrap around, as in "x+y < x".
// Signed values that do not change in the loop are taken to be sizes, which do not.
func mayOverflow(p sym.Poly, t types.Type) bool {
	unsigned := nest.Always(t, types.IsUnsigned)
	return p.Atom() == nil && !isNarrow(t) && p.Mentions(func(a *sym.Atom) bool { return isAnySize(a) && (unsigned || !a.Poly().Invariant()) })
}

// reinterpret converts p from a 64-bit type. An unsigned value of any size may come out negative.
func (in *interpreter) reinterpret(p sym.Poly, from, to types.Type) value {
	if a := p.Atom(); a != nil && len(a.Hi) > 0 || !nest.Always(from, types.IsUnsigned) || nest.Always(to, types.IsUnsigned) || isNarrow(to) {
		return integer{p}
	}
	switch {
	case p.Invariant() && p.Mentions(isAnySize):
		return integer{in.table.Intern(sym.Atom{Kind: sym.Wrap, Args: []sym.Poly{p}, Ref: sym.Narrowing{Type: types.Typ[types.Int64]}}, "int64")}
	case p.Mentions((*sym.Atom).IsData):
		return plain{}
	}
	return integer{p}
}

// exactly evaluates the integer expression e.
func (in *interpreter) exactly(e ast.Expr) sym.Poly {
	t := in.typeOf(e)
	return in.exact(in.poly(in.expr(e), t), t)
}

// subscript evaluates an index, for which a 64-bit wrap-around makes no difference.
func (in *interpreter) subscript(e ast.Expr) sym.Poly {
	if t := in.typeOf(e); nest.IsInteger(t) && !isNarrow(t) {
		return in.poly(in.expr(e), t)
	}
	return in.exactly(e)
}

// arithmetic applies a binary operator other than a comparison. yType is that of the right operand.
func (in *interpreter) arithmetic(op token.Token, x, y value, t, yType types.Type) value {
	in.cost.Operations++
	if op == token.QUO || op == token.REM {
		in.cost.Operations += divisionCost
	}
	if !nest.IsInteger(t) {
		return plain{}
	}
	p, q := in.poly(x, t), in.poly(y, yType)
	switch op {
	case token.ADD:
		return integer{in.table.Limit(p.Add(q))}
	case token.SUB:
		return integer{in.table.Limit(p.Sub(q))}
	case token.MUL:
		return integer{in.table.Limit(p.Mul(q))}
	case token.SHL:
		return integer{in.table.Shift(sym.Shl, p, in.exact(q, yType))}
	case token.AND, token.AND_NOT:
		return in.mask(op, p, q)
	}
	p, q = in.exact(p, t), in.exact(q, yType)
	var result sym.Poly
	switch op {
	case token.QUO:
		result = in.table.Quo(p, q)
	case token.REM:
		result = in.table.Rem(p, q)
	case token.SHR:
		result = in.table.Shift(sym.Shr, p, q)
	default:
		return plain{}
	}
	if op != token.QUO || q.NonNegative() { // the lowest integer over -1 wraps
		in.knownInRange(result, t)
	}
	return integer{result}
}

// mask handles x & c and x &^ c for a constant c.
func (in *interpreter) mask(op token.Token, x, y sym.Poly) value {
	if _, xIsConst := x.Constant(); xIsConst && op == token.AND {
		x, y = y, x
	}
	c, isConst := y.Constant()
	lowBits := isConst && c >= 0 && c < math.MaxInt32 && c&(c+1) == 0
	switch {
	case lowBits && op == token.AND:
		return integer{in.table.FloorRem(x, c+1)}
	case lowBits:
		return integer{in.table.FloorQuo(x, c+1).Scale(c + 1)}
	case op == token.AND && y.NonNegative():
		return integer{in.table.Fresh(sym.Unknown, []sym.Poly{nil}, []sym.Poly{y}).Poly()}
	}
	return plain{}
}

// compare returns the outcome of comparing the exact integers x and y.
func compare(op token.Token, x, y sym.Poly) truth {
	fact := func(value sym.Poly, relation token.Token) []*Fact {
		return []*Fact{{Value: value, Relation: relation, Branch: true}}
	}
	switch op {
	case token.EQL:
		return truth{fact(x.Sub(y), token.EQL), fact(x.Sub(y), token.NEQ)}
	case token.NEQ:
		return compare(token.EQL, x, y).not()
	case token.GEQ:
		return truth{fact(x.Sub(y), token.GEQ), fact(y.Sub(x).Plus(-1), token.GEQ)}
	case token.LSS:
		return compare(token.GEQ, x, y).not()
	}
	return compare(nest.Mirror(op), y, x)
}

func (t truth) not() truth { return truth{t.no, t.yes} }

// opaque is a condition that the analysis cannot express.
func opaque() []*Fact { return []*Fact{{Relation: token.ILLEGAL, Branch: true}} }

func constantTruth(holds bool) truth {
	if holds {
		return compare(token.EQL, nil, nil)
	}
	return compare(token.NEQ, nil, nil)
}

// decide evaluates a fact that has no atoms. Constants near the ends of int64 may have wrapped.
func (f *Fact) decide() (holds, decided bool) {
	c, isConst := f.Value.Constant()
	if !isConst || f.Relation == token.ILLEGAL || c > math.MaxInt32 || c < math.MinInt32 {
		return false, false
	}
	return f.Relation == token.GEQ && c >= 0 || f.Relation == token.EQL && c == 0 || f.Relation == token.NEQ && c != 0, true
}

// condition evaluates a boolean expression.
func (in *interpreter) condition(e ast.Expr) truth {
	if t, ok := in.expr(e).(truth); ok {
		return t
	}
	if in.isFixed(e) {
		return truth{}
	}
	return truth{opaque(), opaque()}
}

// logical evaluates && and ||, whose right operand runs only on one outcome of the left.
func (in *interpreter) logical(e *ast.BinaryExpr) truth {
	flip := func(t truth) truth {
		if e.Op == token.LOR {
			return t.not()
		}
		return t
	}
	left := flip(in.condition(e.X))
	skipped := in.state.clone()
	in.assume(left.yes)
	right := flip(in.condition(e.Y))
	in.state = in.meet(skipped, in.state)
	both := truth{yes: slices.Concat(left.yes, right.yes), no: opaque()}
	if !slices.ContainsFunc(both.yes, func(f *Fact) bool { return f.Relation == token.ILLEGAL || !f.Value.Invariant() }) {
		both.no = nil
	}
	return flip(both)
}

// isFixed reports whether e, in the loop's own body, computes without any risk of a panic
// on constants and on variables that the loop cannot change.
func (in *interpreter) isFixed(e ast.Expr) bool {
	info := in.frame.info
	if in.frame.caller != nil {
		return false
	}
	if info.Types[e].Value != nil {
		return true
	}
	switch e := e.(type) {
	case *ast.Ident:
		v := nest.Variable(info, e)
		return v != nil && nest.IsBasic(v.Type()) && !nest.Within(v.Pos(), in.header.Stmt) && in.outer[v] == nil && !in.copied[v]
	case *ast.ParenExpr:
		return in.isFixed(e.X)
	case *ast.UnaryExpr:
		return e.Op != token.ARROW && e.Op != token.AND && in.isFixed(e.X)
	case *ast.BinaryExpr:
		mayPanic := e.Op == token.SHL || e.Op == token.SHR || e.Op == token.REM || e.Op == token.QUO && !nest.Always(info.TypeOf(e), types.IsFloat)
		return in.isFixed(e.X) && in.isFixed(e.Y) && (!mayPanic || info.Types[e.Y].Value != nil)
	case *ast.CallExpr:
		basic, isBasic := info.TypeOf(e).(*types.Basic)
		return info.Types[e.Fun].IsType() && isBasic && basic.Info()&types.IsNumeric != 0 && in.isFixed(e.Args[0])
	}
	return false
}

// fixedInteger names an integer that polynomials cannot express, such as int(scale*width), by its source.
func (in *interpreter) fixedInteger(e ast.Expr, v value) value {
	if i, ok := v.(integer); ok && i.poly.Invariant() || !nest.IsInteger(in.typeOf(e)) || !in.isFixed(e) {
		return v
	}
	lo, hi := boundsOf(in.typeOf(e))
	return integer{in.table.Intern(sym.Atom{Kind: sym.Source, Ref: e, Lo: lo, Hi: hi}, types.ExprString(e))}
}

package buildtag

import "go/build/constraint"

// residue is a partly evaluated constraint: expr, or the constant value when expr is nil.
type residue struct {
	expr  constraint.Expr
	value bool
}

func (r residue) is(value bool) bool { return r.expr == nil && r.value == value }

// assume simplifies expr, given the values of some tags. A nil expr always holds.
func assume(expr constraint.Expr, known map[string]bool) residue {
	switch expr := expr.(type) {
	case *constraint.TagExpr:
		if value, ok := known[expr.Tag]; ok {
			return residue{value: value}
		}
		return residue{expr: expr}
	case *constraint.NotExpr:
		x := assume(expr.X, known)
		if x.expr == nil {
			return residue{value: !x.value}
		}
		if not, ok := x.expr.(*constraint.NotExpr); ok {
			return residue{expr: not.X} // !!x is not valid in a constraint
		}
		return residue{expr: &constraint.NotExpr{X: x.expr}}
	case *constraint.AndExpr:
		x, y := assume(expr.X, known), assume(expr.Y, known)
		if x.is(false) || y.is(false) {
			return residue{value: false}
		}
		return residue{expr: and(x.expr, y.expr), value: true}
	case *constraint.OrExpr:
		x, y := assume(expr.X, known), assume(expr.Y, known)
		switch {
		case x.is(true) || y.is(false):
			return x
		case y.is(true) || x.is(false):
			return y
		}
		return residue{expr: &constraint.OrExpr{X: x.expr, Y: y.expr}}
	}
	return residue{value: true}
}

func tag(name string) constraint.Expr { return &constraint.TagExpr{Tag: name} }

// and joins two constraints, either of which may be nil.
func and(x, y constraint.Expr) constraint.Expr {
	switch {
	case x == nil:
		return y
	case y == nil:
		return x
	}
	return &constraint.AndExpr{X: x, Y: y}
}

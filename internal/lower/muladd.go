package lower

import (
	"go/ast"
	"go/token"

	"github.com/gopar/gopar/internal/ir"
	"github.com/gopar/gopar/internal/nest"
)

// fused returns the multiply-add that n is in this instance. Those of an inlined helper are not the loop's own text.
func (l *lowerer) fused(n ast.Node) (m nest.MulAdd, ok bool) {
	m, ok = l.request.Fused[n]
	return m, ok && l.caller == nil && l.valueType(m.Addend).Kind.IsFloat()
}

// mulAdd lowers m's operands in source order. A negation is exact, so it turns a difference into a sum.
func (l *lowerer) mulAdd(m nest.MulAdd, addend func(ast.Expr) *ir.Expr, pos token.Pos) *ir.Expr {
	signed := func(e *ir.Expr) *ir.Expr {
		if m.Subtracts {
			e = ir.Apply(ir.Neg, e)
			e.Pos = pos
		}
		return e
	}
	var x, y, z *ir.Expr
	if m.ProductFirst {
		x, y, z = l.expr(m.X), l.expr(m.Y), signed(addend(m.Addend))
	} else {
		z, x, y = addend(m.Addend), signed(l.expr(m.X)), l.expr(m.Y)
	}
	result := ir.Apply(ir.FMA, x, y, z)
	result.Pos = pos
	return result
}

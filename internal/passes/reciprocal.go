package passes

import (
	"math"

	"github.com/gopar/gopar/internal/ir"
)

// reciprocal turns a floating-point division by a power of two into a multiplication.
// When the reciprocal is exact, both round the same real number.
func reciprocal(e *ir.Expr) *ir.Expr {
	if e.Op != ir.Div || !e.Kind().IsFloat() || e.Args[1].Op != ir.Const {
		return e
	}
	divisor := e.Args[1].Float()
	fraction, exponent := math.Frexp(divisor)
	normal := 126 // the reciprocal must be neither infinite nor subnormal, which is slow
	if e.Kind() == ir.Float64 {
		normal = 1022
	}
	if math.Abs(fraction) != 0.5 || exponent-1 < -normal || exponent-1 > normal {
		return e
	}
	product := e.With(e.Args[0], ir.FloatConst(e.Kind(), 1/divisor))
	product.Op = ir.Mul
	return product
}

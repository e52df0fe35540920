package passes

import (
	"math"

	"github.com/gopar/gopar/internal/ir"
)

// narrow computes in float32 what the source widens to float64 and back, which doubles the lanes.
//
// Some operations are exact: on float32 values they give a float32 value, at either
// precision, and so any number of them narrow. One rounding operation may follow, since
// rounding +, -, *, / or a square root to 53 bits and then to 24 is the same as
// rounding it once (53 >= 2*24 + 2). A comparison of two such values narrows too.
func narrow(e *ir.Expr) *ir.Expr {
	switch {
	case e.Op == ir.Convert && e.Kind() == ir.Float32:
		wide := e.Args[0]
		if exact := asFloat32(wide); exact != nil {
			return exact
		}
		if wide.Kind() == ir.Float64 && roundsOnce[wide.Op] {
			if narrowed := onFloat32(wide); narrowed != nil {
				return narrowed
			}
		}
	case e.Op == ir.Convert && e.Kind().IsInteger(), e.Op.IsComparison():
		if narrowed := onFloat32(e); narrowed != nil {
			narrowed.Type = e.Type
			return narrowed
		}
	}
	return e
}

var roundsOnce = map[ir.Op]bool{ir.Add: true, ir.Sub: true, ir.Mul: true, ir.Div: true, ir.Sqrt: true}

var isExact = map[ir.Op]bool{
	ir.Neg: true, ir.Abs: true, ir.Floor: true, ir.Ceil: true, ir.Trunc: true, ir.RoundToEven: true,
	ir.Min: true, ir.Max: true, ir.MathMin: true, ir.MathMax: true, ir.Copysign: true,
}

// asFloat32 returns a float32 expression with the same value as the float64 e, or nil.
func asFloat32(e *ir.Expr) *ir.Expr {
	switch {
	case e.Kind() != ir.Float64:
	case e.Op == ir.Convert && e.Args[0].Kind() == ir.Float32:
		return e.Args[0]
	case e.Op == ir.Const:
		if x := e.Float(); math.IsInf(x, 0) || math.Abs(x) <= math.MaxFloat32 && float64(float32(x)) == x {
			return ir.FloatConst(ir.Float32, x)
		}
	case isExact[e.Op]:
		return onFloat32(e)
	}
	return nil
}

// onFloat32 returns e's operation at float32, or nil if some operand is not a float32 value.
func onFloat32(e *ir.Expr) *ir.Expr {
	args := make([]*ir.Expr, len(e.Args))
	for i, arg := range e.Args {
		if args[i] = asFloat32(arg); args[i] == nil {
			return nil
		}
	}
	narrowed := e.With(args...)
	narrowed.Type = ir.Float32.Type()
	return narrowed
}

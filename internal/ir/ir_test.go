package ir

import (
	"math"
	"strings"
	"testing"
)

func TestFold(t *testing.T) {
	negativeZero := FloatConst(Float64, math.Copysign(0, -1))
	for _, c := range []struct {
		e    *Expr
		want string
	}{
		{Apply(Add, IntConst(Int8, 100), IntConst(Int8, 100)), "-56"},
		{Apply(Sub, IntConst(Uint32, 0), IntConst(Uint32, 1)), "4294967295"},
		{Apply(Div, IntConst(Int32, math.MinInt32), IntConst(Int32, -1)), "-2147483648"},
		{Apply(Rem, IntConst(Int64, -7), IntConst(Int64, 2)), "-1"},
		{Apply(Shr, IntConst(Int32, -8), IntConst(Uint64, -1)), "-1"},
		{Apply(Shr, IntConst(Uint32, -8), IntConst(Int64, 31)), "1"},
		{Apply(Lt, IntConst(Uint64, -1), IntConst(Uint64, 0)), "false"},
		{Apply(Min, Number(Float64, 0), negativeZero), "-0"},
		{Apply(Div, Number(Float32, 1), Number(Float32, 3)), "0.33333334"},
		{Apply(Ne, FloatConst(Float32, math.NaN()), FloatConst(Float32, math.NaN())), "true"},
		{Apply(Select, BoolConst(false), Number(Int32, 1), Number(Int32, 2)), "2"},
		{IntConst(Int64, 1<<60+1<<36+1).To(Float32), "1.1529216e+18"}, // by way of float64 it would round down
		{FloatConst(Float64, -2.9).To(Int8), "-2"},
		{&Expr{Op: Bitcast, Type: Float32.Type(), Args: []*Expr{IntConst(Int32, math.MinInt32)}}, "-0"},

		// These panic, or have no one value.
		{Apply(Div, Number(Int64, 1), Number(Int64, 0)), "(1 / 0)"},
		{Apply(Shl, Number(Int64, 1), Number(Int64, -1)), "(1 << -1)"},
		{FloatConst(Float64, 300).To(Int8), "int8(300)"},
		{FloatConst(Float64, -1).To(Uint64), "uint64(-1)"},
	} {
		if got := Fold(c.e).String(); got != c.want {
			t.Errorf("%v folds to %s, want %s", c.e, got, c.want)
		}
	}
}

func TestCheckFindsMalformedNests(t *testing.T) {
	local := &Var{Name: "v", Type: Int32.Type()}
	input := &Var{Name: "n", Type: Int32.Type(), Origin: Outer}
	one := Number(Int32, 1)
	assign := func(target, value *Expr) Stmt { return &Assign{[]*Expr{target}, []*Expr{value}} }
	for want, body := range map[string][]Stmt{
		"not in scope":       {&If{Cond: BoolConst(true), Then: []Stmt{&Declare{local, one}}}, assign(local.Ref(), one)},
		"cannot be assigned": {assign(input.Ref(), one)},
		"not a bool":         {&If{Cond: one}},
		"wrong types":        {&Declare{local, Apply(Add, one, Number(Int64, 1))}},
		"operands":           {&Declare{local, Apply(Add, one)}},
		"outside its block":  {&Exit{&Block{}}},
		"unknown reduction":  {&Reduce{Reduction: &Reduction{Kind: Int32}, Value: one}},
	} {
		if err := (&Nest{Body: body}).Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want %q", err, want)
		}
	}
}

func TestRecursiveTypePrints(t *testing.T) {
	tree := &Type{Kind: Slice}
	tree.Elem = tree
	if got := tree.String(); got != "[]slice" {
		t.Errorf("got %s", got)
	}
}

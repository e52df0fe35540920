package ir

import (
	"go/token"
	"math"
)

// Expr is an expression. It never changes once built, so it may be shared.
type Expr struct {
	Op   Op
	Type *Type
	Args []*Expr
	Var  *Var
	// Bits is a field's number or a constant: a float's IEEE bits, an integer
	// extended to 64 bits by its own signedness, or 0 or 1 for a boolean.
	Bits uint64
	Pos  token.Pos
}

// Kind returns the kind of e's type.
func (e *Expr) Kind() Kind { return e.Type.Kind }

// Apply returns an arithmetic operation other than a conversion. Its type follows from its operands.
func Apply(op Op, args ...*Expr) *Expr {
	t := args[0].Type
	switch {
	case op.IsComparison():
		t = Bool.Type()
	case op == Select:
		t = args[1].Type
	}
	return &Expr{Op: op, Type: t, Args: args}
}

// To returns the number e converted to kind k.
func (e *Expr) To(k Kind) *Expr {
	if e.Kind() == k {
		return e
	}
	return &Expr{Op: Convert, Type: k.Type(), Args: []*Expr{e}, Pos: e.Pos}
}

// Length returns the length of an array or slice.
func (e *Expr) Length() *Expr {
	if e.Kind() == Array {
		return IntConst(Int64, e.Type.Len)
	}
	return &Expr{Op: Len, Type: Int64.Type(), Args: []*Expr{e}, Pos: e.Pos}
}

// At returns the element of an array or slice at index.
func (e *Expr) At(index *Expr) *Expr {
	return &Expr{Op: Index, Type: e.Type.Elem, Args: []*Expr{e, index}, Pos: e.Pos}
}

// Part returns the i-th element or field of an aggregate.
func (e *Expr) Part(i int) *Expr {
	if e.Kind() == Array {
		return e.At(IntConst(Int64, int64(i)))
	}
	return &Expr{Op: Field, Type: e.Type.Part(i), Args: []*Expr{e}, Bits: uint64(i), Pos: e.Pos}
}

// Target returns what the pointer e points to.
func (e *Expr) Target() *Expr {
	if e.Op == Address {
		return e.Args[0]
	}
	return &Expr{Op: Deref, Type: e.Type.Elem, Args: []*Expr{e}, Pos: e.Pos}
}

// Pointer returns the address of e.
func (e *Expr) Pointer() *Expr {
	return &Expr{Op: Address, Type: &Type{Kind: Pointer, Elem: e.Type}, Args: []*Expr{e}, Pos: e.Pos}
}

// With returns a copy of e with other operands.
func (e *Expr) With(args ...*Expr) *Expr {
	changed := *e
	changed.Args = args
	return &changed
}

// IntConst returns n wrapped to the integer kind k.
func IntConst(k Kind, n int64) *Expr {
	unused := 64 - k.Width()
	bits := uint64(n) << unused >> unused
	if k.IsSigned() {
		bits = uint64(n << unused >> unused)
	}
	return &Expr{Op: Const, Type: k.Type(), Bits: bits}
}

// FloatConst returns x rounded to the floating-point kind k.
func FloatConst(k Kind, x float64) *Expr {
	bits := math.Float64bits(x)
	if k == Float32 {
		bits = uint64(math.Float32bits(float32(x)))
	}
	return &Expr{Op: Const, Type: k.Type(), Bits: bits}
}

// BoolConst returns true or false.
func BoolConst(b bool) *Expr {
	e := &Expr{Op: Const, Type: Bool.Type()}
	if b {
		e.Bits = 1
	}
	return e
}

// Number returns a small integer as a constant of any numeric kind.
func Number(k Kind, n int64) *Expr {
	if k.IsFloat() {
		return FloatConst(k, float64(n))
	}
	return IntConst(k, n)
}

// Identity returns the constant that leaves a number of the given kind as it is, under the operation of a reduction.
func Identity(op Op, kind Kind) *Expr {
	least := op == Max || op == MathMax
	switch {
	case op == Add && kind.IsFloat():
		return FloatConst(kind, math.Copysign(0, -1))
	case op == Add, op == Or, op == Xor, least && kind.IsUnsigned():
		return Number(kind, 0)
	case op == Mul:
		return Number(kind, 1)
	case op == And, kind.IsUnsigned():
		return IntConst(kind, -1)
	case kind.IsSigned() && least:
		return IntConst(kind, -1<<(kind.Width()-1))
	case kind.IsSigned():
		return IntConst(kind, 1<<(kind.Width()-1)-1)
	case least:
		return FloatConst(kind, math.Inf(-1))
	}
	return FloatConst(kind, math.Inf(1))
}

// Zero returns the zero value of t.
func Zero(t *Type) *Expr {
	if t.Kind.IsScalar() {
		return &Expr{Op: Const, Type: t}
	}
	return &Expr{Op: Composite, Type: t}
}

// Int returns the value of an integer constant. One above the range of int64 comes out negative.
func (e *Expr) Int() int64 { return int64(e.Bits) }

// Float returns the value of a floating-point constant.
func (e *Expr) Float() float64 {
	if e.Kind() == Float32 {
		return float64(math.Float32frombits(uint32(e.Bits)))
	}
	return math.Float64frombits(e.Bits)
}

// IsInt reports whether e is the integer constant n.
func (e *Expr) IsInt(n int64) bool { return e.Op == Const && e.Kind().IsInteger() && e.Int() == n }

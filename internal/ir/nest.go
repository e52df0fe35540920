package ir

import (
	"go/token"
	"go/types"

	"github.com/gopar/gopar/internal/nest"
)

// Nest is one iteration of a counted loop whose iterations are independent, with any loops inside it.
type Nest struct {
	Pos token.Pos
	// TypeArgs says which instance of a generic loop this is.
	TypeArgs   []TypeArg
	Inductions []Induction
	Reductions []*Reduction
	Scans      []*Scan
	// Privates are locals that Body does not declare, and sets before it reads them.
	Privates []*Var
	Copies   []*Copy
	Body     []Stmt
	// Inlined lists, for a device, the calls of helpers on plain values, each after those that it makes.
	Inlined []*Inlined
}

// TypeArg binds a type parameter of the function that holds the loop.
type TypeArg struct {
	Param *types.TypeParam
	Kind  Kind
}

// Induction is a local that holds Start + t*Step at the top of iteration t.
type Induction struct {
	Var         *Var
	Start, Step *Expr
}

// Reduction is a value that Reduce statements combine terms into. The nest never reads it.
type Reduction struct {
	Source *nest.Reduction
	// Final is set instead of Source for a private variable whose last value is needed.
	Final *types.Var
	Kind  Kind
	// Position is the kind of a minloc or maxloc's index, and otherwise Opaque.
	Position Kind
}

// Origin says where a variable gets its value.
type Origin uint8

// The origins. All but Local are inputs, which the nest never assigns as a whole.
const (
	Local  Origin = iota // in the nest
	Outer                // it is the variable Source, declared outside
	Start                // the first value of the induction Source
	Step                 // the step of the induction Source
	Ranged               // the slice, array or pointer from which a range loop takes its values
	First                // the index in Ranged of the first iteration's value
	Ahead                // the iterations from one block of a scan to the next that the same worker runs
)

// Var is a variable. Names are for people, and need not be unique.
type Var struct {
	Name   string
	Type   *Type
	Origin Origin
	// Source is the Go variable behind an input. That of Ranged, First and Ahead only supplies a Go type.
	Source *types.Var
	// Import is the name under which the loop's file knows Source's package, when that is another.
	Import string
}

// Ref returns the expression that names v.
func (v *Var) Ref() *Expr { return &Expr{Op: Ref, Type: v.Type, Var: v} }

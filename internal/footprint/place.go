package footprint

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/gopar/gopar/internal/nest"
	"github.com/gopar/gopar/internal/sym"
)

// StepKind says how a place is reached from the one before it.
type StepKind int

// The kinds of step.
const (
	Field  StepKind = iota
	Index           // into an array
	Elem            // into a slice's elements
	Deref           // through a pointer, or into a map
	Assert          // to the value in an interface, whose type is known
)

// Step is one selector, subscript or indirection.
type Step struct {
	Kind  StepKind
	Type  types.Type // of the place that the step leads to
	Field *types.Var
	Index sym.Poly
	// PastLen is set when reslicing lets an Elem step reach up to the capacity.
	PastLen bool
}

// Subscripted reports whether the step has an Index.
func (s Step) Subscripted() bool { return s.Kind == Index || s.Kind == Elem }

// Indirect reports whether the step leads into another block of memory.
func (s Step) Indirect() bool { return s.Kind == Elem || s.Kind == Deref || s.Kind == Assert }

type space int

const (
	shared   space = iota // reached from Root, a variable that all iterations see
	tracked               // inside an object of the iteration, whose value the analysis knows
	scratch               // the iteration's own memory, with nothing of interest in it
	anywhere              // behind a pointer that was not followed
)

// Place is a path from a variable to a piece of memory, such as a[i].rows[j].
// Root is nil when the path starts at a pointer that the analysis did not follow.
type Place struct {
	Root  *types.Var
	Steps []Step

	space  space
	object *object
}

// Type is the type of what is stored at p.
func (p Place) Type() types.Type {
	if len(p.Steps) > 0 {
		return p.Steps[len(p.Steps)-1].Type
	}
	if p.Root != nil {
		return p.Root.Type()
	}
	return nil
}

// Prefix returns the place that p's first n steps lead to.
func (p Place) Prefix(n int) Place {
	p.Steps = p.Steps[:n:n]
	return p
}

// Hops counts the steps up to and including the last indirection: they select p's block of memory.
func (p Place) Hops() int {
	for n := len(p.Steps); n > 0; n-- {
		if p.Steps[n-1].Indirect() {
			return n
		}
	}
	return 0
}

// Subscripts lists the subscripts of p's steps.
func (p Place) Subscripts() []sym.Poly {
	var subscripts []sym.Poly
	for _, s := range p.Steps {
		if s.Subscripted() {
			subscripts = append(subscripts, s.Index)
		}
	}
	return subscripts
}

// Invariant reports whether p is the same place throughout the loop.
func (p Place) Invariant() bool {
	return p.Root != nil && !slices.ContainsFunc(p.Steps, func(s Step) bool { return !s.Index.Invariant() })
}

// Shape identifies p but for its subscripts.
func (p Place) Shape() string {
	var shape strings.Builder
	fmt.Fprintf(&shape, "%d%p%p", p.space, p.Root, p.object)
	if p.space == anywhere {
		fmt.Fprint(&shape, p.Type())
	}
	for _, s := range p.Steps {
		shape.WriteByte("./[*("[s.Kind])
		if s.Kind == Field {
			shape.WriteString(s.Field.Name())
		}
	}
	return shape.String()
}

// Key identifies p.
func (p Place) Key() string {
	key := p.Shape()
	for _, s := range p.Steps {
		if s.Subscripted() {
			key += fmt.Sprint(",", s.Index.Key(), s.PastLen)
		}
	}
	return key
}

// step extends p. A shared place takes the step's type from its own, which is the caller's
// view of it; a generic callee would offer a type parameter.
func (p Place) step(s Step) Place {
	if p.space == shared && s.Kind != Assert {
		switch container := nest.Core(p.Type()).(type) {
		case *types.Struct:
			for field := range container.Fields() {
				if s.Kind == Field && field.Name() == s.Field.Name() {
					s.Field, s.Type = field, field.Type()
				}
			}
		case interface{ Elem() types.Type }:
			s.Type = container.Elem()
		}
	}
	p.Steps = append(slices.Clip(p.Steps), s)
	return p
}

func (p Place) field(f *types.Var) Place { return p.step(Step{Kind: Field, Field: f, Type: f.Type()}) }

// MapSubscripts returns p with what f makes of each subscript.
func (p Place) MapSubscripts(f func(sym.Poly) sym.Poly) Place {
	p.Steps = slices.Clone(p.Steps)
	for i, s := range p.Steps {
		if s.Subscripted() {
			p.Steps[i].Index = f(s.Index)
		}
	}
	return p
}

// Nested reports whether the paths p and q agree for as long as both go on, subscripts aside.
func Nested(p, q Place) bool {
	n := min(len(p.Steps), len(q.Steps))
	return p.Root != nil && p.Prefix(n).Shape() == q.Prefix(n).Shape()
}

// WithoutLastSubscript returns p with the subscript of its last step, if that has one, set to 0.
func (p Place) WithoutLastSubscript() Place {
	if last := len(p.Steps) - 1; last >= 0 {
		p.Steps = slices.Clone(p.Steps)
		p.Steps[last].Index, p.Steps[last].PastLen = nil, false
	}
	return p
}

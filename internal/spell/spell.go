// Package spell writes the analysis's places and polynomials as Go expressions for use just before a loop.
//
// The loop may never evaluate them, so they must not panic either. Each expression comes with
// Conditions, to be tested first and in order: a[i-1] is spelled only under "uint(i-1) < uint(len(a))".
package spell

import (
	"fmt"
	"go/ast"
	"go/types"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/gopar/gopar/internal/footprint"
	"github.com/gopar/gopar/internal/names"
	"github.com/gopar/gopar/internal/nest"
	"github.com/gopar/gopar/internal/sym"
)

// Speller spells expressions for one place in a twin.
type Speller struct {
	Loop  *footprint.Footprint
	Names *names.Scope
	// Variable spells a variable of the loop's own package, and Source one of the user's expressions.
	Variable func(*types.Var) string
	Source   func(ast.Expr) string
	// Quantity, if set, takes the place of Source, for atoms that stand for something else than the user's expressions.
	Quantity func(ref any) string
	// Trips is the loop's number of iterations. Iteration, if set, is the number of one of them;
	// otherwise each counter stands for the middle of its range.
	Trips, Iteration string

	// Conditions accumulates what must hold for the expressions spelled so far.
	Conditions []string
}

// Fresh returns a copy of s without conditions.
func (s Speller) Fresh() *Speller {
	s.Conditions = nil
	return &s
}

// Condition joins the conditions with &&. It is "" if there are none.
func (s *Speller) Condition() string { return strings.Join(s.Conditions, " && ") }

func (s *Speller) require(condition string) {
	if !slices.Contains(s.Conditions, condition) {
		s.Conditions = append(s.Conditions, condition)
	}
}

func (s *Speller) call(builtin string, args ...string) string {
	return s.Names.Builtin(builtin) + "(" + strings.Join(args, ", ") + ")"
}

// Int spells p as an int.
func (s *Speller) Int(p sym.Poly) string {
	if len(p) == 0 {
		return "0"
	}
	// A positive term first reads better: n - i.
	terms := slices.Clone(p)
	if at := slices.IndexFunc(terms, func(t sym.Term) bool { return t.Coef > 0 }); at > 0 {
		terms = slices.Concat(terms[at:at+1], terms[:at], terms[at+1:])
	}
	var text strings.Builder
	for i, t := range terms {
		coef := t.Coef
		if coef < 0 && coef >= -math.MaxInt32 {
			text.WriteString(" -")
			coef = -coef
		} else if i > 0 {
			text.WriteString(" + ")
		}
		var factors []string
		if coef > math.MaxInt32 || coef < 0 {
			factors = append(factors, s.variableConstant(coef))
		} else if coef != 1 || len(t.Atoms) == 0 {
			factors = append(factors, strconv.FormatInt(coef, 10))
		}
		for _, a := range t.Atoms {
			factors = append(factors, s.atom(a))
		}
		text.WriteString(strings.Join(factors, "*"))
	}
	return strings.TrimSpace(text.String())
}

// variableConstant hides a constant from the compiler, which would reject it as out of range.
func (s *Speller) variableConstant(c int64) string {
	return fmt.Sprintf("%s(0, 1, %d)", s.Names.Runtime("Advance"), c)
}

// operand spells p for use beside any operator.
func (s *Speller) operand(p sym.Poly) string {
	if c, isConst := p.Constant(); isConst && c > 0 || p.Atom() != nil {
		return s.Int(p)
	}
	return "(" + s.nonConstant(p) + ")"
}

func (s *Speller) nonConstant(p sym.Poly) string {
	if c, isConst := p.Constant(); isConst {
		return s.variableConstant(c)
	}
	return s.Int(p)
}

func (s *Speller) atom(a *sym.Atom) string {
	switch a.Kind {
	case sym.Trips:
		return s.Trips
	case sym.Counter:
		if a == s.Loop.Iteration && s.Iteration != "" {
			return s.Iteration
		}
		if a == s.Loop.Iteration {
			return "(" + s.Trips + "/2)"
		}
		return "(" + s.operand(a.Lo[0].Add(a.Hi[0])) + "/2)"
	case sym.Source:
		if s.Quantity != nil {
			return s.Quantity(a.Ref)
		}
		return s.call("int", s.Source(a.Ref.(ast.Expr)))
	case sym.Load:
		return s.load(s.Place(a.Ref.(footprint.Place), nil))
	case sym.Len:
		return s.Len(s.Place(a.Ref.(footprint.Place), nil))
	case sym.Cap:
		return s.capacity(s.Place(a.Ref.(footprint.Place), nil))
	case sym.Min:
		return s.call("min", s.Int(a.Args[0]), s.Int(a.Args[1]))
	case sym.Max:
		return s.call("max", s.Int(a.Args[0]), s.Int(a.Args[1]))
	case sym.Wrap:
		kind := nest.Core(a.Ref.(sym.Narrowing).Type).(*types.Basic).Kind()
		return s.call("int", s.call(types.Typ[kind].Name(), s.nonConstant(a.Args[0])))
	}
	return "(" + s.operation(a) + ")"
}

func (s *Speller) operation(a *sym.Atom) string {
	x, y := s.operand(a.Args[0]), s.operand(a.Args[1])
	c, isConst := a.Args[1].Constant()
	powerOfTwo := isConst && c&(c-1) == 0
	switch a.Kind {
	case sym.Quo, sym.Rem:
		if !a.Args[1].Plus(-1).NonNegative() {
			s.require(y + " != 0")
		}
		return x + map[sym.Kind]string{sym.Quo: "/", sym.Rem: "%"}[a.Kind] + y
	case sym.Shl, sym.Shr:
		if !a.Args[1].NonNegative() {
			s.require(y + " >= 0")
		}
		return s.call("int", x) + map[sym.Kind]string{sym.Shl: "<<", sym.Shr: ">>"}[a.Kind] + y
	case sym.FloorQuo:
		if powerOfTwo {
			return fmt.Sprintf("%s >> %d", x, bits.TrailingZeros64(uint64(c)))
		}
		if !a.Args[0].NonNegative() {
			return fmt.Sprintf("(%[1]s - (%[1]s%%%[2]s+%[2]s)%%%[2]s) / %[2]s", x, y)
		}
		return x + "/" + y
	}
	if powerOfTwo {
		return x + "&" + s.Int(sym.Const(c-1))
	}
	return x + "%" + y
}

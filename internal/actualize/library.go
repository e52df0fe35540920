package actualize

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/gopar/gopar/internal/nest"
)

// An effect is what a function of the standard library does with the memory of its arguments.
// Either way it touches no other memory of the program's, and lets no other goroutine go on.
type effect int

const (
	unknown effect = iota
	reads          // the elements of slices
	changes        // those too
)

func effectOf(fn *types.Func) effect {
	if fn.Pkg() == nil {
		return unknown
	}
	name, isMethod := fn.Name(), fn.Signature().Recv() != nil
	among := func(names ...string) bool { return !isMethod && slices.Contains(names, name) }
	known := false
	switch fn.Pkg().Path() {
	case "math", "math/bits", "math/cmplx", "cmp", "errors", "strings", "unicode":
		known = !isMethod
	case "strconv":
		known = !isMethod && !strings.HasPrefix(name, "Append")
	case "math/rand", "math/rand/v2":
		known = !isMethod && name != "Read"
	case "time":
		known = among("Now", "Since", "Until", "Sleep") || isMethod && isInert(fn.Signature().Recv().Type())
	case "image":
		known = among("Pt", "Rect") || isMethod && !types.IsInterface(fn.Signature().Recv().Type()) &&
			(isInert(fn.Signature().Recv().Type()) || name == "Bounds" || name == "PixOffset")
	case "runtime":
		known = among("GC", "Gosched", "NumCPU", "GOMAXPROCS")
	case "fmt":
		known = among("Print", "Printf", "Println", "Sprint", "Sprintf", "Sprintln", "Errorf", "Fprint", "Fprintf", "Fprintln")
	case "slices", "sort":
		if among("Sort", "Reverse", "Ints", "Float64s") {
			return changes
		}
		known = among("Max", "Min", "Equal", "Compare", "Contains", "Index", "IsSorted", "BinarySearch", "Clone")
	}
	if known {
		return reads
	}
	return unknown
}

// library records a call into the standard library.
func (s *scan) library(fn *types.Func, e *ast.CallExpr, args []value) {
	effect := effectOf(fn)
	if effect == unknown {
		s.unseen(e)
		return
	}
	args = args[len(args)-len(e.Args):]
	for i, arg := range e.Args {
		t := s.typeOf(arg)
		switch {
		case i == 0 && strings.HasPrefix(fn.Name(), "Fprint"):
			if !s.isStandardStream(arg) {
				s.unseen(e)
			}
		case isInert(t):
		case !nest.IsSlice(t) || hasMethods(t) || !isInert(nest.Element(t)):
			s.unseen(e)
		case effect == changes:
			s.store(elements(args[i], t).all)
		default:
			s.readElements(args[i], t)
		}
	}
}

func (s *scan) isStandardStream(e ast.Expr) bool {
	v := nest.Variable(s.frame.info, e)
	return v != nil && v.Pkg().Path() == "os" && (v.Name() == "Stdout" || v.Name() == "Stderr")
}

// isInert reports whether a library can reach neither memory nor the user's code through a value of type t.
func isInert(t types.Type) bool {
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() != nil {
		switch name := named.Obj().Name(); named.Obj().Pkg().Path() {
		case "time":
			return name == "Time" || nest.IsBasic(t)
		case "image":
			return name == "Point" || name == "Rectangle"
		}
	}
	if hasMethods(t) {
		return false
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return true
	case *types.Array:
		return isInert(u.Elem())
	case *types.Struct:
		return !hasField(u, func(t types.Type) bool { return !isInert(t) })
	case *types.Tuple:
		return !slices.ContainsFunc(slices.Collect(u.Variables()), func(v *types.Var) bool { return !isInert(v.Type()) })
	}
	return false
}

// hasMethods reports whether package fmt could call a method of t.
func hasMethods(t types.Type) bool {
	methods := types.NewMethodSet(t)
	return isTypeParam(t) || slices.ContainsFunc([]string{"Format", "GoString", "Error", "String"}, func(name string) bool { return methods.Lookup(nil, name) != nil })
}

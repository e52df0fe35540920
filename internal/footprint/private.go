package footprint

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/gopar/gopar/internal/nest"
	"github.com/gopar/gopar/internal/sym"
)

// claimPrivates replaces the accesses to what each worker has a copy of by one
// access to the original, which nothing else in the loop may touch.
func (a *analysis) claimPrivates() {
	in, f := a.in, a.result
	f.ReachesPastLen = map[*types.Var]bool{}
	for _, v := range f.Private {
		a.acceptReslicing(v)
		own := slices.DeleteFunc(slices.Clone(in.accesses), func(access *Access) bool { return !isCopied(access.Place, v) })
		a.findBreach(v, own)
		in.accesses = slices.DeleteFunc(in.accesses, func(access *Access) bool { return isCopied(access.Place, v) })
		name := &ast.Ident{NamePos: f.Header.Stmt.Pos(), Name: v.Name()}
		places := []Place{{Root: v}}
		if nest.IsSlice(v.Type()) {
			whole := in.initialContent(places[0]).(slice)
			if whole.pastLen = slices.ContainsFunc(own, reachesPastLen); whole.pastLen {
				whole.length = whole.capacity
			}
			f.ReachesPastLen[v] = whole.pastLen || len(in.unknowns) > 0
			costs := in.cost.Inner
			places = append(places, in.allElements([]slice{whole})...)
			in.cost.Inner = costs
		}
		if slices.ContainsFunc(own, func(access *Access) bool { return access.Write }) {
			a.claim(places, "private", name)
		}
	}
	for _, o := range in.outerObjects {
		if v := o.outer.variable; !nest.Within(v.Pos(), f.Header.Stmt) {
			a.claim([]Place{{Root: v}}, "private", &ast.Ident{NamePos: f.Header.Stmt.Pos(), Name: v.Name()})
		}
	}
}

func reachesPastLen(a *Access) bool {
	return slices.ContainsFunc(a.Place.Steps, func(s Step) bool { return s.PastLen })
}

// isCopied reports whether p lies in a worker's copy of v: in the variable, or in the elements of a slice.
func isCopied(p Place, v *types.Var) bool {
	return p.Root == v && (p.Hops() == 0 || p.Hops() == 1 && p.Steps[0].Kind == Elem)
}

// findBreach reports a read of a private variable that no write precedes, of something that the body then writes.
func (a *analysis) findBreach(v *types.Var, own []*Access) {
	for i, read := range own {
		overlaps := func(w *Access) bool {
			return w.Write && w.Place.Hops() == read.Place.Hops() && Nested(w.Place, read.Place) && !differ(w.Place, read.Place)
		}
		if !read.Write && !slices.ContainsFunc(own[:i], overlaps) && slices.ContainsFunc(own[i:], overlaps) && !isAppend(a.in.file.Package.Info, read.Expr) && !a.inRepeatedWrite(read, own) {
			a.in.problems = append(a.in.problems, nest.Problem{Pos: read.Pos(), Message: v.Name() + " is private, but " + read.String() +
				" reads what an earlier iteration left; assign it before reading it, or declare a reduction"})
			return
		}
	}
}

func isAppend(info *types.Info, e ast.Expr) bool {
	call, ok := e.(*ast.CallExpr)
	return ok && nest.Builtin(info, call) == "append"
}

// inRepeatedWrite reports whether an earlier round of an inner loop may have written what read reads, as for w[j-1] and w[j].
func (a *analysis) inRepeatedWrite(read *Access, own []*Access) bool {
	isInner := func(atom *sym.Atom) bool { return atom.Kind == sym.Counter && atom != a.result.Iteration }
	moves := slices.ContainsFunc(read.Place.Subscripts(), func(p sym.Poly) bool { return p.Mentions(isInner) })
	return moves && !slices.ContainsFunc(own, func(w *Access) bool { return w.Write && w.Place.Key() == read.Place.Key() })
}

// differ reports whether p and q have constant subscripts that set them apart.
func differ(p, q Place) bool {
	for i := range min(len(p.Steps), len(q.Steps)) {
		x, xIsConst := p.Steps[i].Index.Constant()
		y, yIsConst := q.Steps[i].Index.Constant()
		if xIsConst && yIsConst && x != y {
			return true
		}
	}
	return false
}

// acceptReslicing lets a private slice start each iteration as "buf = buf[:0]" or the like,
// which reads nothing of what the last one left but its capacity, or be swapped with another.
func (a *analysis) acceptReslicing(v *types.Var) {
	f := a.result
	at := slices.IndexFunc(f.Carried, func(c Carried) bool { return c.Var == v })
	if at < 0 || !nest.IsSlice(v.Type()) {
		return
	}
	info, resliced, onlySwapped := f.File.Package.Info, false, true
	for n := range ast.Preorder(f.Header.Body) {
		for i, target := range nest.Targets(n) {
			if nest.Variable(info, target) == v {
				other := assignedValue(n, i)
				onlySwapped = onlySwapped && other != nil && slices.Contains(f.Private, nest.Variable(info, other))
			}
		}
		cut, isCut := n.(*ast.SliceExpr)
		call, isCall := n.(*ast.CallExpr)
		resliced = resliced || isCut && cut.High != nil && cut.Low == nil && cut.X == f.Carried[at].Read ||
			isCall && nest.Builtin(info, call) == "cap" && call.Args[0] == f.Carried[at].Read
	}
	if resliced || onlySwapped {
		f.Scalars = append(f.Scalars, Scalar{Var: v, Write: f.Carried[at].Write})
		f.Carried = slices.Delete(f.Carried, at, at+1)
	}
}

package depend

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/gopar/gopar/internal/footprint"
	"github.com/gopar/gopar/internal/nest"
	"github.com/gopar/gopar/internal/sym"
)

// TestTerms decides whether the terms of a loop's scans can be made ahead of its body, and made twice.
// They must write nothing shared, and read nothing that their own iteration has written before.
// In "y[i] = s; s += x[i]" that takes a Check that y is not x. No clause vouches for any of this.
func TestTerms(f *footprint.Footprint) ([]*Check, []footprint.Unknown) {
	t := &tester{Footprint: f}
	for _, u := range f.Unknowns {
		if f.Scans.InTerms(u.Pos) {
			u.Reason = "the terms of a scan are made twice, and " + u.Reason
			t.result.Unknowns = append(t.result.Unknowns, u)
		}
	}
	for i, a := range f.Accesses {
		switch {
		case a.Owner != "" || !f.Scans.InTerms(a.Pos()):
		case a.Write:
			t.unknown(a, "the terms of a scan are made twice, but making them writes %s", a)
		default:
			t.termRead(a, f.Accesses[:i])
		}
	}
	return t.result.Checks, t.result.Unknowns
}

// termRead tests a read against the writes that may come before it in its iteration.
func (t *tester) termRead(read *footprint.Access, earlier []*footprint.Access) {
	for _, u := range t.Unknowns {
		if !u.Output && (u.Pos < read.Pos() || t.loopsAround(u.Pos, read.Pos()) > 0) {
			u.Reason += ", before a term of the scan reads " + read.String()
			t.result.Unknowns = append(t.result.Unknowns, u)
		}
	}
	for _, write := range t.Accesses {
		before := slices.Contains(earlier, write) || t.loopsAround(write.Pos(), read.Pos()) > 0 && !t.isOwnElement(write, read)
		if !before || !write.Write || write.Owner != "" || !t.Usage.MayAlias(write.Place, read.Place) {
			continue
		}
		p, q := block(write.Place), block(read.Place)
		switch sameShape := p.Root != nil && p.Shape() == q.Shape(); {
		case sameShape && sameBlock(p, q):
			pair := t.newPair(write, read)
			if !footprint.Nested(write.Place, read.Place) || solve(pair.known.withZero(pair.differences...).withZero(pair.distance)) == sym.Infeasible {
				continue
			}
		case p.Root != q.Root && q.Root != nil && (t.isHiddenTable(write) || t.isHiddenTable(read)):
			continue
		case p.Invariant() && q.Invariant():
			b := t.newBoxer()
			first, _ := b.locate(write.Place)
			if second, _ := b.locate(read.Place); first != nil && second != nil {
				t.addCheck(write, read, first, second, []Comparison{{}})
				continue
			}
		}
		t.unknown(read, "a term of the scan reads %s, which its iteration may have written as %s", read, write)
	}
}

// isOwnElement reports whether each round of an inner loop writes just the element that it reads, and no other round's.
func (t *tester) isOwnElement(write, read *footprint.Access) bool {
	subscripts := write.Place.Subscripts()
	if write.Place.Key() != read.Place.Key() || write.Call != nil || read.Call != nil || len(subscripts) == 0 {
		return false
	}
	isInner := func(a *sym.Atom) bool { return a != t.Iteration && (a.Kind == sym.Counter || a.Kind == sym.Unknown) }
	last := subscripts[len(subscripts)-1]
	return slices.ContainsFunc(last.Atoms(), func(a *sym.Atom) bool {
		stride, rest := last.DivideBy(a)
		_, isConst := stride.Constant()
		return a.Kind == sym.Counter && isInner(a) && isConst && !rest.Mentions(isInner) && t.loopsAround(write.Pos(), write.Pos())+t.loopsAround(read.Pos(), read.Pos()) == 2
	})
}

// loopsAround counts the inner loops that hold both positions.
func (t *tester) loopsAround(a, b token.Pos) (count int) {
	for n := range ast.Preorder(t.Header.Body) {
		if nest.Body(n) != nil && nest.Within(a, n) && nest.Within(b, n) {
			count++
		}
	}
	return count
}

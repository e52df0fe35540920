package depend

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/gopar/gopar/internal/footprint"
	"github.com/gopar/gopar/internal/nest"
	"github.com/gopar/gopar/internal/sym"
)

// Cursor is a scanned integer that keeps iterations apart, as n does in "out[n] = x; n++":
// it only moves one way, and each iteration touches just the elements that it moves it past.
type Cursor struct {
	Scan *nest.Scan
	Down bool
	// Checked is set when only the running program can tell that no update turns back or wraps around.
	Checked bool
}

// Stretch is the elements that a Cursor has passed: from the lesser of its first and its
// current value up to but not including the greater, with Shift added to both.
type Stretch struct {
	*Cursor
	Shift int64
}

// claim says that a subscript stays between stride·v + shift for the values v around one update of a cursor.
type claim struct {
	scan          *nest.Scan
	stride, shift sym.Poly
}

// byCursors reports whether cursors keep two accesses to one family of memory apart, and records what that rests on.
func (t *tester) byCursors(write, other *footprint.Access) bool {
	x, y := write.Place.Subscripts(), other.Place.Subscripts()
	for level := range min(len(x), len(y)) {
		theirs := t.claims(other, y[level])
		for _, a := range t.claims(write, x[level]) {
			for _, b := range theirs {
				shiftA, isConstA := a.shift.Constant()
				shiftB, isConstB := b.shift.Constant()
				switch {
				case a.scan == b.scan && a.stride.Equal(b.stride) && a.shift.Equal(b.shift):
					t.rely(a.scan)
					return true
				case a.scan != b.scan && a.stride.Is(1) && b.stride.Is(1) && isConstA && isConstB:
					if apart := [2]Stretch{{t.rely(a.scan), shiftA}, {t.rely(b.scan), shiftB}}; !slices.Contains(t.result.Stretches, apart) {
						t.result.Stretches = append(t.result.Stretches, apart)
					}
					return true
				}
			}
		}
	}
	return false
}

func (t *tester) rely(s *nest.Scan) *Cursor {
	at := slices.IndexFunc(t.result.Cursors, func(c *Cursor) bool { return c.Scan == s })
	if at < 0 {
		at, t.result.Cursors = len(t.result.Cursors), append(t.result.Cursors, t.cursor(s))
	}
	return t.result.Cursors[at]
}

func (t *tester) cursor(s *nest.Scan) *Cursor {
	always := func(direction int64) bool {
		return !slices.ContainsFunc(t.Advances, func(a footprint.Advance) bool {
			return a.Scan == s && !t.proves(a.Facts, a.After.Sub(a.Before).Scale(direction))
		})
	}
	c := &Cursor{Scan: s, Down: s.Updates[0].Terms[0].Inverse}
	c.Checked = !always(map[bool]int64{false: 1, true: -1}[c.Down]) || footprint.WrapsUnseen(s.Elem)
	return c
}

// proves reports whether value is at least 0 wherever facts hold.
func (t *tester) proves(facts []*footprint.Fact, value sym.Poly) bool {
	p := t.newPair(&footprint.Access{Facts: facts}, &footprint.Access{})
	value = p.in(false, value)
	return solve(p.known.withNonNegative(value.Scale(-1).Plus(-1))) == sym.Infeasible
}

// claims lists the ways in which an update that runs whenever a does covers a's subscript.
func (t *tester) claims(a *footprint.Access, subscript sym.Poly) (claims []claim) {
	for _, advance := range t.Advances {
		if advance.Unknown == nil || slices.ContainsFunc(advance.Scan.Updates, t.isInHeader) || !t.accompanies(advance.Update.Statement(), a.Pos()) {
			continue
		}
		// A cursor that has wrapped around fails its own check, or that of the subscript.
		subscript := subscript.Substitute(func(atom *sym.Atom) sym.Poly {
			if atom.Kind == sym.Wrap && slices.Contains(atom.Args[0].Atoms(), advance.Unknown) && footprint.SameWidth(atom.Ref.(sym.Narrowing).Type, advance.Scan.Elem) {
				return atom.Args[0]
			}
			return atom.Poly()
		})
		stride, _ := subscript.DivideBy(advance.Unknown)
		lo, hi := advance.Before.Mul(stride), advance.After.Mul(stride)
		if t.cursor(advance.Scan).Down {
			lo, hi = hi, lo
		}
		if len(stride) == 0 || !stride.Invariant() {
			continue
		}
		base := invariantPart(subscript.Sub(advance.Before.Mul(stride)))
		constant := slices.DeleteFunc(slices.Clone(base), func(term sym.Term) bool { return len(term.Atoms) > 0 })
		for _, shift := range []sym.Poly{nil, stride, base.Sub(constant), base} {
			if t.proves(a.Facts, subscript.Sub(lo).Sub(shift)) && t.proves(a.Facts, hi.Add(shift).Sub(subscript).Plus(-1)) {
				claims = append(claims, claim{advance.Scan, stride, shift})
			}
		}
	}
	return claims
}

func invariantPart(p sym.Poly) sym.Poly {
	return slices.DeleteFunc(slices.Clone(p), func(term sym.Term) bool { return !(sym.Poly{term}).Invariant() })
}

// isInHeader reports whether u is a clause of another statement, where no test can follow it.
func (t *tester) isInHeader(u *nest.Update) bool {
	return !t.accompanies(u.Statement(), u.Statement().Pos())
}

// accompanies reports whether update runs whenever the code at pos does, in the same round of any loop around it.
func (t *tester) accompanies(update ast.Stmt, pos token.Pos) bool {
	for n := range ast.Preorder(t.Header.Body) {
		var list []ast.Stmt
		switch n := n.(type) {
		case *ast.BlockStmt:
			list = n.List
		case *ast.CaseClause:
			list = n.Body
		}
		at := slices.Index(list, update)
		from := slices.IndexFunc(list, func(s ast.Stmt) bool { return nest.Within(pos, s) })
		if at >= 0 && from >= 0 {
			return !slices.ContainsFunc(list[min(from, at):at], t.mayJumpOut)
		}
	}
	return false
}

// mayJumpOut reports whether a jump inside s may go on with the loop, past the statement after s.
func (t *tester) mayJumpOut(s ast.Stmt) (found bool) {
	ast.PreorderStack(s, nil, func(n ast.Node, enclosing []ast.Node) bool {
		jump, ok := n.(*ast.BranchStmt)
		switch {
		case !ok || jump.Tok == token.FALLTHROUGH:
		case jump.Label != nil:
			found = found || !nest.Within(t.File.Package.Info.Uses[jump.Label].Pos(), s)
		default:
			found = found || !slices.ContainsFunc(enclosing, func(around ast.Node) bool {
				_, isClause := around.(*ast.CaseClause)
				return nest.Body(around) != nil || isClause && jump.Tok == token.BREAK
			})
		}
		return !found
	})
	return found
}

package depend

import (
	"fmt"
	"slices"

	"github.com/gopar/gopar/internal/footprint"
	"github.com/gopar/gopar/internal/nest"
	"github.com/gopar/gopar/internal/sym"
)

// Sharing is what a guard needs to find, from addresses, how far apart the iterations
// of several loops can be that touch the same memory.
type Sharing struct {
	// Uses has, for each loop, the accesses that one of another loop may meet.
	Uses [][]Use
	// Rows must be apart for the Uses with a Class to mean anything. They can be listed before any of the loops.
	Rows []*RowGroup
}

// Use is the part of a memory, or of a set of rows, that each iteration reads or writes.
type Use struct {
	Write bool
	// Memory is nil for rows. Box then covers a subscript that selects among those of Class.
	Memory *Memory
	Class  int
	// Box is nil for any element. It holds if all of Provided are at least 0.
	Box      *Box
	Provided []sym.Poly
}

func (u Use) key() string {
	return fmt.Sprint(u.Write, u.Memory.key(), u.Class, Comparison{First: u.Box, Provided: u.Provided}.key())
}

type sharer struct {
	Sharing
	// first is the loop before which the rows are listed.
	first *footprint.Footprint
	// levels has, for each class of rows, the subscript by which its uses are compared.
	levels map[int]int
}

// Shared lists what the loops may have in common, or says why no guard can compare it.
func Shared(loops []*footprint.Footprint) (Sharing, *footprint.Unknown) {
	s := &sharer{Sharing: Sharing{Uses: make([][]Use, len(loops))}, first: loops[0], levels: map[int]int{}}
	for i, f := range loops {
		t := &tester{Footprint: f}
		for _, a := range f.Accesses {
			met, metRows := false, false
			for j, other := range loops {
				for _, b := range other.Accesses {
					if i != j && meetAcross(f.Usage, a, b) {
						met, metRows = true, metRows || isRow(b)
					}
				}
			}
			if !met {
				continue
			}
			use := s.use(t, a, metRows)
			if len(t.result.Unknowns) > 0 {
				return Sharing{}, &t.result.Unknowns[0]
			}
			if !slices.ContainsFunc(s.Uses[i], func(listed Use) bool { return listed.key() == use.key() }) {
				s.Uses[i] = append(s.Uses[i], use)
			}
		}
	}
	return s.Sharing, nil
}

// Covers reports whether rows are apart whenever s.Rows are.
func (s Sharing) Covers(rows []*RowGroup) bool {
	return !slices.ContainsFunc(rows, func(g *RowGroup) bool {
		return g.Segment || g.Class < 0 || !g.Memory.Elements || !slices.ContainsFunc(s.Rows, func(all *RowGroup) bool {
			return all.Class >= 0 && all.Memory.Place.Shape() == g.Memory.Place.Shape() && (all.Write || !g.Write) && (all.Memory.PastLen || !g.Memory.PastLen)
		})
	})
}

func isRow(a *footprint.Access) bool { return !block(a.Place).Invariant() }

func (s *sharer) use(t *tester, a *footprint.Access, amongRows bool) Use {
	use, b := Use{Write: a.Write, Class: -1}, t.newBoxer()
	switch {
	case a.Place.Root == nil:
		t.unknown(a, "%s goes through a pointer that gopar cannot follow", a)
	case isRow(a):
		use.Class, use.Box = s.row(b, a)
	default:
		if use.Memory, use.Box = b.locate(a.Place); use.Memory == nil {
			t.unknown(a, "the memory of %s cannot be reached from before the loop", a)
		} else if amongRows {
			s.list(t, a, *use.Memory, true)
		}
	}
	use.Provided = conditions(b.provided)
	return use
}

// row returns the class of a's rows, and the subscripts that select them.
func (s *sharer) row(b *boxer, a *footprint.Access) (class int, rows *Box) {
	hops, level := a.Place.Hops(), firstVarying(a.Place)
	last := a.Place.Steps[hops-1]
	box, isBoxed := b.box(a.Place.Subscripts()[level])
	if last.Kind != footprint.Elem || !isBoxed {
		b.unknown(a, "cannot tell before the loop which memory %s is in each iteration", a)
		return 0, nil
	}
	class = s.list(b.tester, a, Memory{Place: a.Place.Prefix(hops - 1), Elements: true, PastLen: last.PastLen}, false)
	if known, ok := s.levels[class]; ok && known != level {
		b.unknown(a, "%s runs through its rows in another way than the other accesses do", a)
	}
	s.levels[class] = level
	return class, &box
}

// list adds all the memories of m's shape to the rows, and returns their class.
func (s *sharer) list(t *tester, a *footprint.Access, m Memory, single bool) int {
	root, levels := m.Place.Root, len(m.Place.Subscripts())
	if !s.first.CanName(m.Place) || root == t.Ranged || nest.Within(root.Pos(), t.Header.Stmt) || levels > maxRowLevels || single && levels > 0 || len(s.Rows) == maxRowGroups {
		t.unknown(a, "the memory of %s cannot be listed before the loops, to check that no row overlaps it", a)
		return 0
	}
	at := slices.IndexFunc(s.Rows, func(g *RowGroup) bool {
		return g.Memory.Place.Shape() == m.Place.Shape() && g.Memory.Elements == m.Elements && g.Class < 0 == single
	})
	if at < 0 {
		at = len(s.Rows)
		m.Place = m.Place.MapSubscripts(func(sym.Poly) sym.Poly { return nil })
		s.Rows = append(s.Rows, &RowGroup{Memory: m, Levels: make([]*Interval, levels), Class: at})
	}
	group := s.Rows[at]
	group.Write, group.Memory.PastLen = group.Write || a.Write, group.Memory.PastLen || m.PastLen
	if single {
		group.Class = -1
	}
	return group.Class
}

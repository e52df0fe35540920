package footprint

import (
	"go/ast"

	"github.com/gopar/gopar/internal/nest"
	"github.com/gopar/gopar/internal/sym"
)

// Stage says when in an iteration an access happens, with respect to the loop that Request.Columns names.
type Stage int

// The stages.
const (
	Before Stage = iota
	Inside
	After
)

// StageOf returns the stage of a. The inner loop's header counts as before it, but for the elements of a range.
func (f *Footprint) StageOf(a *Access) Stage {
	counter := f.Across.Counter()
	for _, subscript := range a.Place.Subscripts() {
		if subscript.Mentions(func(atom *sym.Atom) bool { return atom == counter }) {
			return Inside
		}
	}
	return stageByPosition(a, f.Columns)
}

func stageByPosition(a *Access, columns ast.Stmt) Stage {
	switch {
	case columns == nil || a.Pos() < nest.Body(columns).Pos():
		return Before
	case a.Pos() < columns.End():
		return Inside
	}
	return After
}

// Counter returns the atom that takes another value in each iteration of an inner loop.
func (c *Cost) Counter() *sym.Atom {
	atoms := c.Iteration.Atoms()
	return atoms[len(atoms)-1]
}

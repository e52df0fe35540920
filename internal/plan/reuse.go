package plan

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/gopar/gopar/internal/depend"
	"github.com/gopar/gopar/internal/footprint"
	"github.com/gopar/gopar/internal/ir"
	"github.com/gopar/gopar/internal/kernel"
	"github.com/gopar/gopar/internal/nest"
	"github.com/gopar/gopar/internal/sym"
)

// effects is what a sequential loop around an annotated one may write.
type effects struct {
	known  bool
	writes []footprint.Place
}

// rowsHold returns the outermost loop around l that changes nothing on which the check of rows depends.
func (p *planner) rowsHold(rows []*depend.RowGroup, l *Loop, enclosing []ast.Node) ast.Stmt {
	if len(rows) == 0 {
		return nil
	}
	inputs, complete := rowInputs(rows)
	for _, n := range enclosing {
		stmt, _ := n.(ast.Stmt)
		if !complete || nest.Body(n) == nil || !nest.Within(n.Pos(), l.Function.Body) || p.directives[stmt] != nil || p.labels[stmt] != nil {
			continue
		}
		around := p.effectsOf(stmt)
		changes := func(input footprint.Place) bool {
			return nest.Within(input.Root.Pos(), n) || slices.ContainsFunc(around.writes, func(w footprint.Place) bool { return p.usage.MayAlias(w, input) })
		}
		if around.known && !slices.ContainsFunc(inputs, changes) {
			return stmt
		}
	}
	return nil
}

// rowInputs lists the places that listing the groups reads.
func rowInputs(groups []*depend.RowGroup) (inputs []footprint.Place, complete bool) {
	complete = true
	var addPoly func(sym.Poly)
	addPath := func(place footprint.Place) {
		for i, s := range place.Steps {
			if addPoly(s.Index); s.Indirect() {
				inputs = append(inputs, place.Prefix(i))
			}
		}
	}
	addPoly = func(poly sym.Poly) {
		poly.Mentions(func(a *sym.Atom) bool {
			if place, ok := a.Ref.(footprint.Place); ok {
				inputs = append(inputs, place)
				addPath(place)
			}
			complete = complete && a.Kind != sym.Source
			return false
		})
	}
	for _, g := range groups {
		if addPath(g.Memory.Place); g.Memory.Elements && nest.IsSlice(g.Memory.Place.Type()) {
			inputs = append(inputs, g.Memory.Place)
		} else if g.Memory.Place.Hops() == 0 {
			complete = false // a variable may be a new one in each round
		}
		for _, interval := range append(slices.Clone(g.Levels), g.Window) {
			if interval != nil {
				addPoly(interval.Lo)
				addPoly(interval.Hi)
			}
		}
	}
	return inputs, complete
}

func (p *planner) effectsOf(loop ast.Stmt) effects {
	if cached, ok := p.effects[loop]; ok {
		return cached
	}
	accesses, unknowns := footprint.Effects(p.file, p.usage, loop)
	e := effects{known: !slices.ContainsFunc(unknowns, func(u footprint.Unknown) bool { return !u.Output })}
	for _, a := range accesses {
		if a.Write {
			e.writes = append(e.writes, a.Place)
		}
	}
	p.effects[loop] = e
	return e
}

// steadyGrids lists the variables that are operands of the kernels, and whose rows rowsHold has found unchanged.
// What is known of some rows is known of all, since writes are told apart by their types and not by their subscripts.
func steadyGrids(l *Loop, kernels []*kernel.Kernel) (steady []*types.Var) {
	if l.RowsHold == nil {
		return nil
	}
	for _, o := range kernels[0].Operands {
		if o.Depth() == 0 || o.Path.Op != ir.Ref || o.Path.Var.Origin != ir.Outer {
			continue
		}
		isRowOf := func(g *depend.RowGroup) bool {
			row := g.Memory.Place
			return g.Memory.Elements && row.Root == o.Path.Var.Source && len(row.Steps) == o.Depth() && row.Hops() == o.Depth()
		}
		if slices.ContainsFunc(l.Rows, isRowOf) {
			steady = append(steady, o.Path.Var.Source)
		}
	}
	return steady
}

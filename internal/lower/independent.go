package lower

import (
	"go/ast"

	"github.com/gopar/gopar/internal/ir"
	"github.com/gopar/gopar/internal/nest"
)

// Independent is an inner loop whose iterations are independent, but for its reductions.
type Independent struct {
	// Guarded is set if that holds only unless memory overlaps.
	Guarded    bool
	Reductions []*nest.Reduction
	// Undeclared is set if one of them is a float sum that no directive lets anything reorder.
	Undeclared bool
}

// describeIndependent returns what a device may know of an inner loop, or nil. It comes before the loop's lanes are started.
func (l *lowerer) describeIndependent(loop ast.Stmt) *ir.Independent {
	inner := l.request.Device.Independent[loop]
	if inner == nil {
		return nil
	}
	described := &ir.Independent{Guarded: inner.Guarded, Undeclared: inner.Undeclared, InLanes: len(l.request.Device.Lanes[loop]) > 0}
	for _, r := range inner.Reductions {
		first, a := r.Updates[0], &ir.Accumulator{Source: r}
		_, isTotal := l.updates[first.Stmt]
		switch outer := l.sums[first.Stmt]; {
		case outer != nil:
			a.Value = outer.totals[0]
		case isTotal: // each thread has its own
			continue
		case r.Array || !l.isKnownBefore(first.Uses[0], loop) || r.Index != nil && !l.isKnownBefore(first.IndexUses[0], loop):
			return nil
		default:
			if a.Value = l.expr(first.Uses[0]); r.Index != nil {
				a.Position = l.expr(first.IndexUses[0])
			}
		}
		described.Accumulators = append(described.Accumulators, a)
	}
	return described
}

// isKnownBefore reports whether e can be lowered ahead of loop, without emitting anything.
func (l *lowerer) isKnownBefore(e ast.Expr, loop ast.Stmt) bool {
	for n := range ast.Preorder(e) {
		if name, ok := n.(*ast.Ident); ok && l.info.Uses[name] != nil && nest.Within(l.info.Uses[name].Pos(), loop) {
			return false
		}
	}
	return nest.Repeatable(l.info, e)
}

// keepLanes emits what build does, and notes that it serves only the lanes of loop.
func (l *lowerer) keepLanes(loop ast.Stmt, build func()) {
	keeping := l.collect(build)
	if l.emit(keeping...); l.independent[loop] != nil {
		l.independent[loop].LaneKeeping = append(l.independent[loop].LaneKeeping, keeping...)
	}
}

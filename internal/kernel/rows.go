package kernel

import (
	"slices"

	"github.com/gopar/gopar/internal/ir"
)

// findFixedRows lists, for each innermost loop, the rows that a thread can look up before it.
func (k *Kernel) findFixedRows() {
	k.FixedRows = map[*ir.Loop][]*ir.Expr{}
	changes := changesIn(k.Nest.Body)
	ir.Walk(k.Nest.Body, func(s ir.Stmt) {
		loop, innermost := s.(*ir.Loop)
		if !innermost {
			return
		}
		ir.Walk(loop.Body, func(s ir.Stmt) {
			_, isLoop := s.(*ir.Loop)
			innermost = innermost && !isLoop
		})
		isFixed := isFixedIn(loop, changes)
		ir.Inspect(loop.Body, func(e *ir.Expr) {
			if innermost && e.Op == ir.Index && sliceLevels(e.Type) == 1 && isFixed(e) {
				k.FixedRows[loop] = append(k.FixedRows[loop], e)
			}
		})
	})
}

// isFixedIn returns a test for the expressions that are the same throughout loop, and that can be
// evaluated anywhere: they read no elements, and a row that does not exist only comes out empty.
func isFixedIn(loop *ir.Loop, anywhere changes) func(*ir.Expr) bool {
	inside := changesIn([]ir.Stmt{loop})
	ir.Walk(loop.Body, func(s ir.Stmt) {
		if d, ok := s.(*ir.Declare); ok {
			inside[d.Var]++
		}
	})
	var isFixed func(e *ir.Expr) bool
	isFixed = func(e *ir.Expr) bool {
		switch {
		case e.Op == ir.Ref:
			return inside[e.Var] == 0 && anywhere[e.Var] < addressed
		case e.Op == ir.Index && sliceLevels(e.Args[0].Type) < 2:
			return false
		}
		harmless := []ir.Op{ir.Const, ir.Index, ir.Len, ir.Add, ir.Sub, ir.Mul, ir.Min, ir.Max, ir.Convert}
		return slices.Contains(harmless, e.Op) && !slices.ContainsFunc(e.Args, func(arg *ir.Expr) bool { return !isFixed(arg) })
	}
	return isFixed
}

package kernel

import (
	"slices"

	"github.com/gopar/gopar/internal/ir"
)

// Accumulator returns the accumulator of which e is the value or the position, or nil.
func (l *TeamLoop) Accumulator(e *ir.Expr) *ir.Accumulator {
	for _, own := range l.Accumulators {
		if isSame(own.Value, e) || own.Position != nil && isSame(own.Position, e) {
			return own
		}
	}
	return nil
}

func isSame(x, y *ir.Expr) bool { return x.Op == y.Op && keyOf(x) == keyOf(y) }

// checkAccumulators refuses the reductions that the members of a team cannot each have a part of.
func (a *analysis) checkAccumulators(l *TeamLoop) {
	for _, own := range l.Accumulators {
		for _, e := range []*ir.Expr{own.Value, own.Position} {
			if e != nil && (e.Root().Op != ir.Ref || !e.Kind().IsScalar()) {
				a.refuse(l.Stmt.Pos, "this inner loop reduces into %v, which is not a variable of the iteration", e)
			}
		}
	}
	l.Bound.Inspect(func(e *ir.Expr) {
		if l.Accumulator(e) != nil {
			a.refuse(l.Stmt.Pos, "this inner loop changes its own bound")
		}
	})
	ir.Walk(l.Stmt.Body, func(s ir.Stmt) {
		if r, ok := s.(*ir.Reduce); ok && r.Reduction.IsRanked() {
			a.refuse(l.Stmt.Pos, "it matters which iteration of this inner loop gives %s its value", r.Reduction.Name())
		}
	})
}

// findUpdates lists the updates of l's float sums. To add them from left to right a team
// needs each term apart, and so a bounded number of them from each iteration.
func (a *analysis) findUpdates(l *TeamLoop, list []ir.Stmt, repeats bool) {
	for _, s := range list {
		_, isLoop := s.(*ir.Loop)
		_, lists := s.Parts()
		for _, inner := range lists {
			a.findUpdates(l, *inner, repeats || isLoop)
		}
		assign, ok := s.(*ir.Assign)
		if !ok {
			continue
		}
		for _, target := range assign.Targets {
			into := l.Accumulator(target)
			if into == nil || !into.IsOrdered() {
				continue
			}
			terms, ok := termsOf(assign.Values[0], target)
			if !ok || repeats || len(assign.Targets) > 1 {
				a.refuse(l.Stmt.Pos, "the terms that an iteration of this inner loop gives to %s cannot be listed", into.Source.Target.Text)
			}
			l.Updates = append(l.Updates, &Update{Stmt: assign, Into: into, Terms: terms})
		}
	}
}

// termsOf returns what e adds to total, or multiplies it by, in order. To subtract x is exactly to add -x.
func termsOf(e, total *ir.Expr) (terms []*ir.Expr, ok bool) {
	if isSame(e, total) {
		return nil, true
	}
	if !slices.Contains([]ir.Op{ir.Add, ir.Sub, ir.Mul}, e.Op) {
		return nil, false
	}
	if terms, ok := termsOf(e.Args[0], total); ok {
		if e.Op == ir.Sub {
			return append(terms, ir.Apply(ir.Neg, e.Args[1])), true
		}
		return append(terms, e.Args[1]), true
	}
	terms, ok = termsOf(e.Args[1], total)
	return append(terms, e.Args[0]), ok && e.Op != ir.Sub
}

package ir

import "github.com/gopar/gopar/internal/nest"

// Independent describes an inner loop whose iterations may run in any order, but for its accumulators.
// The loop's statements are right without it. It lets a device share them among threads.
type Independent struct {
	// Guarded is set if the iterations are independent only unless memory overlaps.
	Guarded      bool
	Accumulators []*Accumulator
	// InLanes is set if the float sums and products are made in lanes once the loop is long.
	// LaneKeeping lists the statements, in the loop and around it, with which one thread does that.
	InLanes     bool
	LaneKeeping []Stmt
}

// Accumulator is what an inner loop reduces into, with ordinary assignments.
type Accumulator struct {
	Source *nest.Reduction
	// Value is a variable or a field. So is Position, which is nil but for a minloc or maxloc.
	Value, Position *Expr
}

// IsOrdered reports whether a is a sum or a product whose order shows.
func (a *Accumulator) IsOrdered() bool { return a.Source.Reorders() && a.Value.Kind().IsFloat() }

// IsRanked reports whether it shows which of two equal values wins.
func (a *Accumulator) IsRanked() bool {
	return a.Source.Form.Compares() && (a.Value.Kind().IsFloat() || a.Position != nil)
}

package ir

import "github.com/gopar/gopar/internal/nest"

// Independent describes an inner loop whose iterations may run in any order, but for its accumulators.
// The loop's statements are right without it. It lets a device share them among threads.
type Independent struct {
	// Guarded is set if the iterations are independent only unless memory overlaps.
	Guarded      bool
	Accumulators []*Accumulator
	// Undeclared is set if no directive names one of the float sums, which the source adds from left to right.
	Undeclared bool
	// InLanes is set if the float sums and products are made in lanes once the loop is long.
	// LaneKeeping lists the statements, in the loop and around it, with which one thread does that.
	InLanes     bool
	LaneKeeping []Stmt
}

// Accumulator is what an inner loop reduces into, with ordinary assignments.
type Accumulator struct {
	Source *nest.Reduction
	// Value and Position are spelled as in the loop's statements. Position is nil but for a minloc or maxloc.
	Value, Position *Expr
}

// Places returns the expressions that name the accumulators, for changing in place along with the loop's own. in may be nil.
func (in *Independent) Places() (places []**Expr) {
	if in == nil {
		return nil
	}
	for _, a := range in.Accumulators {
		if places = append(places, &a.Value); a.Position != nil {
			places = append(places, &a.Position)
		}
	}
	return places
}

// IsOrdered reports whether a is a sum or a product whose order shows.
func (a *Accumulator) IsOrdered() bool { return a.Source.Reorders() && a.Value.Kind().IsFloat() }

// IsRanked reports whether it shows which of two equal values wins.
func (a *Accumulator) IsRanked() bool {
	return a.Source.Form.Compares() && (a.Value.Kind().IsFloat() || a.Position != nil)
}

package depend

import (
	"fmt"
	"slices"

	"github.com/gopar/gopar/internal/footprint"
	"github.com/gopar/gopar/internal/sym"
)

// Shift says which iterations of an earlier loop must be complete before iteration k of a later one:
// those from k-Behind to k+Ahead, each loop's being numbered from 0. It counts the accesses
// that go through the same variables, and so holds unless different variables overlap.
//
// After "a[i] = b[i]", the loop "b[i] = a[i-1] + a[i+2]" has Behind 1 and Ahead 2.
// The zero value means that the two bodies could be one.
type Shift struct {
	Behind, Ahead int64
	// Varies is set when the distances depend on values that only the running program has.
	Varies bool
}

// ShiftBetween compares the accesses of two loops, between which no subscript changes its meaning.
// If some pair of them can meet at any distance, it returns that pair instead.
func ShiftBetween(earlier, later *footprint.Footprint) (Shift, *Conflict) {
	t, restate := &tester{Footprint: earlier}, restater(earlier, later)
	var shift Shift
	for _, first := range earlier.Accesses {
		for _, second := range later.Accesses {
			if !meetAcross(earlier.Usage, first, second) || !footprint.Nested(first.Place, second.Place) {
				continue
			}
			restated := restate(second)
			p := t.newPair(first, restated)
			meeting := p.known.withZero(p.delinearize(p.differences)...)
			behind, hasBehind := furthest(meeting, p.distance)
			ahead, hasAhead := furthest(meeting, p.distance.Scale(-1))
			switch {
			case hasBehind && hasAhead:
				shift.Behind, shift.Ahead = max(shift.Behind, behind), max(shift.Ahead, ahead)
			case t.moveTogether(first, restated):
				shift.Varies = true
			default:
				return Shift{}, &Conflict{Write: first, Other: second}
			}
		}
	}
	return shift, nil
}

// meetAcross reports whether the order of two loops' accesses may matter.
func meetAcross(usage *footprint.Usage, a, b *footprint.Access) bool {
	return (a.Write || b.Write) && a.Owner == "" && b.Owner == "" && usage.MayAlias(a.Place, b.Place)
}

// furthest returns the greatest distance at which the constraints may hold, or 0 if that is less.
func furthest(meeting constraints, distance sym.Poly) (most int64, bounded bool) {
	exceeds := func(d int64) bool { return solve(meeting.withNonNegative(distance.Plus(-d-1))) != sym.Infeasible }
	if exceeds(maxDistance) {
		return 0, false
	}
	for exceeds(most) && most < maxDistance {
		most++
	}
	return most, true
}

// moveTogether reports whether the first subscripts that vary advance by the same step in each iteration.
func (t *tester) moveTogether(a, b *footprint.Access) bool {
	level := firstVarying(a.Place)
	if level < 0 || level != firstVarying(b.Place) {
		return false
	}
	x, xIsBoxed := t.newBoxer().box(a.Place.Subscripts()[level])
	y, yIsBoxed := t.newBoxer().box(b.Place.Subscripts()[level])
	return xIsBoxed && yIsBoxed && len(x.Step) > 0 && x.Step.Equal(y.Step)
}

func firstVarying(p footprint.Place) int {
	return slices.IndexFunc(p.Subscripts(), func(s sym.Poly) bool { return !s.Invariant() })
}

// restater returns a function that makes an access of later look like one of earlier, whose count then stands for the larger of the two.
func restater(earlier, later *footprint.Footprint) func(*footprint.Access) *footprint.Access {
	trips := later.Iteration.Hi[0].Plus(1).Atom()
	importer := &sym.Importer{
		Into:  earlier.Table,
		Atoms: map[*sym.Atom]sym.Poly{later.Iteration: earlier.Iteration.Poly(), trips: earlier.Table.Intern(sym.Atom{Kind: sym.Trips}, "later")},
		RefKey: func(a *sym.Atom) string {
			switch ref := a.Ref.(type) {
			case nil:
				return ""
			case footprint.Place:
				return ref.Shape()
			}
			return fmt.Sprintf("%p", a) // equal to nothing of the earlier loop
		},
	}
	return func(a *footprint.Access) *footprint.Access {
		restated := *a
		restated.Place, restated.Facts = a.Place.MapSubscripts(importer.Poly), nil
		for _, fact := range a.Facts {
			restated.Facts = append(restated.Facts, &footprint.Fact{Value: importer.Poly(fact.Value), Relation: fact.Relation, Branch: fact.Branch})
		}
		return &restated
	}
}

package plan

import (
	"go/ast"

	"github.com/gopar/gopar/internal/footprint"
	"github.com/gopar/gopar/internal/sym"
)

const (
	// vectorGain is how much faster than Go a kernel typically runs on data in the cache.
	vectorGain = 6
	// guessedTrips stands for a count that depends on data.
	guessedTrips = 16
)

// few returns the count below which a loop of light iterations gains nothing, not even from its kernel.
func (l *Loop) few() int {
	const (
		longest       = 32
		maxOperations = 64
	)
	if l.Label != nil || hasLabels(l.Header.Body) {
		return 0
	}
	if l.Segments != nil && l.Kernel != nil && l.Kernel.Scalar {
		return l.Kernel.MinTrips
	}
	if len(l.Work.Inner) > 0 || len(l.Inner) > 0 || l.Uneven || l.Order == Reordered || l.Work.Operations > maxOperations {
		return 0
	}
	if l.Kernel != nil && l.Order == Exact {
		return min(l.Kernel.MinTrips, longest)
	}
	return longest
}

// fewOperations returns the work below which a nest gains nothing from a kernel that holds its inner loops.
func (l *Loop) fewOperations() int {
	weighed := false
	for _, inner := range l.Inner {
		weighed = weighed || inner.PlainWork != nil
	}
	if !weighed || l.Few > 0 || l.Uneven || l.Order != Exact || l.Label != nil || hasLabels(l.Header.Body) {
		return 0
	}
	return LeastWork
}

// estimate converts a cost to what a twin can compute, and sets l.Uneven where it must guess.
func (l *Loop) estimate(cost *footprint.Cost, vectorised bool) Estimate {
	e := Estimate{Operations: float64(cost.Operations)}
	if vectorised {
		e.Operations /= vectorGain
	}
	l.Uneven = l.Uneven || cost.Opaque
	for _, loop := range cost.Inner {
		stmt, _ := loop.Loop.(ast.Stmt)
		inner := l.estimate(loop, vectorised || l.Inner[stmt] != nil && (l.Inner[stmt].Kernel != nil || l.Inner[stmt].IsTiled()))
		if inner.Trips = loop.Trips; loop.Opaque && loop.Trips == nil || !l.hasMiddle(loop.Trips) {
			inner.Trips, l.Uneven = sym.Const(guessedTrips), true
		}
		e.add(inner)
	}
	return e
}

// add folds constant and repeated counts, which keeps the twin's formula short.
func (e *Estimate) add(inner Estimate) {
	if trips, isConst := inner.Trips.Constant(); isConst && len(inner.Inner) == 0 {
		e.Operations += float64(max(trips, 0)) * inner.Operations
		return
	}
	for i := range e.Inner {
		if other := &e.Inner[i]; other.Trips.Equal(inner.Trips) {
			other.Operations += inner.Operations
			for _, deeper := range inner.Inner {
				other.add(deeper)
			}
			return
		}
	}
	e.Inner = append(e.Inner, inner)
}

// hasMiddle reports whether trips can be computed for the middle iteration, and stands for the others.
func (l *Loop) hasMiddle(trips sym.Poly) bool {
	return !trips.Mentions((*sym.Atom).IsData) && l.CanCompute(trips, func(counter *sym.Atom) bool {
		return len(counter.Lo) > 0 && len(counter.Hi) > 0 && l.hasMiddle(counter.Lo[0].Add(counter.Hi[0]))
	})
}

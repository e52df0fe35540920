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

// estimate converts a cost to what a twin can compute, and sets l.Uneven where it must guess.
func (l *Loop) estimate(cost *footprint.Cost, vectorised bool) Estimate {
	e := Estimate{Operations: float64(cost.Operations)}
	if vectorised {
		e.Operations /= vectorGain
	}
	l.Uneven = l.Uneven || cost.Opaque
	for _, loop := range cost.Inner {
		stmt, _ := loop.Loop.(ast.Stmt)
		inner := l.estimate(loop, vectorised || l.Inner[stmt] != nil && l.Inner[stmt].Kernel != nil)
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

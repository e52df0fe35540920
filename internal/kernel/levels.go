package kernel

import (
	"slices"

	"github.com/gopar/gopar/internal/ir"
	"github.com/gopar/gopar/internal/sym"
)

// guessedTrips stands for the length of a level that depends on data: one warp.
const guessedTrips = 32

// shareOut chooses the levels, and the one whose iterations go to neighbouring threads.
func (a *analysis) shareOut(inner []Inner) {
	a.Levels = []*Level{{Trips: a.trips, atom: a.iteration}}
	for _, in := range inner[:min(len(inner), MaxLevels-1)] {
		level := a.levelAt(in)
		if level == nil || in.Guarded && !a.attempt(func() bool { return a.guard(level) }) {
			break
		}
		// An estimate may be wrong, so it adds no assumption.
		a.attempt(func() bool {
			var ok bool
			if level.Trips, ok = a.limited(level.Trips, true); !ok {
				level.Trips = sym.Const(guessedTrips)
			}
			return false
		})
		a.Levels = append(a.Levels, level)
	}
	best := 0
	for i, level := range a.Levels {
		if score := a.unitStrides(level.atom); score >= best {
			a.Adjacent, best = i, score
		}
	}
}

func (a *analysis) levelAt(in Inner) (level *Level) {
	ir.Walk(a.Nest.Body, func(s ir.Stmt) {
		if loop, ok := s.(*ir.Loop); ok && loop.Pos == in.Stmt.Pos() {
			level = a.loops[loop]
		}
	})
	return level
}

// unitStrides counts the accesses that move by one element with counter.
func (a *analysis) unitStrides(counter *sym.Atom) (count int) {
	for _, use := range a.accesses {
		if use.operand == nil {
			continue
		}
		for _, subscript := range slices.Backward(use.subscripts) {
			if _, isConst := subscript.Constant(); !isConst {
				if stride, _ := subscript.DivideBy(counter); stride.Is(1) || stride.Is(-1) {
					count++
				}
				break
			}
		}
	}
	return count
}

// guard finds a condition, for the whole launch, under which the iterations of level are independent. The CPU
// tests that anew each time the loop starts. Operands that are apart leave only the accesses to one operand to compare.
func (a *analysis) guard(level *Level) bool {
	level.Guarded = true
	for _, write := range a.accesses {
		if write.unknown {
			return false
		}
		for _, other := range a.accesses {
			if write.write && write.operand != nil && other.operand == write.operand && !a.separate(level, write.subscripts, other.subscripts) {
				return false
			}
		}
	}
	return true
}

// separate reports whether some subscript keeps two accesses from meeting in different iterations of level.
func (a *analysis) separate(level *Level, first, second []sym.Poly) bool {
	// These are the atoms that take several values within one iteration of the level.
	deeper := func(atom *sym.Atom) bool { return atom.Poly().Age() > level.atom.Poly().Age() }
	moves := func(atom *sym.Atom) bool { return atom.Poly().Age() >= level.atom.Poly().Age() }
	for i := range min(len(first), len(second)) {
		x, y := first[i], second[i]
		if distance, isConst := x.Sub(y).Constant(); isConst && distance != 0 && !slices.ContainsFunc(x.Atoms(), moves) {
			return true
		}
	}
	for i := range min(len(first), len(second)) {
		stride, x := first[i].DivideBy(level.atom)
		otherStride, y := second[i].DivideBy(level.atom)
		if len(stride) == 0 || !stride.Equal(otherStride) || slices.ContainsFunc(stride.Atoms(), varies) {
			continue
		}
		if stride[0].Coef < 0 {
			stride = stride.Scale(-1)
		}
		// The rests must differ by less than the stride, either way round.
		var provided []sym.Poly
		if a.attempt(func() bool {
			for _, pair := range [][2]sym.Poly{{x, y}, {y, x}} {
				most, hasMost := a.eliminate(pair[0], true, deeper)
				least, hasLeast := a.eliminate(pair[1], false, deeper)
				if !hasMost || !hasLeast || slices.ContainsFunc(slices.Concat(most.Atoms(), least.Atoms()), moves) {
					return false
				}
				room, ok := a.limited(stride.Plus(-1).Sub(most.Sub(least)), false)
				if c, isConst := room.Constant(); !ok || isConst && c < 0 {
					return false
				}
				provided = append(provided, room)
			}
			return true
		}) {
			for _, p := range provided {
				level.Provided = require(level.Provided, p)
			}
			return true
		}
	}
	return false
}

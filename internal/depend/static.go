package depend

import (
	"go/token"
	"maps"
	"slices"

	"github.com/gopar/gopar/internal/footprint"
	"github.com/gopar/gopar/internal/sym"
)

const (
	maxInequations = 4  // each doubles the work
	maxDistance    = 64 // the furthest that a message looks for a fixed distance
)

// A pair is two accesses, made by two different iterations, as a system of constraints.
// The second iteration has its own copy of every atom that varies.
type pair struct {
	*tester
	first, second *footprint.Access

	copies    map[*sym.Atom]*sym.Atom
	described map[sided]bool
	quotients map[string]sym.Poly

	differences []sym.Poly // of the subscripts, which are all 0 where the accesses meet
	distance    sym.Poly   // the second iteration's number less the first's
	known       constraints
	wraps       []sided
	chunkSizes  []sym.Poly
}

type sided struct {
	atom   *sym.Atom
	second bool
}

type constraints struct{ zero, nonNegative, nonZero []sym.Poly }

func (c constraints) withZero(p ...sym.Poly) constraints {
	c.zero = slices.Concat(c.zero, p)
	return c
}

func (c constraints) withNonNegative(p sym.Poly) constraints {
	c.nonNegative = append(slices.Clip(c.nonNegative), p)
	return c
}

func (t *tester) newPair(first, second *footprint.Access) *pair {
	p := &pair{
		tester: t, first: first, second: second,
		copies: map[*sym.Atom]*sym.Atom{}, described: map[sided]bool{}, quotients: map[string]sym.Poly{},
	}
	p.distance = p.in(true, t.Iteration.Poly()).Sub(p.in(false, t.Iteration.Poly()))
	a, b := first.Place.Subscripts(), second.Place.Subscripts()
	for level := range min(len(a), len(b)) {
		p.differences = append(p.differences, p.in(false, a[level]).Sub(p.in(true, b[level])))
	}
	p.addFacts(false, first.Facts)
	p.addFacts(true, second.Facts)
	p.chunkSizes = p.findChunkSizes()
	return p
}

func (p *pair) addFacts(second bool, facts []*footprint.Fact) {
	for _, fact := range facts {
		value := p.in(second, fact.Value)
		switch fact.Relation {
		case token.GEQ:
			p.known.nonNegative = append(p.known.nonNegative, value)
		case token.EQL:
			p.known.zero = append(p.known.zero, value)
		case token.NEQ:
			if !fact.Value.Mentions((*sym.Atom).IsData) {
				p.known.nonZero = append(p.known.nonZero, value)
			}
		}
	}
}

// in returns poly as one of the iterations sees it, and adds what is known of its atoms.
func (p *pair) in(second bool, poly sym.Poly) sym.Poly {
	return poly.Substitute(func(a *sym.Atom) sym.Poly {
		side, self := sided{a, second && !a.Poly().Invariant()}, a
		if side.second {
			if p.copies[a] == nil {
				p.copies[a] = p.Table.Fresh(sym.Unknown, nil, nil)
			}
			self = p.copies[a]
		}
		if !p.described[side] {
			p.described[side] = true
			p.describe(side, self.Poly())
		}
		return self.Poly()
	})
}

func (p *pair) describe(side sided, self sym.Poly) {
	a := side.atom
	atLeast := func(x, y sym.Poly) { p.known.nonNegative = append(p.known.nonNegative, x.Sub(y)) }
	for _, lo := range a.Lo {
		atLeast(self, p.in(side.second, lo))
	}
	for _, hi := range a.Hi {
		if len(a.Provided) == 0 {
			atLeast(p.in(side.second, hi), self)
		}
	}
	if a.Kind == sym.Wrap && !a.Poly().Invariant() {
		p.wraps = append(p.wraps, side)
	}
	if a.Kind < sym.Quo || a.Kind > sym.FloorRem {
		return
	}
	// x = c·quotient + remainder, with one quotient for both x/c and x%c.
	c, isConst := a.Args[1].Constant()
	if !isConst || c <= 0 {
		return
	}
	x, floors := p.in(side.second, a.Args[0]), a.Kind >= sym.FloorQuo
	id := x.Key() + "/" + a.Args[1].Key() + map[bool]string{true: "floor"}[floors]
	if p.quotients[id] == nil {
		p.quotients[id] = p.Table.Unknown()
	}
	remainder := x.Sub(p.quotients[id].Scale(c))
	atLeast(sym.Const(c-1), remainder)
	atLeast(remainder, map[bool]sym.Poly{false: sym.Const(1 - c)}[floors])
	if a.Kind == sym.Quo || a.Kind == sym.FloorQuo {
		p.known.zero = append(p.known.zero, self.Sub(p.quotients[id]))
	} else {
		p.known.zero = append(p.known.zero, self.Sub(remainder))
	}
}

// assumeNoWrap takes narrow arithmetic not to wrap around, and returns the conversions concerned.
func (p *pair) assumeNoWrap() []*sym.Atom {
	var atoms []*sym.Atom
	for i := 0; i < len(p.wraps); i++ {
		if side := p.wraps[i]; !side.atom.Args[0].Mentions((*sym.Atom).IsData) {
			self, unwrapped := p.in(side.second, side.atom.Poly()), p.in(side.second, side.atom.Args[0])
			p.known.zero = append(p.known.zero, self.Sub(unwrapped))
			for level, difference := range p.differences {
				p.differences[level] = difference.Replace(self.Atom(), unwrapped)
			}
			atoms = append(atoms, side.atom)
		}
	}
	return atoms
}

// independent reports whether the accesses are proven never to meet.
func (p *pair) independent() bool {
	if p.solve(p.known.withZero(p.differences...)) == sym.Infeasible {
		return true
	}
	return p.excludes(p.delinearize(p.differences))
}

// excludes reports whether no two iterations satisfy the equations. Equal quotients and remainders mean equal dividends.
func (p *pair) excludes(equations []sym.Poly) bool {
	meeting := p.known.withZero(equations...)
	gap := func(poly sym.Poly) sym.Poly { return p.in(false, poly).Sub(p.in(true, poly)) }
	isStated := func(a *sym.Atom) bool {
		return a != nil && p.copies[a] != nil && slices.ContainsFunc(equations, gap(a.Poly()).Equal)
	}
	for _, equation := range equations {
		for _, a := range equation.Atoms() {
			if isStated(a) && isStated(p.Table.Quotient(a)) && a.Args[1].Invariant() {
				meeting = meeting.withZero(gap(a.Args[0]))
			}
		}
	}
	return p.solve(meeting) == sym.Infeasible
}

// independentWithinRows looks for a pitch n, such that the accesses are independent provided that
// what they add to their multiples of n stays within one row. It returns that proviso, or nil.
func (p *pair) independentWithinRows() (provided []sym.Poly) {
	if len(p.differences) != 1 {
		return nil
	}
	for _, n := range p.differences[0].Atoms() {
		high, low := p.differences[0].DivideBy(n)
		if !p.CanCompute(n.Poly(), nil) || high.Invariant() {
			continue
		}
		_, firstLow := p.first.Place.Subscripts()[0].DivideBy(n)
		_, secondLow := p.second.Place.Subscripts()[0].DivideBy(n)
		x, y := p.interval(firstLow, false), p.interval(secondLow, false)
		if x != nil && y != nil && len(p.wraps) == 0 && p.excludes([]sym.Poly{high, low}) {
			return []sym.Poly{n.Poly().Plus(-1).Sub(x.Hi.Sub(y.Lo)), n.Poly().Plus(-1).Sub(y.Hi.Sub(x.Lo))}
		}
	}
	return nil
}

// delinearize splits n·high + low = 0 into high = 0 and low = 0, wherever -n < low < n is
// proven. That gives a flattened subscript such as (z*n+y)*n+x its dimensions back.
func (p *pair) delinearize(equations []sym.Poly) []sym.Poly {
	var split []sym.Poly
next:
	for _, equation := range equations {
		for _, n := range equation.Atoms() {
			high, low := equation.DivideBy(n)
			if !n.Poly().Invariant() || high.Invariant() {
				continue
			}
			reaches := func(x sym.Poly) bool { return solve(p.known.withNonNegative(x.Sub(n.Poly()))) != sym.Infeasible }
			if !reaches(low) && !reaches(low.Scale(-1)) {
				split = append(append(split, p.delinearize([]sym.Poly{high})...), low)
				continue next
			}
		}
		split = append(split, equation)
	}
	return split
}

// conflict reports whether the accesses are proven to meet, in a loop that is long enough.
func (p *pair) conflict() (distance int64, proven bool) {
	if !p.isExact(p.first) || !p.isExact(p.second) {
		return 0, false
	}
	meeting := p.known.withZero(p.forAllSizes()...)
	if p.solve(meeting) != sym.Feasible {
		return 0, false
	}
	for d := int64(1); d <= maxDistance; d++ {
		for _, signed := range []int64{d, -d} {
			if solve(meeting.withZero(p.distance.Plus(-signed))) == sym.Feasible {
				return signed, true
			}
		}
	}
	return 0, true
}

// alwaysClose reports whether a check at run time is bound to fail, since only conditions that it
// cannot see keep the accesses apart.
func (p *pair) alwaysClose() bool {
	understood := func(a *footprint.Access) bool { return !slices.ContainsFunc(a.Place.Subscripts(), isInexact) }
	return understood(p.first) && understood(p.second) && p.solve(p.known.withZero(p.forAllSizes()...)) == sym.Feasible
}

// forAllSizes returns equations that make the subscripts equal whatever the invariant values are:
// the factor of each product of such values must be 0 by itself.
func (p *pair) forAllSizes() []sym.Poly {
	var equations []sym.Poly
	for _, difference := range p.differences {
		factors := map[string]sym.Poly{}
		for _, term := range difference {
			fixed, varying := sym.Const(1), sym.Const(term.Coef)
			for _, a := range term.Atoms {
				if a.Poly().Invariant() {
					fixed = fixed.Mul(a.Poly())
				} else {
					varying = varying.Mul(a.Poly())
				}
			}
			factors[fixed.Key()] = factors[fixed.Key()].Add(varying)
		}
		for _, id := range slices.Sorted(maps.Keys(factors)) {
			equations = append(equations, factors[id])
		}
	}
	return equations
}

// isExact reports whether the constraints say all there is to say about where and when a happens.
// A write to one and the same place is a conflict under any condition.
func (p *pair) isExact(a *footprint.Access) bool {
	if slices.ContainsFunc(a.Place.Subscripts(), isInexact) && p.second.Owner == "" && p.first.Owner == "" {
		return false
	}
	movesWithLoop := slices.ContainsFunc(p.first.Place.Subscripts(), func(s sym.Poly) bool {
		return s.Mentions(func(atom *sym.Atom) bool { return atom == p.Iteration })
	})
	return !movesWithLoop || !slices.ContainsFunc(a.Facts, func(f *footprint.Fact) bool {
		return f.Branch && (f.Relation == token.ILLEGAL || isInexact(f.Value))
	})
}

// isInexact reports whether the solver sees less of poly than its true values.
func isInexact(poly sym.Poly) bool {
	for _, term := range poly {
		varying := slices.DeleteFunc(slices.Clone(term.Atoms), func(a *sym.Atom) bool { return a.Poly().Invariant() })
		if len(varying) > 1 {
			return true
		}
	}
	return poly.Mentions(func(a *sym.Atom) bool {
		switch {
		case a.Poly().Invariant():
			return false
		case a.Kind == sym.Counter:
			return slices.ContainsFunc(a.Lo, isInexact)
		case a.Kind == sym.FloorQuo, a.Kind == sym.FloorRem, a.Kind == sym.Wrap:
			return isInexact(a.Args[0])
		}
		return true
	})
}

// solve decides c for two different iterations.
func (p *pair) solve(c constraints) sym.Answer {
	apart := func(distance sym.Poly) sym.Answer {
		ordered := c.withNonNegative(distance.Plus(-1))
		for _, size := range p.chunkSizes {
			ordered = ordered.withNonNegative(distance.Plus(-1).Mul(size))
		}
		return solve(ordered)
	}
	return either(apart(p.distance), func() sym.Answer { return apart(p.distance.Scale(-1)) })
}

// findChunkSizes returns each n that the bounds multiply by the iteration's number and show not to be negative,
// as "for i := k*n; i < (k+1)*n; i++" does. To the solver k·n is a variable of its own, so it must be told
// that a later iteration's is at least n more.
func (p *pair) findChunkSizes() (sizes []sym.Poly) {
	var tried []sym.Poly
	for _, bound := range p.known.nonNegative {
		size, _ := bound.DivideBy(p.Iteration)
		if _, isConst := size.Constant(); isConst || !size.Invariant() || slices.ContainsFunc(tried, size.Equal) {
			continue
		}
		tried = append(tried, size)
		if solve(p.known.withNonNegative(size.Scale(-1).Plus(-1))) == sym.Infeasible {
			sizes = append(sizes, size)
		}
	}
	return sizes
}

func either(first sym.Answer, second func() sym.Answer) sym.Answer {
	if first == sym.Feasible {
		return first
	}
	if answer := second(); answer != sym.Infeasible {
		return answer
	}
	return first
}

// solve treats each product of atoms as a variable of its own.
func solve(c constraints) sym.Answer {
	if len(c.nonZero) > maxInequations {
		c.nonZero = c.nonZero[:maxInequations]
		if solve(c) == sym.Infeasible {
			return sym.Infeasible
		}
		return sym.Undecided
	}
	if len(c.nonZero) > 0 {
		value := c.nonZero[0]
		c.nonZero = c.nonZero[1:]
		return either(solve(c.withNonNegative(value.Plus(-1))), func() sym.Answer { return solve(c.withNonNegative(value.Scale(-1).Plus(-1))) })
	}
	variables := map[string]int{}
	linearize := func(polys []sym.Poly) (rows []sym.Linear) {
		for _, poly := range polys {
			row := sym.Linear{Coefs: map[int]int64{}}
			for _, term := range poly {
				if len(term.Atoms) == 0 {
					row.Const = term.Coef
					continue
				}
				id := sym.Poly{{Coef: 1, Atoms: term.Atoms}}.Key()
				if _, seen := variables[id]; !seen {
					variables[id] = len(variables)
				}
				row.Coefs[variables[id]] = term.Coef
			}
			rows = append(rows, row)
		}
		return rows
	}
	return sym.System{Zero: linearize(c.zero), NonNegative: linearize(c.nonNegative)}.Solve()
}

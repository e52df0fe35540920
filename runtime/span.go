package runtime

import (
	"cmp"
	"math"
	"slices"
)

const maxSpreads = 4

// Span is the subscripts that an access uses in iteration k of a loop:
// offset + step·k + Σ stride·t, for each spread's t from 0 to its count less one.
type Span struct {
	memory       Memory
	offset, step int
	spreads      [maxSpreads]spread
	spreadCount  int
}

type spread struct{ stride, count int }

// At returns the span offset + step·k of m's elements.
func (m Memory) At(offset, step int) Span { return Span{memory: m, offset: offset, step: step} }

// All returns the span of an access that may use any of m's elements.
func (m Memory) All() Span { return m.At(0, 0).Plus(1, m.hi) }

// Subscript returns the span offset + step·k, for comparison with another into the same memory.
func Subscript(offset, step int) Span { return Memory{size: 1, hi: limit}.At(offset, step) }

// Plus adds an inner loop of count iterations, which moves the subscript by stride.
func (s Span) Plus(stride, count int) Span {
	s.spreads[s.spreadCount] = spread{stride, count}
	s.spreadCount++
	return s
}

// limit keeps the arithmetic on spans from overflowing. Beyond it they are taken to meet.
const limit = min(1<<56, math.MaxInt)

// extent returns the elements that s uses in n iterations. It fails on numbers too large to work with.
func (s *Span) extent(n int) (m Memory, ok bool) {
	lo, hi := float64(s.offset), float64(s.offset)
	first, last := int64(s.offset), int64(s.offset)
	for i := range s.spreadCount + 1 {
		d := spread{s.step, n}
		if i < s.spreadCount {
			d = s.spreads[i]
		}
		if d.count <= 0 {
			return s.memory.Between(0, -1), true
		}
		reach, exact := float64(d.stride)*float64(d.count-1), int64(d.stride)*int64(d.count-1)
		lo, hi, first, last = lo+min(reach, 0), hi+max(reach, 0), first+min(exact, 0), last+max(exact, 0)
	}
	if max(-lo, hi)*float64(s.memory.size) >= limit {
		return s.memory, false
	}
	return s.memory.Between(int(first), int(last)), true
}

// Apart reports whether no two different iterations, out of n, meet in a and b.
// It takes constant time, and says no where it cannot tell.
func Apart(n int, a, b Span) bool {
	x, aIsExact := a.extent(n)
	y, bIsExact := b.extent(n)
	if n <= 1 || x.start() == x.end() || y.start() == y.end() || Disjoint(x, y) {
		return true
	}
	return aIsExact && bIsExact && !meets(n, &a, &b) && !meets(n, &b, &a)
}

// A term is coef·t for a t from lo to hi.
type term struct{ coef, lo, hi int64 }

// meets reports whether a, in some iteration k, may overlap b in a later one, k+d. In bytes, that is
//
//	(a.step - b.step)·k - b.step·d + Σ a's spreads - Σ b's spreads  ∈  b.offset - a.offset + (-a.size, b.size)
func meets(n int, a, b *Span) bool {
	aSize, bSize := int64(a.memory.size), int64(b.memory.size)
	gap := int64(uintptr(b.memory.base)) - int64(uintptr(a.memory.base)) + int64(b.offset)*bSize - int64(a.offset)*aSize
	var storage [2 + 2*maxSpreads]term
	terms := addTerm(storage[:0], term{int64(a.step)*aSize - int64(b.step)*bSize, 0, int64(n) - 2})
	terms = addTerm(terms, term{-int64(b.step) * bSize, 1, int64(n) - 1})
	for _, d := range a.spreads[:a.spreadCount] {
		terms = addTerm(terms, term{int64(d.stride) * aSize, 0, int64(d.count) - 1})
	}
	for _, d := range b.spreads[:b.spreadCount] {
		terms = addTerm(terms, term{-int64(d.stride) * bSize, 0, int64(d.count) - 1})
	}
	slices.SortFunc(terms, func(s, t term) int { return cmp.Compare(t.coef, s.coef) })
	budget := 256
	return reaches(terms, gap-aSize+1, gap+bSize-1, &budget)
}

// addTerm keeps coefficients positive and distinct.
func addTerm(terms []term, t term) []term {
	if t.coef == 0 || t.lo == 0 && t.hi == 0 {
		return terms
	}
	if t.coef < 0 {
		t = term{-t.coef, -t.hi, -t.lo}
	}
	for i, other := range terms {
		if other.coef == t.coef {
			terms[i] = term{t.coef, other.lo + t.lo, other.hi + t.hi}
			return terms
		}
	}
	return append(terms, t)
}

// reaches reports whether the terms, largest first, can sum to a value from lo to hi. For the
// strides of nested arrays, the smaller terms leave the largest only one or two values to try.
func reaches(terms []term, lo, hi int64, budget *int) bool {
	if len(terms) == 0 {
		return lo <= 0 && 0 <= hi
	}
	first := terms[0]
	divisor, restLo, restHi := first.coef, int64(0), int64(0)
	for _, t := range terms[1:] {
		restLo, restHi = restLo+t.coef*t.lo, restHi+t.coef*t.hi
		for c := t.coef; c != 0; {
			divisor, c = c, divisor%c
		}
	}
	if floorDiv(hi, divisor)*divisor < lo {
		return false
	}
	for t := max(first.lo, -floorDiv(restHi-lo, first.coef)); t <= min(first.hi, floorDiv(hi-restLo, first.coef)); t++ {
		if *budget--; *budget < 0 || reaches(terms[1:], lo-first.coef*t, hi-first.coef*t, budget) {
			return true
		}
	}
	return false
}

func floorDiv(x, d int64) int64 {
	if x%d < 0 {
		return x/d - 1
	}
	return x / d
}

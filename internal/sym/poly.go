// Package sym is the symbolic integer arithmetic of the dependence analysis:
// polynomials over atoms, and a solver for linear constraints on them.
//
// The subscript of c[i*n+j], in the loops "for i := range m" and "for j := range n",
// is the polynomial i·n + j. Its atoms are the counters i and j, each with
// bounds, and the value n, read from a variable that the loops do not change.
package sym

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Term is a coefficient times a product of atoms, sorted by identity.
type Term struct {
	Coef  int64
	Atoms []*Atom
}

// Poly is a sum of terms in a canonical order. The zero value is 0.
// Coefficients wrap around as Go's int64 does.
type Poly []Term

// Const returns the constant c.
func Const(c int64) Poly {
	if c == 0 {
		return nil
	}
	return Poly{{Coef: c}}
}

// Poly returns the atom as a polynomial.
func (a *Atom) Poly() Poly { return Poly{{Coef: 1, Atoms: []*Atom{a}}} }

func compareAtoms(a, b []*Atom) int {
	// Higher degrees come first, so that the constant prints last.
	return cmp.Or(cmp.Compare(len(b), len(a)), slices.CompareFunc(a, b, byIdentity))
}

func byIdentity(a, b *Atom) int { return cmp.Compare(a.id, b.id) }

func normalize(terms []Term) Poly {
	slices.SortStableFunc(terms, func(a, b Term) int { return compareAtoms(a.Atoms, b.Atoms) })
	var sum Poly
	for _, t := range terms {
		if last := len(sum) - 1; last >= 0 && compareAtoms(sum[last].Atoms, t.Atoms) == 0 {
			sum[last].Coef += t.Coef
		} else {
			sum = append(sum, t)
		}
	}
	return slices.DeleteFunc(sum, func(t Term) bool { return t.Coef == 0 })
}

// Add returns p + q.
func (p Poly) Add(q Poly) Poly { return normalize(slices.Concat(p, q)) }

// Sub returns p - q.
func (p Poly) Sub(q Poly) Poly { return p.Add(q.Scale(-1)) }

// Plus returns p + c.
func (p Poly) Plus(c int64) Poly { return p.Add(Const(c)) }

// Scale returns c·p.
func (p Poly) Scale(c int64) Poly { return p.Mul(Const(c)) }

// Mul returns p·q.
func (p Poly) Mul(q Poly) Poly {
	terms := make([]Term, 0, len(p)*len(q))
	for _, a := range p {
		for _, b := range q {
			atoms := slices.Concat(a.Atoms, b.Atoms)
			slices.SortFunc(atoms, byIdentity)
			terms = append(terms, Term{Coef: a.Coef * b.Coef, Atoms: atoms})
		}
	}
	return normalize(terms)
}

// Equal reports whether p and q are the same polynomial.
func (p Poly) Equal(q Poly) bool {
	return slices.EqualFunc(p, q, func(a, b Term) bool { return a.Coef == b.Coef && slices.Equal(a.Atoms, b.Atoms) })
}

// Constant returns p's value if it has no atoms.
func (p Poly) Constant() (int64, bool) {
	switch {
	case len(p) == 0:
		return 0, true
	case len(p) == 1 && len(p[0].Atoms) == 0:
		return p[0].Coef, true
	}
	return 0, false
}

// Is reports whether p is the constant c.
func (p Poly) Is(c int64) bool {
	value, ok := p.Constant()
	return ok && value == c
}

// Atom returns the atom that p consists of, or nil.
func (p Poly) Atom() *Atom {
	if len(p) == 1 && p[0].Coef == 1 && len(p[0].Atoms) == 1 {
		return p[0].Atoms[0]
	}
	return nil
}

// Atoms lists the distinct atoms of p's own terms.
func (p Poly) Atoms() []*Atom {
	var atoms []*Atom
	for _, t := range p {
		atoms = append(atoms, t.Atoms...)
	}
	slices.SortFunc(atoms, byIdentity)
	return slices.Compact(atoms)
}

// Mentions reports whether match accepts an atom of p, or one that such an atom is computed from.
func (p Poly) Mentions(match func(*Atom) bool) bool {
	return slices.ContainsFunc(p.Atoms(), func(a *Atom) bool {
		return match(a) || slices.ContainsFunc(a.Args, func(arg Poly) bool { return arg.Mentions(match) })
	})
}

// DivideBy returns quotient and rest such that p = quotient·a + rest and rest lacks a.
func (p Poly) DivideBy(a *Atom) (quotient, rest Poly) {
	for _, t := range p {
		if at := slices.Index(t.Atoms, a); at >= 0 {
			quotient = append(quotient, Term{Coef: t.Coef, Atoms: slices.Delete(slices.Clone(t.Atoms), at, at+1)})
		} else {
			rest = append(rest, t)
		}
	}
	return normalize(quotient), rest
}

// Replace returns p with q in place of a.
func (p Poly) Replace(a *Atom, q Poly) Poly {
	return p.Substitute(func(other *Atom) Poly {
		if other == a {
			return q
		}
		return other.Poly()
	})
}

// Substitute replaces each atom of p's own terms by what replace returns for it.
func (p Poly) Substitute(replace func(*Atom) Poly) Poly {
	var sum Poly
	for _, t := range p {
		product := Const(t.Coef)
		for _, a := range t.Atoms {
			product = product.Mul(replace(a))
		}
		sum = sum.Add(product)
	}
	return sum
}

// Age orders values by the latest counter or unknown that they depend on.
// It is 0 for a value that is the same throughout the analysed loop.
func (p Poly) Age() int {
	age := 0
	for _, t := range p {
		for _, a := range t.Atoms {
			age = max(age, a.age)
		}
	}
	return age
}

// Invariant reports whether p is the same throughout the analysed loop.
func (p Poly) Invariant() bool { return p.Age() == 0 }

// NonNegative reports whether p is evidently at least 0.
func (p Poly) NonNegative() bool {
	for _, t := range p {
		if t.Coef < 0 || slices.ContainsFunc(t.Atoms, func(a *Atom) bool { return !a.nonNegative }) {
			return false
		}
	}
	return true
}

// Key identifies p among the polynomials of one Table.
func (p Poly) Key() string {
	var key strings.Builder
	for _, t := range p {
		key.WriteByte('+')
		key.WriteString(strconv.FormatInt(t.Coef, 10))
		for _, a := range t.Atoms {
			key.WriteByte('*')
			key.WriteString(strconv.Itoa(a.id))
		}
	}
	return key.String()
}

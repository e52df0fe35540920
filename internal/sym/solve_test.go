package sym

import (
	"math/rand/v2"
	"testing"
)

func (l Linear) at(point [3]int64) int64 {
	sum := l.Const
	for v, c := range l.Coefs {
		sum += c * point[v]
	}
	return sum
}

func (s System) hasSolution(reach int64) bool {
	side := 2*reach + 1
points:
	for i := range side * side * side {
		point := [3]int64{i%side - reach, i/side%side - reach, i/side/side - reach}
		for _, l := range s.Zero {
			if l.at(point) != 0 {
				continue points
			}
		}
		for _, l := range s.NonNegative {
			if l.at(point) < 0 {
				continue points
			}
		}
		return true
	}
	return false
}

// Infeasible must be certain, since independence rests on it. Feasible may rarely be wrong.
func TestSolveAgainstSearch(t *testing.T) {
	const reach = 4
	random := rand.New(rand.NewPCG(1, 1))
	linear := func() Linear {
		l := Linear{Coefs: map[int]int64{}, Const: random.Int64N(13) - 6}
		for v := range 3 {
			if c := random.Int64N(9) - 4; c != 0 {
				l.Coefs[v] = c
			}
		}
		return l
	}
	unsolvable, refuted := 0, 0
	for range 2000 {
		var s System
		for v := range 3 {
			s.NonNegative = append(s.NonNegative, Linear{map[int]int64{v: 1}, reach}, Linear{map[int]int64{v: -1}, reach})
		}
		for range random.IntN(3) {
			s.Zero = append(s.Zero, linear())
		}
		for range random.IntN(4) {
			s.NonNegative = append(s.NonNegative, linear())
		}
		solvable, answer := s.hasSolution(reach), s.Solve()
		if solvable && answer != Feasible {
			t.Fatalf("%+v has a solution, but the answer is %d", s, answer)
		}
		if !solvable {
			unsolvable++
		}
		if answer == Infeasible {
			refuted++
		}
	}
	if refuted < unsolvable*95/100 {
		t.Errorf("refuted %d of %d systems without a solution", refuted, unsolvable)
	}
}

func TestPolynomialsAreCanonical(t *testing.T) {
	var table Table
	x, y := table.Unknown(), table.Unknown()
	if product := x.Add(y).Mul(x.Sub(y)); !product.Equal(x.Mul(x).Sub(y.Mul(y))) {
		t.Errorf("(x+y)(x-y) = %s", product.Key())
	}
	if high, low := x.Mul(y).Add(x).Plus(3).DivideBy(y.Atom()); !high.Equal(x) || !low.Equal(x.Plus(3)) {
		t.Errorf("xy+x+3 over y is %s, rest %s", high.Key(), low.Key())
	}
	if table.Min(x, x.Plus(1)).Key() != x.Key() || table.FloorRem(x.Add(y), 4).Atom() != table.FloorRem(y.Add(x), 4).Atom() {
		t.Error("equal values have different forms")
	}
}

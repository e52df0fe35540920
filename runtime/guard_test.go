package runtime

import (
	"math/rand/v2"
	"testing"
)

// touched lists the elements of buffer that s uses in iteration k.
func touched(s Span, first, k int) map[int]bool {
	subscripts := []int{s.offset + s.step*k}
	for _, d := range s.spreads[:s.spreadCount] {
		var spread []int
		for _, subscript := range subscripts {
			for t := range d.count {
				spread = append(spread, subscript+d.stride*t)
			}
		}
		subscripts = spread
	}
	elements := map[int]bool{}
	for _, subscript := range subscripts {
		if 0 <= subscript && subscript < s.memory.hi {
			elements[first+subscript] = true
		}
	}
	return elements
}

func TestApartAgainstEnumeration(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	buffer := make([]int32, 400)
	independent, recognised := 0, 0
	for range 5000 {
		n := 2 + random.IntN(5)
		var spans [2]Span
		var firsts [2]int
		for i := range spans {
			firsts[i] = random.IntN(8)
			spans[i] = Elements(buffer[firsts[i]:]).At(150+random.IntN(12), random.IntN(25)-8)
			for range random.IntN(3) {
				spans[i] = spans[i].Plus(random.IntN(15)-3, random.IntN(4))
			}
		}
		conflict := false
		for k := range n {
			for other := range n {
				theirs := touched(spans[1], firsts[1], other)
				for element := range touched(spans[0], firsts[0], k) {
					conflict = conflict || k != other && theirs[element]
				}
			}
		}
		apart := Apart(n, spans[0], spans[1])
		if apart && conflict {
			t.Fatalf("%d iterations meet in %+v and %+v, which Apart passed", n, spans[0], spans[1])
		}
		if !conflict {
			independent++
		}
		if apart {
			recognised++
		}
	}
	if recognised < independent*85/100 {
		t.Errorf("Apart passed %d of %d independent pairs", recognised, independent)
	}
}

func TestApartOnMatrices(t *testing.T) {
	const n = 100_000
	rows := func(pitch int) Span { return Subscript(0, pitch).Plus(1, 300) }
	columns := func(pitch int) Span { return Subscript(0, 1).Plus(pitch, 300) }
	for name, c := range map[string]struct{ got, want bool }{
		"rows":            {Apart(n, rows(300), rows(300)), true},
		"rows upwards":    {Apart(n, Subscript(300*n, -300).Plus(1, 300), Subscript(300*n, -300).Plus(1, 300)), true},
		"short pitch":     {Apart(n, rows(299), rows(299)), false},
		"columns":         {Apart(n, columns(n), columns(n)), true},
		"columns wrap":    {Apart(n, columns(n-1), columns(n-1)), false},
		"even and odd":    {Apart(n, Subscript(0, 2), Subscript(1, 4)), true},
		"shifted by one":  {Apart(n, Subscript(0, 1), Subscript(1, 1)), false},
		"shifted by all":  {Apart(n, Subscript(0, 1), Subscript(n, 1)), true},
		"stride of zero":  {Apart(n, Subscript(3, 0), Subscript(3, 0)), false},
		"a single round":  {Apart(1, Subscript(3, 0), Subscript(3, 0)), true},
		"no inner rounds": {Apart(n, Subscript(0, 0).Plus(1, -2), Subscript(0, 0)), true},
	} {
		if c.got != c.want {
			t.Errorf("%s: %v, want %v", name, c.got, c.want)
		}
	}
}

var heapBuffer = make([]byte, 60)

func TestRowsAgainstAllPairs(t *testing.T) {
	type listed struct {
		lo, hi, index, class int
		write                bool
	}
	random := rand.New(rand.NewPCG(5, 6))
	call, passed := new(Call), 0
	for range 20_000 {
		var all []listed
		rows := call.Rows()
		for range 1 + random.IntN(3) {
			class, write := random.IntN(3)-1, random.IntN(3) == 0
			map[bool]func(int){true: rows.Writes, false: rows.Reads}[write](class)
			for index := range 1 + random.IntN(3) {
				lo := 6 * random.IntN(8)
				if random.IntN(2) == 0 {
					lo = 12 * index
				}
				r := listed{lo, lo + random.IntN(9), index, class, write}
				rows.Add(Elements(heapBuffer[r.lo:r.hi]), index, 0, 0)
				all = append(all, r)
			}
		}
		want := true
		for i, a := range all {
			for _, b := range all[:i] {
				overlap, sameRow := max(a.lo, b.lo) < min(a.hi, b.hi), a.lo == b.lo && a.index == b.index && a.class == b.class
				want = want && (!overlap || sameRow || !a.write && !b.write || a.class < 0 && b.class < 0)
			}
		}
		call.rows.passed = [2][]row{} // one site always has the same groups, but these differ
		if got := rows.Apart(); got && !want {
			t.Fatalf("rows that overlap passed: %+v", all)
		} else if got {
			passed++
		}
	}
	if passed < 5000 {
		t.Errorf("only %d lists passed", passed)
	}
}

func TestRowsNoticeAChange(t *testing.T) {
	call := new(Call)
	check := func(starts ...int) bool {
		rows := call.Rows()
		rows.Writes(0)
		for i, start := range starts {
			rows.Add(Elements(heapBuffer[start:start+10]), i, 0, 0)
		}
		return rows.Apart()
	}
	for i, c := range []struct{ got, want bool }{
		{check(0, 10, 20), true}, {check(0, 10, 20), true}, {check(20, 0, 10), true},
		{check(0, 10, 10), false}, {check(0, 10, 10), false}, {check(0, 10, 19), false}, {check(0, 10, 20), true},
	} {
		if c.got != c.want {
			t.Errorf("list %d: %v, want %v", i, c.got, c.want)
		}
	}
}

package nestgen

import "slices"

// rounds is the number of times that a kernel is called, with other sizes and data.
const rounds = 4

// perRound is a number that differs between the rounds.
type perRound [rounds]int

func eachRound(f func(round int) int) (p perRound) {
	for round := range p {
		p[round] = f(round)
	}
	return p
}

func always(n int) perRound { return eachRound(func(int) int { return n }) }

func (p perRound) largest() int { return slices.Max(p[:]) }

// fullVectors is a length that fills two of the widest vectors, with margins.
const fullVectors = 36

// chooseLoops picks the depth and the sizes. Only one loop is ever long, which
// bounds the work. The first round is tiny, and the last is large enough for
// threads and vectors.
func (b *builder) chooseLoops() {
	depth := min(pick(b.Rand, 1, 1, 1, 2, 2, 2, 3), b.profile.MaxDepth)
	long := b.IntN(depth)
	for d := range depth {
		l := &loop{depth: d, counter: "ijk"[d : d+1], bound: "nml"[d : d+1], step: 1}
		switch d {
		case long:
			l.size = perRound{b.between(0, 3), b.between(4, 33), b.between(4, 70), b.longSize(depth)}
		case depth - 1:
			l.size = perRound{b.between(0, 3), b.between(1, 9), b.between(7, 20), b.between(fullVectors, 40)}
		default:
			l.size = perRound{b.between(0, 3), b.between(1, 3), b.between(2, 5), b.between(5, 7)}
		}
		if d > 0 && b.stopsEarly() {
			// An empty inner loop would hide the fault, and with it the late iterations' results.
			l.size = eachRound(func(round int) int { return max(l.size[round], 4) })
		}
		b.loops = append(b.loops, l)
		b.intParam(l.bound, func(round int) int { return l.size[round] })
	}
}

// longSize lands around the block sizes that reductions and schedules are likely to have.
func (b *builder) longSize(depth int) int {
	bases := []int{fullVectors, 60, 126, 126}
	if depth < 3 {
		bases = append(bases, 254, 1022)
	}
	if depth == 1 {
		bases = append(bases, 1022, 2046, 2046, 4094)
	} else if depth == 2 && b.chance(30) {
		bases = append(bases, 2046)
	}
	return pick(b.Rand, bases...) + b.IntN(20)
}

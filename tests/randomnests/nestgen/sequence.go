package nestgen

import "slices"

// A sequence is a region of adjacent annotated loops that hand arrays to one
// another. Each loop is clean: it writes one of the shared arrays, and reads
// others, at its own element or a neighbour.
//
//	//par:parallel
//	for i := 1; i < n-1; i++ { shared1[i] = shared2[i] * 3 }
//	//par:parallel
//	for i := 1; i < n-1; i++ { shared2[i] = shared1[i-1] + shared1[i+1] }
//
// With Obstacles, a loop may depend on an earlier one in a way that no shift of
// a few iterations satisfies.
type sequence struct {
	*builder
	space  []*loop  // the loops whose sizes every stage has
	shared []*array // over space
	margin int
	total  string // an integer that an earlier stage reduced into, if any
}

func (b *builder) buildSequence() {
	b.chooseLoops()
	s := &sequence{builder: b, space: b.loops, margin: pick(b.Rand, 0, 1, 1, 2)}
	if !b.has(Neighbours) {
		s.margin = 0
	} else if b.stopsEarly() {
		s.margin = min(s.margin, 1)
	}
	b.open = s.space
	for range b.between(2, 3) {
		s.shared = append(s.shared, b.newArray("shared", b.main, b.plainShape()))
	}
	b.kernel.region = true
	b.kernel.repeated = b.chance(20)

	stages := pick(b.Rand, 2, 2, 2, 3)
	faulty, written := b.IntN(stages), b.IntN(len(s.shared))
	for stage := range stages {
		if stage > 0 {
			b.kernel.loops = append(b.kernel.loops, new(annotatedLoop))
		}
		previous := written
		written = (written + b.between(1, len(s.shared)-1)) % len(s.shared)
		s.drawStage(s.shared[previous], s.shared[written], b.hazard != nil && stage == faulty)
	}
}

func (s *sequence) drawStage(read, written *array, faulty bool) {
	stage := s.newLoops()
	s.open, s.inputs, s.outputs, s.faults = nil, nil, nil, [rounds][]int{}
	if len(s.kernel.loops) > 1 && s.maybe(Obstacles, 12) {
		element := s.element(read, slices.Repeat([]string{"2"}, len(s.space)))
		s.kernel.last().before.add("if n > 2 && %s > 2 {\n%s++\n}", s.space[len(s.space)-1].bound, element)
	}
	s.innermost = func() {
		if faulty {
			s.hazard.plant(s.builder)
		}
		s.drawReads(read.over(stage))
		if other := pick(s.Rand, s.shared...); other != written && s.chance(40) {
			s.drawReads(other.over(stage))
		}
		s.drawBody(written.over(stage))
	}
	s.drawLoop(s.loops[0])
	if s.has(Obstacles) {
		s.drawClauses()
	}
	s.finishLoop()
}

// newLoops makes the loops of a stage, and maps those of the space to them.
func (s *sequence) newLoops() map[*loop]*loop {
	stage := map[*loop]*loop{}
	s.loops = nil
	for _, model := range s.space {
		l := &loop{depth: model.depth, counter: model.counter, index: model.counter, bound: model.bound, size: model.size}
		l.step, l.margin, l.plain = 1, s.margin, true
		switch {
		case s.maybe(Obstacles, 20):
			l.margin = 0
			pick(s.Rand, s.rangeInt, s.countUp, s.countDown, s.stepUp)(l)
		case l.margin == 0 && s.chance(60):
			s.rangeInt(l)
		default:
			l.setHeader("%[1]s := %[3]d; %[1]s < %[4]s; %[1]s++", l.margin, plus(l.bound, -l.margin))
		}
		stage[model], s.loops = l, append(s.loops, l)
	}
	return stage
}

// drawReads declares locals that hold elements of an array that this stage does not write.
func (s *sequence) drawReads(a *array) {
	if s.maybe(Obstacles, 50) {
		s.evaluate(s.distantElement(a), a.elem)
	}
	for range pick(s.Rand, 1, 1, 2, 3) {
		s.evaluate(s.element(a, s.neighbour(a)), a.elem)
	}
}

// distantElement spells an element that an unknown or far iteration of another stage writes.
func (s *sequence) distantElement(a *array) string {
	subscripts, outer := a.own(), s.open[0]
	switch s.IntN(4) {
	case 0:
		subscripts[0] = "n-1-" + subscripts[0]
	case 1:
		subscripts[0] = pick(s.Rand, "0", "n-1", "n/2")
	default:
		a = s.alias(a)
		if a.layout == rows {
			a.placeRows(func(_ int, slots []int) { slices.Reverse(slots) })
			break
		}
		start := a.start
		a.start = eachRound(func(round int) int {
			return start[round] + s.between(0, min(9, outer.size[round]))*a.stride(0, round)
		})
	}
	return s.element(a, subscripts)
}

func (s *sequence) drawBody(out *array) {
	if s.total != "" && s.maybe(Obstacles, 70) {
		s.declare(s.total, intType)
	}
	if s.maybe(Rows, 40) {
		s.drawRow()
	}
	if s.chance(30) {
		s.drawLocal()
	}
	s.store(out, s.result(out.elem))
	if s.chance(25) {
		s.drawStatement()
	}
	for range pick(s.Rand, 0, 0, 1, 1, 2) {
		s.drawReduction()
	}
	// Only now, or an input could be put next to it, where a shifted alias reads.
	s.outputs = append(s.outputs, out)
	if s.total == "" && s.maybe(Obstacles, 25) {
		s.total, _ = s.outerVariable("total", intType)
		s.declareReduction("sum", s.total)
		s.emit("%s += %s", s.total, bare(s.open[0].useIndex()))
	}
}

package nestgen

import "slices"

// A wave is a nest under the across clause. It updates a grid in place from neighbours at random constant distances:
//
//	for i := range n {
//		carried := grid[i+3][2]
//		for j := m - 1; j >= 0; j-- {
//			grid[i+3][j+3] = grid[i+1][j+6] - carried*grid[i+3][j+4]
//			carried = ..
//		}
//		grid[i+3][m+3] = carried
//	}
type wave struct {
	*builder
	grid *array
}

// waveReach is the furthest that a neighbour lies along an axis.
const waveReach = 3

func (b *builder) buildWave() {
	w := &wave{builder: b}
	w.chooseLoops()
	var axes []axis
	for _, l := range b.loops {
		axes = append(axes, axis{loop: l, stride: 1, offset: waveReach, reach: waveReach})
	}
	w.grid = b.newArray("grid", b.main, shape{layout: pick(b.Rand, flat, rows), axes: axes})
	outer, inner := b.loops[0], b.loops[len(b.loops)-1]
	aroundRows := len(b.loops) == 2 && !inner.descending && b.chance(40)

	b.open, b.block = b.loops[:1], &outer.body
	if aroundRows {
		b.emit("carried := %s", w.onEdge("1"))
	}
	b.open, b.block = b.loops, &inner.body
	for range b.between(1, 2) {
		w.drawUpdate(aroundRows)
	}
	if b.chance(40) {
		b.drawReduction()
	}
	for depth, l := range slices.Backward(b.loops[:len(b.loops)-1]) {
		l.body = append(l.body, b.loops[depth+1].source()...)
	}
	if aroundRows {
		outer.body.add("%s = carried", w.onEdge(plus(inner.bound, waveReach)))
	}
	b.kernel.last().clauses.add("across")
	b.finishLoop()
}

func (w *wave) chooseLoops() {
	depth := pick(w.Rand, 2, 2, 2, 3)
	for level := range depth {
		l := &loop{depth: level, counter: "ijk"[level : level+1], bound: "nml"[level : level+1], step: 1, indexUsed: true}
		l.index, l.size = l.counter, perRound{w.between(0, 3), w.between(1, 12), w.between(20, 70), w.between(60, 300)}
		if depth == 3 {
			l.size[2], l.size[3] = w.between(5, 15), w.between(10, 25)
		}
		w.intParam(l.bound, func(round int) int { return l.size[round] })
		switch l.descending = w.chance(25); {
		case l.descending:
			l.setHeader("%[1]s := %[2]s - 1; %[1]s >= 0; %[1]s--")
		case w.chance(50):
			l.setHeader("%[1]s := range %[2]s")
		default:
			l.setHeader("%[1]s := 0; %[1]s < %[2]s; %[1]s++")
		}
		w.loops = append(w.loops, l)
	}
}

func (w *wave) neighbour() string {
	var subscripts []string
	for _, l := range w.loops {
		subscripts = append(subscripts, plus(l.index, w.between(0, 2*waveReach)))
	}
	return w.element(w.grid, subscripts)
}

func (w *wave) onEdge(column string) string {
	return w.element(w.grid, []string{plus(w.loops[0].index, waveReach), column})
}

// drawUpdate leaves the values that it loads for the rest of the body to use.
func (w *wave) drawUpdate(carries bool) {
	x := w.neighbour()
	for range w.between(1, 3) {
		x = "(" + x + " " + pick(w.Rand, "+", "-") + " " + w.neighbour() + ")"
	}
	if x += " / 3"; carries {
		w.emit("carried = carried/2 + %s", w.neighbour())
		x += " - carried"
	}
	name := w.fresh("v")
	w.emit("%s := %s\n%s = %[1]s", name, x, w.neighbour())
	w.locals = append(w.locals, value{name, w.main})
}

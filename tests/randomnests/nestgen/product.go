package nestgen

import (
	"fmt"
	"slices"

	"github.com/gopar/gopar/tests/randomnests/probe"
)

// A product is a nest of the kind that tiling is for: loops over i and j that
// are independent, and one over k that folds terms into accumulators.
//
//	for i := range n {                    for i := range n {
//		for j := range m {                    for j := range m { out[i][j] = 0 }
//			acc := out[i][j]                  for k := range l {
//			for k := range l {                    x := left[i][k]
//				acc += left[i][k] * ..            for j := range m { out[i][j] += x * .. }
//			}                                 }
//			out[i][j] = acc * c               for j := range m { out[i][j] *= c }
//		}                                 }
//	}
type product struct {
	*builder
	batch       []*loop // none, or one around the rest
	i, j, k     *loop
	kOutside    bool // the order is i, k, j
	square      bool // i and j have one size
	fused       bool // it has the fma clause, and so only exact data
	left, right *array
}

// ProductDependences make the iterations of a product conflict at run time.
var ProductDependences = []*Hazard{
	{Name: "output over an operand", plant: (*builder).overlayOperand},
	{Name: "output with shared rows", plant: (*builder).shareOutputRows},
}

// ProductPanics leave one of a product's matrices incomplete.
var ProductPanics = []*Hazard{
	{Name: "short matrix", Effect: Panic, plant: func(b *builder) { b.cutShort(pick(b.Rand, slices.Concat(b.inputs, b.outputs)...)) }},
}

func (b *builder) buildProduct() {
	p := &product{builder: b, kOutside: b.chance(35)}
	p.fused = b.main.isFloat() && b.hazard == nil && b.chance(15)
	p.chooseLoops()
	p.chooseOperands()
	b.open = b.loops
	if p.kOutside {
		p.drawRowUpdates()
	} else {
		p.drawFolds()
	}
	for _, l := range p.batch {
		l.body = p.i.source()
	}
	p.chooseData()
	if p.fused {
		b.addClause("fma")
	}
	if b.hazard != nil {
		b.hazard.plant(b)
	} else if b.maybe(Obstacles, 25) {
		p.overlayOwnRows()
	}
	b.finishLoop()
}

func (p *product) chooseLoops() {
	newLoop := func(counter, bound string) *loop {
		l := &loop{counter: counter, bound: bound, index: counter, step: 1}
		l.size = perRound{p.between(0, 3), p.between(1, 33), p.between(66, 110), p.between(13, 40)}
		if p.hazard != nil { // an empty loop would hide it
			l.size = eachRound(func(round int) int { return max(l.size[round], 4) })
		}
		p.intParam(bound, func(round int) int { return l.size[round] })
		return l
	}
	p.i, p.j, p.k = newLoop("i", "n"), newLoop("j", "m"), newLoop("k", "l")
	p.k.size[2] = p.between(10, 40) // the round that is wide enough for a device's tiles
	p.loops = []*loop{p.i, p.j, p.k}
	if p.kOutside {
		p.loops = []*loop{p.i, p.k, p.j}
	}
	triangular := p.hazard == nil && p.chance(25)
	if p.square = triangular || p.chance(15); p.square {
		p.i.size[rounds-1] = p.between(30, 130)
		p.j.size = p.i.size
	}
	if p.chance(12) {
		p.batch = []*loop{newLoop("h", "batches")}
		p.batch[0].size = perRound{p.between(0, 2), p.between(1, 3), 3, 3}
		p.loops = slices.Concat(p.batch, p.loops)
	} else {
		p.lengthen()
	}
	for depth, l := range p.loops {
		l.depth = depth
		p.drawProductHeader(l)
	}
	if triangular {
		p.makeTriangular()
	}
}

// lengthen takes one loop, in the last round, past the sizes that tiles are likely to have.
func (p *product) lengthen() {
	long := p.k
	if !p.square {
		long = pick(p.Rand, p.i, p.j, p.k, p.k)
	}
	long.size[rounds-1] = pick(p.Rand, 90, 126, 190, 254, 382, 510) + p.IntN(20)
	if !p.square && p.chance(12) {
		for _, l := range p.loops {
			l.size[rounds-1] = p.between(7, 18)
		}
		long.size[rounds-1] = pick(p.Rand, 1022, 2046, 4094) + p.IntN(20)
	}
}

func (p *product) drawProductHeader(l *loop) {
	switch {
	case p.hazard != nil && l.depth == 0, p.chance(50):
		p.rangeInt(l)
	case p.maybe(InnerHeaders, 25):
		pick(p.Rand, p.stepUp, p.countDown, p.otherCounter)(l)
	default:
		p.countUp(l)
	}
}

// makeTriangular bounds j or k, or both, by a loop around it.
func (p *product) makeTriangular() {
	bound := func(l, by *loop) {
		l.size, l.index, l.margin, l.step = by.size, l.counter, 0, 1
		l.setHeader(pick(p.Rand,
			"%[1]s := 0; %[1]s <= %[3]s; %[1]s++",
			"%[1]s := range %[3]s",
			"%[1]s := %[3]s; %[1]s < %[2]s; %[1]s++",
			"%[1]s := %[3]s + 1; %[1]s < %[2]s; %[1]s++",
		), by.index)
	}
	roll := p.IntN(100)
	if roll < 65 {
		bound(p.j, p.i)
	}
	switch {
	case roll < 50:
	case p.kOutside || p.chance(60):
		bound(p.k, p.i)
	default:
		bound(p.k, p.j)
	}
}

// matrixShape draws a shape over the batch and two loops.
func (p *product) matrixShape(row, column *loop, transposed bool) shape {
	if transposed {
		row, column = column, row
	}
	loops := slices.Concat(p.batch, []*loop{row, column})
	s := shape{axes: unitAxes(loops), layout: pick(p.Rand, flat, flat, flat, rows, rows, rows, fixed)}
	for d := range s.axes {
		if p.hazard == nil {
			p.varyAxis(&s.axes[d])
		}
	}
	switch {
	case p.hazard != nil:
		s.layout = pick(p.Rand, flat, rows)
		return s
	case len(p.batch) == 0 && p.chance(10):
		s.layout = inGrid
	case p.maybe(Strides, 10):
		s.layout = records
	}
	if row.depth < column.depth {
		s.path = p.drawPath(s)
	}
	s.tight = p.chance(50) && slices.Equal(s.axes, unitAxes(loops))
	return s
}

func (p *product) chooseOperands() {
	t := p.main
	if p.hazard == nil && !p.fused && p.chance(10) { // as float32 is summed in float64
		t = p.anyType()
	}
	p.left = p.newArray("left", t, p.matrixShape(p.i, p.k, p.chance(20)))
	p.inputs = append(p.inputs, p.left)
	if p.square && p.hazard == nil && p.chance(40) { // the product with its own transpose
		right := p.left.over(map[*loop]*loop{p.i: p.j})
		right.path = direct
		p.right = right
		return
	}
	p.right = p.newArray("right", t, p.matrixShape(p.k, p.j, p.chance(30)))
	p.inputs = append(p.inputs, p.right)
}

// newResult adds a matrix with an element for each i and j.
func (p *product) newResult(t elemType) *array {
	s := p.matrixShape(p.i, p.j, p.hazard == nil && p.chance(12))
	if s.path == viaHelper || s.layout == records { // an accumulator must be one assignable element
		s.path, s.layout = direct, flat
	}
	out := p.newArray("out", t, s)
	p.outputs = append(p.outputs, out)
	return out
}

// drawFolds draws the order i, j, k.
func (p *product) drawFolds() {
	var finish []func()
	for range pick(p.Rand, 1, 1, 1, 1, 2, 2, 3) {
		out := p.newResult(p.main)
		p.block = &p.j.body
		accumulator := p.fresh("acc")
		if p.chance(30) {
			accumulator = bare(p.element(out, out.own()))
			if p.chance(60) {
				p.emit("%s = %s", accumulator, p.initial(out))
			}
		} else {
			p.emit("%s := %s", accumulator, p.initial(out))
			finish = append(finish, func() {
				p.emit("%s %s %s", bare(p.element(out, out.own())), pick(p.Rand, "=", "=", "+="), p.final(out, accumulator))
			})
		}
		p.block = &p.k.body
		p.drawUpdate(accumulator, p.operand(p.left), p.operand(p.right))
	}
	if p.maybe(Obstacles, 15) {
		p.emit("if %s > %s {\n%s\n}", p.operand(p.left), p.operand(p.right), pick(p.Rand, "break", "continue"))
	}
	p.block = &p.j.body
	p.j.body = append(p.j.body, p.k.source()...)
	for _, f := range finish {
		f()
	}
	p.i.body = p.j.source()
}

// drawRowUpdates draws the order i, k, j, which accumulates in memory.
func (p *product) drawRowUpdates() {
	p.block = &p.k.body
	var hoisted string
	if p.chance(60) {
		hoisted = p.fresh("x")
		p.emit("%s := %s", hoisted, bare(p.operand(p.left)))
		if p.maybe(Obstacles, 30) {
			p.emit("if %s == 0 {\ncontinue\n}", hoisted)
		}
	}
	p.block = &p.j.body
	for range pick(p.Rand, 1, 1, 1, 2) {
		out, left := p.newResult(p.main), hoisted
		if left == "" {
			left = p.operand(p.left)
		}
		p.drawUpdate(bare(p.element(out, out.own())), left, p.operand(p.right))
	}
	p.k.body = append(p.k.body, p.j.source()...)

	p.drawRowPass(70, p.initial)
	p.i.body = append(p.i.body, p.k.source()...)
	p.drawRowPass(35, func(out *array) string { return p.final(out, p.element(out, out.own())) })
}

// drawRowPass may draw another loop over j, which sets the results.
func (p *product) drawRowPass(percent int, draw func(out *array) string) {
	if !p.chance(percent) {
		return
	}
	pass := &loop{header: p.j.header}
	p.block = &pass.body
	for _, out := range p.outputs {
		p.emit("%s = %s", bare(p.element(out, out.own())), draw(out))
	}
	p.i.body = append(p.i.body, pass.source()...)
}

func (p *product) operand(a *array) string { return p.convert(p.load(a, a.own()), p.main) }

// vector spells an element of a new input that only one loop runs over.
func (p *product) vector(l *loop) string {
	a := p.newArray("in", p.main, shape{layout: flat, axes: unitAxes([]*loop{l})})
	return p.element(a, a.own())
}

func (p *product) initial(out *array) string {
	switch roll := p.IntN(100); {
	case roll < 45:
		return p.main.name + "(0)"
	case roll < 60:
		return p.scalarParam(p.main).text
	case roll < 75:
		return p.vector(pick(p.Rand, p.i, p.j))
	case roll < 85:
		return p.element(out, out.own())
	default:
		return p.element(out, out.own()) + " * " + p.scalarParam(p.main).text
	}
}

func (p *product) final(out *array, accumulator string) string {
	switch roll := p.IntN(100); {
	case roll < 50 && !p.kOutside:
		return accumulator
	case roll < 65:
		return accumulator + " * " + p.scalarParam(p.main).text
	case roll < 80:
		return fmt.Sprintf("%s*%s + %s*%s", p.scalarParam(p.main).text, accumulator, p.scalarParam(p.main).text, p.element(out, out.own()))
	case roll < 90:
		return fmt.Sprintf("max(%s+%s, 0)", accumulator, p.vector(p.j))
	default:
		return fmt.Sprintf("%s - %s(%s)", accumulator, p.main, bare(pick(p.Rand, p.i, p.j).index))
	}
}

// term combines an element of each operand.
func (p *product) term(x, y string) string {
	switch roll := p.IntN(100); {
	case roll < 35 || p.fused:
		return x + " * " + y
	case roll < 50:
		return x + " + " + y
	case roll < 60:
		d := p.fresh("d")
		p.emit("%s := %s - %s", d, x, y)
		return d + " * " + d
	case roll < 67:
		return fmt.Sprintf("%s * %s * %s", p.scalarParam(p.main).text, x, y)
	case roll < 74:
		return fmt.Sprintf("%s * %s * %s", x, p.vector(p.k), y)
	case roll < 80:
		return fmt.Sprintf("%s(%s, %s)", pick(p.Rand, "min", "max"), bare(x), bare(y))
	case roll < 88 && !p.main.isFloat():
		return fmt.Sprintf("(%s %s %s)", x, pick(p.Rand, "^", "&", "|"), y)
	default:
		p.leaves = []value{{x, p.main}, {y, p.main}}
		if p.has(Obstacles) {
			p.leaves = append(p.leaves, value{pick(p.Rand, p.loops...).index, intType})
		}
		return fmt.Sprintf("(%s %s %s)", x, pick(p.Rand, "+", "-", "*"), "("+y+" - "+p.expr(p.main, 2)+")")
	}
}

func (p *product) drawUpdate(accumulator, x, y string) {
	term := p.term(x, y)
	switch roll := p.IntN(100); {
	case roll < 55 || p.fused || p.hazard != nil && p.hazard.Effect == Dependence:
		p.emit(pick(p.Rand, "%s += %s", "%s += %s", "%s -= %s", "%s = %[1]s + (%s)", "%s = %s + %[1]s"), accumulator, bare(term))
	case roll < 72:
		p.emit(pick(p.Rand, "%s = %s(%[1]s, %[3]s)", "%s = %s(%s, %[1]s)"), accumulator, pick(p.Rand, "min", "max"), bare(term))
	case roll < 85:
		p.emit("if %s := %s; %[1]s %[3]s %[4]s {\n%[4]s = %[1]s\n}", p.fresh("d"), bare(term), pick(p.Rand, "<", ">", "<=", ">="), accumulator)
	case roll < 93 && !p.main.isFloat():
		p.emit("%s ^= %s", accumulator, bare(term))
	case p.main.isFloat():
		p.emit("%s = %[1]s*0.5 + (%s)", accumulator, bare(term))
	default:
		p.emit("%s = %[1]s*3 + (%s)", accumulator, bare(term))
	}
}

// chooseData keeps infinities and NaNs out of most long sums, which they would decide.
func (p *product) chooseData() {
	for _, m := range p.buffers {
		m.update(func(round int, b *probe.Buffer) {
			switch {
			case p.fused:
				b.Fill = probe.Small
			case probe.IsFloat(b.Kind) && b.Fill == probe.Special && round > 1 && p.chance(85):
				b.Fill = probe.Ordinary
			}
		})
	}
}

// overlayOwnRows puts each row of the result on the same row of the left operand.
// The iterations over i stay independent, but those over j do not.
func (p *product) overlayOwnRows() {
	out, in := p.outputs[0], p.left
	adjustable := func(a *array) bool {
		return !a.tight && (a.layout == flat || a.layout == rows) && a.axes[0] == axis{loop: p.i, stride: 1}
	}
	if p.fused || !adjustable(out) || !adjustable(in) || in.elem != out.elem || !slices.Contains(p.inputs, p.right) {
		return
	}
	pitch := eachRound(func(round int) int { return max(in.pitches[1][round], out.pitches[1][round]) })
	out.pitches[1], in.pitches[1] = pitch, pitch
	out.buffer, out.start = in.buffer, in.start
}

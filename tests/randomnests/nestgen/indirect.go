package nestgen

import (
	"fmt"
	"reflect"

	"github.com/gopar/gopar/tests/randomnests/probe"
)

// GatherPanics put a few indices out of range among many that are not.
var GatherPanics = []*Hazard{{Name: "bad gather", Effect: Panic, plant: (*builder).plantBadGather}}

// SparsePanics spoil the columns of a sparse matrix.
var SparsePanics = []*Hazard{{Name: "bad column", Effect: Panic, plant: (*builder).plantBadColumn}}

// gather spells an element of a table at an index that depends on the data.
func (b *builder) gather(t elemType) value {
	length := b.between(1, 40)
	table := b.table("table", t, length).name
	if !b.maybe(Branches, 25) {
		return value{fmt.Sprintf("%s[%s]", table, bare(b.indexInput(length))), t}
	}
	// The indices that the condition turns away are far out of range.
	_, index := b.dedicatedInput(pick(b.Rand, intType, int32Type), pick(b.Rand, probe.Small, probe.Special))
	name := b.fresh("x")
	b.emit("var %s %s", name, t)
	b.emit("if at := int(%s); at >= 0 && at < len(%s) {\n%s = %[2]s[at]\n}", bare(index), table, name)
	return value{name, t}
}

// drawScatter stores through a permutation, which only the user can vouch for.
func (b *builder) drawScatter() {
	axes := unitAxes(b.open)
	order := b.newArray("order", pick(b.Rand, intType, int32Type), shape{layout: flat, axes: axes})
	order.buffer.update(func(round int, m *probe.Buffer) {
		m.Marks = map[int]int{}
		for at, to := range b.Perm(b.open[0].size[round]) {
			m.Marks[order.start[round]+at] = to
		}
	})
	out := b.newArray("scattered", b.usualType(), shape{layout: flat, axes: axes})
	b.emit("%s[%s] %s %s", out.name, b.element(order, order.own()), pick(b.Rand, "=", "+="), bare(b.result(out.elem)))
	b.kernel.last().vouched = true
}

func (b *builder) plantBadGather() {
	const length = 9
	b.chooseFaults()
	indices := b.newArray("indices", pick(b.Rand, intType, int32Type, basic(reflect.Int16)), shape{layout: flat, axes: unitAxes(b.open)})
	indices.buffer.update(func(round int, m *probe.Buffer) {
		m.Fill, m.Limit, m.Marks = probe.Indices, length, map[int]int{}
		for _, index := range b.faults[round] {
			at := indices.start[round] + index*indices.stride(0, round)
			for d, l := range b.open[1:] {
				at += pick(b.Rand, l.indices(round)...) * indices.stride(d+1, round)
			}
			m.Marks[at] = pick(b.Rand, length, length+index, -1-index)
		}
	})
	b.evaluate(fmt.Sprintf("%s[%s]", b.table("table", b.main, length).name, b.element(indices, indices.own())), b.main)
}

// A sparseMatrix is in compressed rows, with a row for each index of the innermost open loop.
type sparseMatrix struct {
	starts, columns, entries, vector *array
	rowStarts                        [rounds][]int
}

// sparseColumns is the length of the vector that a sparse matrix multiplies.
const sparseColumns = 50

func (b *builder) newSparseMatrix(t elemType) *sparseMatrix {
	l, indexType, s := b.innermostOpen(), pick(b.Rand, intType, int32Type, int32Type, basic(reflect.Uint32)), new(sparseMatrix)
	shortest := 0
	if b.stopsEarly() { // any row may have to hold the fault
		shortest = 1
	}
	s.starts = b.newArray("starts", indexType, shape{layout: flat, axes: []axis{{loop: l, stride: 1, reach: 1}}})
	entries := &loop{} // it only gives the arrays their lengths
	s.starts.buffer.update(func(round int, m *probe.Buffer) {
		longest := pick(b.Rand, 3, 9, 40, 150)
		if l.size[round] > 200 {
			longest = min(longest, 9)
		}
		m.Marks = map[int]int{}
		for row, at := 0, b.IntN(3); row <= l.size[round]; row, at = row+1, at+b.between(shortest, longest) {
			s.rowStarts[round] = append(s.rowStarts[round], at)
			m.Marks[s.starts.start[round]+row], entries.size[round] = at, at
		}
	})
	perEntry := shape{layout: flat, axes: unitAxes([]*loop{entries})}
	s.columns, s.entries = b.newArray("columns", indexType, perEntry), b.newArray("entries", t, perEntry)
	s.columns.buffer.update(func(_ int, m *probe.Buffer) { m.Fill, m.Limit = probe.Indices, sparseColumns })
	s.vector = b.table("vector", t, sparseColumns)
	return s
}

// rowLoop spells the header of a loop over a row's entries, and the term of each.
func (b *builder) rowLoop(s *sparseMatrix) (header, term string) {
	from, to := b.element(s.starts, s.starts.own()), b.element(s.starts, s.starts.moved(0, 1))
	if b.chance(30) {
		return fmt.Sprintf("p, column := range %s[%s:%s]", s.columns.name, from, to),
			fmt.Sprintf("%s[int(%s)+p] * %s[column]", s.entries.name, from, s.vector.name)
	}
	return fmt.Sprintf("p := %s; p < %s; p++", from, to), fmt.Sprintf("%s[p] * %s[%s[p]]", s.entries.name, s.vector.name, s.columns.name)
}

func (b *builder) plantBadColumn() {
	b.chooseFaults()
	s := b.newSparseMatrix(b.main)
	s.columns.buffer.update(func(round int, m *probe.Buffer) {
		m.Marks = map[int]int{}
		for _, row := range b.faults[round] {
			for range 2 {
				at := b.between(s.rowStarts[round][row], s.rowStarts[round][row+1]-1)
				m.Marks[s.columns.start[round]+at] = sparseColumns + at
			}
		}
	})
	header, term := b.rowLoop(s)
	b.drawRowSum(b.main, header, term, s.entries, s.vector)
}

// drawRow sums a row of a sparse matrix, or of a dense one, times a vector.
func (b *builder) drawRow() {
	t := b.usualType()
	if b.chance(60) {
		s := b.newSparseMatrix(t)
		header, term := b.rowLoop(s)
		b.drawRowSum(t, header, term, s.entries, s.vector)
		return
	}
	l := &loop{depth: len(b.open), counter: "p", index: "p", bound: b.fresh("width"), step: 1}
	l.size = eachRound(func(round int) int {
		return b.IntN(min(300, 3+40000/max(1, b.innermostOpen().size[round])))
	})
	b.intParam(l.bound, func(round int) int { return l.size[round] })
	pick(b.Rand, b.rangeInt, b.countUp)(l)
	matrix := b.newArray("matrix", t, shape{layout: pick(b.Rand, flat, rows), axes: unitAxes([]*loop{b.innermostOpen(), l})})
	vector := b.newArray("vector", t, shape{layout: flat, axes: unitAxes([]*loop{l})})
	b.drawRowSum(t, l.header, b.element(matrix, matrix.own())+" * "+b.element(vector, vector.own()), matrix, vector)
}

// drawRowSum may declare the sum. Its terms are then exact, or else it goes
// straight to an output that may be rounded.
func (b *builder) drawRowSum(t elemType, header, term string, factors ...*array) {
	sum, declared := b.fresh("sum"), b.chance(60)
	b.emit("var %s %s", sum, t)
	if declared {
		b.emit("//par:reduction sum(%s)", sum)
	}
	b.emit("for %s {\n%s += %s\n}", header, sum, term)

	rounded := declared && t.isFloat() && b.hazard == nil && b.chance(60)
	for _, a := range factors {
		if rounded {
			a.buffer.setFill(probe.Positive)
		} else if declared && t.isFloat() {
			a.buffer.setFill(probe.Small)
		}
	}
	if !rounded {
		b.declare(sum, t)
		return
	}
	out := b.newArray("sums", t, b.plainShape())
	out.buffer.update(func(_ int, m *probe.Buffer) { m.Fill, m.Rounded = probe.Positive, true })
	b.emit("%s = %s", b.element(out, out.own()), sum)
}

package footprint

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/gopar/gopar/internal/nest"
	"github.com/gopar/gopar/internal/sym"
)

// countFor makes l a counted loop if the header of s allows it. Its condition may have several bounds, as a tile's does.
// The function that it returns tells whether the bounds and the step are still what they were.
func (in *interpreter) countFor(l *loop, s *ast.ForStmt) (sameBound func() bool) {
	headers := in.boundsOfLoop(s)
	if headers == nil || in.state.dead {
		return nil
	}
	h := headers[0]
	index, t := in.variable(h.Index, h.Tested), in.resolve(h.Index.Type())
	if index.space != tracked || slices.Contains(nest.Assigned(in.frame.info, s.Body), h.Index) {
		return nil
	}
	rollBack := in.checkpoint()
	defer rollBack()
	// With the direction folded into sign, the loop runs while sign·(index - start) ≤ room.
	sign := direction(h)
	measure := func() (rooms []sym.Poly, step sym.Poly) {
		for _, bound := range headers {
			room := in.exactly(bound.Bound).Sub(in.exactly(bound.Tested)).Scale(sign)
			if bound.Compare == token.LSS || bound.Compare == token.GTR {
				room = room.Plus(-1)
			}
			rooms = append(rooms, room)
		}
		return rooms, in.step(*h.Step(h.Index)).Scale(sign)
	}
	start := in.exact(in.poly(in.loadTracked(index, h.Tested), t), t)
	in.state.cells[index.object] = integer{start}
	in.knownInRange(start, t)
	rooms, step := measure()
	furthest := start.Scale(sign).Add(rooms[0])
	for _, room := range rooms[1:] {
		furthest = in.table.Min(furthest, start.Scale(sign).Add(room))
	}
	room := furthest.Sub(start.Scale(sign))
	stride, constantStride := step.Constant()
	if constantStride && stride <= 0 || mayWrap(t, h.Compare, stride, furthest.Scale(sign)) {
		return nil
	}
	positive := in.table.Max(step, sym.Const(1))
	l.index, l.trips = index.object, in.table.Quo(room.Add(positive), positive)
	if constantStride {
		l.trips = in.table.FloorQuo(room, stride).Plus(1)
	}
	var current sym.Poly
	l.count = func() (iteration sym.Poly) {
		current, iteration = in.newIndex(start, room, step, sign, l.trips)
		in.knownInRange(current, t)
		in.state.cells[l.index] = integer{current}
		return iteration
	}
	return func() bool {
		roomsNow, stepNow := measure()
		return stepNow.Equal(step) && slices.EqualFunc(roomsNow, rooms, func(now, first sym.Poly) bool { return now.Equal(first.Sub(current.Sub(start).Scale(sign))) })
	}
}

// boundsOfLoop returns a header for each conjunct of the condition, if they all bound one index on one side.
func (in *interpreter) boundsOfLoop(s *ast.ForStmt) (headers []*nest.Header) {
	if s.Cond == nil {
		return nil
	}
	for _, conjunct := range nest.Conjuncts(s.Cond) {
		alone := *s
		alone.Cond = conjunct
		h, problem := nest.Recognize(in.frame.info, &alone)
		if problem != nil || h.Compare == token.NEQ || len(headers) > 0 && (h.Index != headers[0].Index || direction(h) != direction(headers[0])) {
			return nil
		}
		headers = append(headers, h)
	}
	return headers
}

func direction(h *nest.Header) int64 {
	if h.Compare == token.LSS || h.Compare == token.LEQ {
		return 1
	}
	return -1
}

// newIndex returns the index of a counted loop in some iteration, and that iteration's number.
// The index is an atom of its own where that keeps its bounds tight, as for j from i+1 to n.
func (in *interpreter) newIndex(start, room, step sym.Poly, sign int64, trips sym.Poly) (index, iteration sym.Poly) {
	_, constantStep := step.Constant()
	if !step.Is(1) {
		counter := in.table.Fresh(sym.Counter, []sym.Poly{nil}, []sym.Poly{trips.Plus(-1)})
		if !constantStep {
			counter.Provided = []sym.Poly{step.Plus(-1)}
		}
		iteration = counter.Poly()
		index = start.Add(step.Mul(iteration).Scale(sign))
		if start.Invariant() || !constantStep {
			return index, iteration
		}
	}
	lo, hi := start, start.Add(room)
	if sign < 0 {
		lo, hi = start.Sub(room), start
	}
	own := in.table.Fresh(sym.Counter, []sym.Poly{lo}, []sym.Poly{hi}).Poly()
	if step.Is(1) {
		return own, own.Sub(start).Scale(sign)
	}
	in.assume([]*Fact{{Value: own.Sub(index), Relation: token.EQL}})
	return own, iteration
}

// mayWrap reports whether an inner loop's index can plausibly leave its type and go on.
// A stride of 0 is one that is not constant, and last is the furthest value that passes the test.
func mayWrap(t types.Type, compare token.Token, stride int64, last sym.Poly) bool {
	every, _ := rangesOf(t)
	if stride == 1 && (compare == token.LSS || compare == token.GTR) {
		return false
	}
	if c, isConst := last.Constant(); isConst && stride > 0 && c-stride >= every[0] && c <= every[1]-stride {
		return false
	}
	countsDown := compare == token.GTR || compare == token.GEQ
	return every[1] < 1<<30 || countsDown && every[0] == 0
}

// step evaluates what a header adds to a counter.
func (in *interpreter) step(s nest.Step) sym.Poly {
	by := sym.Const(1)
	if s.By != nil {
		by = in.exactly(s.By)
	}
	if s.Down {
		return by.Scale(-1)
	}
	return by
}

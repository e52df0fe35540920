package lower

import (
	"go/ast"
	"math"
	"slices"

	"github.com/gopar/gopar/internal/ir"
	"github.com/gopar/gopar/internal/nest"
)

// laneCount is the runtime's LaneCount.
const laneCount = 32

// A sum is an update of a float sum or product on a device, with the variables that take its terms.
// There is a second if the loop inLanes makes it in lanes.
type sum struct {
	*nest.Update
	op      ir.Op
	totals  []*ir.Expr
	inLanes ast.Stmt
}

func foldOf(r *nest.Reduction, kind ir.Kind) (op ir.Op, identity *ir.Expr) {
	if r.Form == nest.Multiply {
		return ir.Mul, ir.Number(kind, 1)
	}
	if !kind.IsFloat() { // an instance of a generic sum
		return ir.Add, ir.Number(kind, 0)
	}
	return ir.Add, ir.FloatConst(kind, math.Copysign(0, -1))
}

// startTerms declares the iteration's term of each float sum. It returns the statements that hand them over.
func (l *lowerer) startTerms() (finish []ir.Stmt) {
	for _, r := range l.nest.Reductions {
		if !r.IsOrdered() || !slices.Contains(l.request.Reductions, r.Source) {
			continue
		}
		op, identity := foldOf(r.Source, r.Kind)
		term := l.temporary("term", identity)
		for _, u := range r.Source.Updates {
			l.sums[u.Stmt] = &sum{u, op, []*ir.Expr{term}, nil}
		}
		finish = append(finish, &ir.Reduce{Reduction: r, Value: term})
	}
	return finish
}

func (l *lowerer) addTerms(s *sum) {
	for _, term := range s.Terms {
		op, value := s.op, ir.Number(s.totals[0].Kind(), 1)
		if term.Inverse {
			op = ir.Sub
		}
		if term.Value != nil {
			value = l.expr(term.Value)
		}
		add := func(total *ir.Expr) { l.store([]*ir.Expr{total}, []*ir.Expr{ir.Apply(op, total, value)}) }
		if s.inLanes == nil {
			add(s.totals[0])
			continue
		}
		value = l.temporary("value", value)
		add(s.totals[0])
		l.keepLanes(s.inLanes, func() { add(s.totals[1]) })
	}
}

// lanes is a float sum over an inner loop. It is made both from left to right and in
// lanes, and the number of trips then says which of the two the CPU would have made.
type lanes struct {
	op                                           ir.Op
	identity, total, start, partial, term, trips *ir.Expr
}

// inLanes surrounds the loop that build emits with the lanes of its sums.
func (l *lowerer) inLanes(loop ast.Stmt, build func()) {
	if l.request.Device == nil || l.caller != nil {
		build()
		return
	}
	l.independent[loop] = l.describeIndependent(loop)
	for _, r := range l.request.Device.Lanes[loop] {
		l.keepLanes(loop, func() { l.lanes[loop] = append(l.lanes[loop], l.startLanes(loop, r)) })
	}
	build()
	for _, sum := range l.lanes[loop] {
		l.keepLanes(loop, func() { l.finishLanes(sum) })
	}
}

func (l *lowerer) finishLanes(s *lanes) {
	long := ir.Apply(ir.Gt, s.trips, ir.IntConst(ir.Int64, laneCount))
	l.emit(&ir.If{Cond: long, Then: l.collect(func() {
		l.store([]*ir.Expr{s.total}, []*ir.Expr{ir.Apply(s.op, s.start, l.foldLanes(s, 0, 1))})
	})})
}

func (l *lowerer) startLanes(loop ast.Stmt, r *nest.Reduction) *lanes {
	s := &lanes{}
	if outer := l.sums[r.Updates[0].Stmt]; outer != nil {
		s.total = outer.totals[0]
	} else {
		s.total = l.target(r.Updates[0].Uses[0])
	}
	s.op, s.identity = foldOf(r, s.total.Kind())
	empty := &ir.Expr{Op: ir.Composite, Type: &ir.Type{Kind: ir.Array, Elem: s.total.Type, Len: laneCount}}
	for range laneCount {
		empty.Args = append(empty.Args, s.identity)
	}
	s.start, s.partial = l.temporary("start", s.total), l.temporary("lanes", empty)
	s.term, s.trips = l.temporary("term", s.identity), l.temporary("trips", ir.IntConst(ir.Int64, 0))
	for _, u := range r.Updates {
		l.sums[u.Stmt] = &sum{u, s.op, []*ir.Expr{s.total, s.term}, loop}
	}
	return s
}

// iteration lowers the body of an inner loop.
func (l *lowerer) iteration(loop ast.Stmt, next *jumpTarget) {
	l.jumpable(next, func() { l.stmt(nest.Body(loop)) })
	for _, s := range l.lanes[loop] {
		lane := s.partial.At(ir.Apply(ir.And, s.trips, ir.IntConst(ir.Int64, laneCount-1)))
		l.keepLanes(loop, func() {
			l.emit(assignment(lane, ir.Apply(s.op, lane, s.term)), assignment(s.term, s.identity),
				assignment(s.trips, ir.Apply(ir.Add, s.trips, ir.IntConst(ir.Int64, 1))))
		})
	}
}

// foldLanes combines, by halves, every stride-th lane from first on.
func (l *lowerer) foldLanes(s *lanes, first, stride int) *ir.Expr {
	if stride == laneCount {
		return s.partial.Part(first)
	}
	folded := ir.Apply(s.op, l.foldLanes(s, first, 2*stride), l.foldLanes(s, first+stride, 2*stride))
	if stride == 4 {
		return l.temporary("quarter", folded) // only to keep lines short
	}
	return folded
}

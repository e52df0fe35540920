package footprint

import (
	"go/ast"
	"go/types"

	"github.com/gopar/gopar/internal/nest"
	"github.com/gopar/gopar/internal/sym"
)

func (in *interpreter) rangeLoop(s *ast.RangeStmt, label types.Object) {
	l := &loop{scope: s}
	produce := in.rangeOperand(l, s)
	l.iterate = func(iteration sym.Poly) (next, exit *state) {
		if !l.counted() {
			exit = in.state.clone()
		}
		key, elem := produce(iteration)
		in.setter(s.Key)(key)
		in.setter(s.Value)(elem)
		exit = in.meet(exit, orDead(in.runBody(s.Body, label)))
		return in.leave(), exit
	}
	in.repeat(l)
}

// rangeOperand evaluates what s ranges over, and returns what yields an iteration's key and value.
func (in *interpreter) rangeOperand(l *loop, s *ast.RangeStmt) func(iteration sym.Poly) (key, elem value) {
	t := in.typeOf(s.X)
	countTo := func(trips sym.Poly) {
		l.trips = trips
		l.count = func() sym.Poly {
			counter := in.table.Fresh(sym.Counter, []sym.Poly{nil}, []sym.Poly{trips.Plus(-1)}).Poly()
			in.knownInRange(counter, t)
			return counter
		}
	}
	if nest.IsInteger(t) {
		countTo(in.exactly(s.X))
		return func(iteration sym.Poly) (_, _ value) { return integer{iteration}, nil }
	}
	if elem := nest.Element(t); elem != nil {
		windows := in.windows(s.X)
		countTo(in.lengthOf(windows))
		wantsValue := s.Value != nil && in.isAddressable(s.Value)
		return func(iteration sym.Poly) (_, _ value) {
			if !wantsValue {
				return integer{iteration}, plain{}
			}
			return integer{iteration}, in.load(in.elements(windows, iteration, elem), elementAt(s))
		}
	}
	operand := in.expr(s.X)
	switch nest.Core(t).(type) {
	case *types.Signature:
		yield := function{model: &model{func(args []value) value {
			in.publish(tupleOf(args))
			return plain{}
		}}}
		in.callValue(operand, []value{yield}, &ast.CallExpr{Fun: s.X, Lparen: s.X.End(), Rparen: s.X.End()})
	case *types.Chan:
		in.synchronise(s, "a channel operation")
	case *types.Map:
		if s.Value != nil {
			return func(sym.Poly) (_, _ value) { return in.anyValueFor(s.Key), in.mapElement(operand, s.Value) }
		}
	}
	return func(sym.Poly) (_, _ value) { return in.anyValueFor(s.Key), in.anyValueFor(s.Value) }
}

func (in *interpreter) anyValueFor(target ast.Expr) value {
	if target == nil {
		return nil
	}
	return unknownValue(in.typeOf(target))
}

// elementAt spells the element that a range loop reads, for messages.
func elementAt(s *ast.RangeStmt) ast.Expr {
	return &ast.IndexExpr{X: s.X, Lbrack: s.X.End(), Index: s.Key, Rbrack: s.X.End()}
}

func (in *interpreter) lengthOf(windows []slice) sym.Poly {
	if len(windows) == 1 {
		return windows[0].length
	}
	longest := windows[0].length
	for _, w := range windows[1:] {
		longest = in.table.Max(longest, w.length)
	}
	return in.table.Fresh(sym.Unknown, []sym.Poly{nil}, []sym.Poly{longest}).Poly()
}

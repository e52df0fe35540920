package footprint

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/gopar/gopar/internal/nest"
	"github.com/gopar/gopar/internal/sym"
)

// expr evaluates e and uses all of its value.
func (in *interpreter) expr(e ast.Expr) value { return in.use(in.copyOf(e)) }

// copyOf evaluates e for a copy, which leaves the fields of a shared struct unread.
func (in *interpreter) copyOf(e ast.Expr) value {
	in.tick()
	if c := in.frame.info.Types[e].Value; c != nil {
		return constantValue(c, in.typeOf(e))
	}
	if in.isAddressable(e) {
		return in.load(in.places(e), e)
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return in.copyOf(e.X)
	case *ast.Ident:
		return in.namedFunction(e)
	case *ast.SelectorExpr:
		return in.selector(e)
	case *ast.IndexExpr:
		return in.index(e)
	case *ast.IndexListExpr:
		return in.copyOf(e.X)
	case *ast.SliceExpr:
		return in.sliceExpr(e)
	case *ast.UnaryExpr:
		return in.fixedInteger(e, in.unary(e))
	case *ast.BinaryExpr:
		return in.fixedInteger(e, in.binary(e))
	case *ast.CallExpr:
		return in.fixedInteger(e, in.callExpr(e))
	case *ast.CompositeLit:
		return in.composite(e)
	case *ast.FuncLit:
		in.frame.captured = true
		return function{literal: e, env: in.frame}
	case *ast.TypeAssertExpr:
		asserted := in.assertion(in.expr(e.X), in.typeOf(e.Type))
		if _, commaOK := in.typeOf(e).(*types.Tuple); commaOK {
			return tupleOf([]value{in.sharpen(in.join(asserted, plain{})), plain{}})
		}
		return asserted
	}
	return unknownValue(in.typeOf(e))
}

func constantValue(c constant.Value, t types.Type) value {
	if c.Kind() == constant.Bool {
		return constantTruth(constant.BoolVal(c))
	}
	if n, fits := constant.Int64Val(constant.ToInt(c)); fits && nest.IsInteger(t) {
		return integer{sym.Const(n)}
	}
	return plain{}
}

func (in *interpreter) unary(e *ast.UnaryExpr) value {
	t := in.typeOf(e)
	switch e.Op {
	case token.NOT:
		return in.condition(e.X).not()
	case token.AND:
		if literal, ok := ast.Unparen(e.X).(*ast.CompositeLit); ok {
			return pointer{in.allocate(e, in.composite(literal))}
		}
		return in.pointerTo(in.places(e.X))
	case token.ARROW:
		in.expr(e.X)
		in.synchronise(e, "a channel operation")
		return unknownValue(t)
	case token.XOR:
		return in.arithmetic(token.SUB, integer{sym.Const(-1)}, in.expr(e.X), t, t)
	}
	return in.arithmetic(e.Op, integer{}, in.expr(e.X), t, t)
}

func (in *interpreter) binary(e *ast.BinaryExpr) value {
	switch e.Op {
	case token.LAND, token.LOR:
		return in.logical(e)
	case token.EQL, token.NEQ, token.LSS, token.LEQ, token.GTR, token.GEQ:
		in.cost.Operations++
		if nest.IsInteger(in.typeOf(e.X)) && nest.IsInteger(in.typeOf(e.Y)) {
			if x, y := in.exactly(e.X), in.exactly(e.Y); !mayOverflow(x, in.typeOf(e.X)) && !mayOverflow(y, in.typeOf(e.X)) {
				return compare(e.Op, x, y)
			}
			return plain{}
		}
		in.expr(e.X)
		in.expr(e.Y)
		return plain{}
	}
	return in.arithmetic(e.Op, in.expr(e.X), in.expr(e.Y), in.typeOf(e), in.typeOf(e.Y))
}

// index evaluates an index expression that has no address.
func (in *interpreter) index(e *ast.IndexExpr) value {
	switch nest.Core(in.typeOf(e.X)).(type) {
	case *types.Signature:
		return in.copyOf(e.X)
	case *types.Map:
		m := in.expr(e.X)
		in.expr(e.Index)
		found := in.mapElement(m, e)
		if _, commaOK := in.typeOf(e).(*types.Tuple); commaOK {
			return tupleOf([]value{found, plain{}})
		}
		return found
	case *types.Array, *types.Basic:
		whole := in.expr(e.X)
		in.expr(e.Index)
		return in.sharpen(elementOf(whole))
	}
	return in.load(in.places(e), e)
}

// mapElement returns any value in the map m. Shared maps are only ever read, so no access is recorded.
func (in *interpreter) mapElement(m value, at ast.Expr) value {
	in.cost.Operations += libraryCost
	var found value = plain{}
	elem := in.typeOf(at)
	if tuple, commaOK := elem.(*types.Tuple); commaOK {
		elem = tuple.At(0).Type()
	}
	for _, p := range in.pointees(m, nil) {
		switch p.space {
		case tracked:
			found = in.join(found, elementOf(in.loadTracked(p, at)))
		case shared, anywhere:
			found = in.join(found, unknownValue(elem))
		}
	}
	return in.sharpen(found)
}

// writeMap stores v in the map that m evaluates to.
func (in *interpreter) writeMap(m ast.Expr, v value, at ast.Expr) {
	in.cost.Operations += libraryCost
	for _, p := range in.pointees(in.expr(m), nil) {
		switch {
		case p.space == tracked || p.space == scratch:
			in.store([]Place{p.step(Step{Kind: Index, Index: in.blurred})}, v, at)
		case p.space == shared && p.Invariant() && !in.state.locked:
			in.problem(at, "iterations conflict: they all change the map %s, in %s; collect the entries in a slice, and fill the map after the loop",
				nest.Spelling(m), nest.Spelling(at))
		default:
			in.publish(v)
			in.unknown(at, "", "%s changes a map that other iterations may use", nest.Spelling(at))
		}
	}
}

func (in *interpreter) sliceExpr(e *ast.SliceExpr) value {
	windows := in.windows(e.X)
	bound := func(b ast.Expr) *sym.Poly {
		if b == nil {
			return nil
		}
		return new(in.subscript(b))
	}
	low, high, limit := bound(e.Low), bound(e.High), bound(e.Max)
	if nest.IsBasic(in.typeOf(e.X)) {
		return plain{}
	}
	var result value
	for _, w := range windows {
		if high != nil {
			w.pastLen = w.pastLen || !w.length.Sub(*high).NonNegative()
			w.length = *high
		}
		if limit != nil {
			w.capacity = *limit
		}
		if low != nil {
			w.offset, w.length, w.capacity = w.offset.Add(*low), w.length.Sub(*low), w.capacity.Sub(*low)
		}
		w.base.markAddressed()
		result = in.join(result, w)
	}
	return in.sharpen(result)
}

func (in *interpreter) composite(e *ast.CompositeLit) value {
	t := nest.Core(in.typeOf(e))
	if p, elidedAddress := t.(*types.Pointer); elidedAddress {
		return pointer{in.allocate(&ast.ParenExpr{X: e}, in.compositeOf(e, nest.Core(p.Elem())))}
	}
	return in.compositeOf(e, t)
}

func (in *interpreter) compositeOf(e *ast.CompositeLit, t types.Type) value {
	if fields, ok := t.(*types.Struct); ok {
		return in.structLiteral(e, fields)
	}
	var elem value = plain{}
	keyed := false
	for _, part := range e.Elts {
		if pair, ok := part.(*ast.KeyValueExpr); ok {
			in.expr(pair.Key)
			part, keyed = pair.Value, true
		}
		if container, ok := t.(interface{ Elem() types.Type }); ok {
			elem = in.join(elem, in.use(in.assignable(part, container.Elem())))
		}
	}
	switch t := t.(type) {
	case *types.Slice:
		length := sym.Const(int64(len(e.Elts)))
		if keyed {
			length = in.table.Unknown()
		}
		return in.newSlice(e, t.Elem(), elem, length, length)
	case *types.Map:
		return pointer{in.allocate(e, array{elem})}
	}
	return array{elem}
}

func (in *interpreter) structLiteral(e *ast.CompositeLit, t *types.Struct) record {
	r := record{fields: map[string]value{}, rest: plain{}}
	for i, part := range e.Elts {
		field := t.Field(i)
		if pair, ok := part.(*ast.KeyValueExpr); ok {
			field, part = in.frame.info.Uses[pair.Key.(*ast.Ident)].(*types.Var), pair.Value
		}
		r.fields[field.Name()] = in.assignable(part, field.Type())
	}
	return r
}

// newSlice returns a slice of new memory, whose elements are elem.
func (in *interpreter) newSlice(site ast.Node, elemType types.Type, elem value, length, capacity sym.Poly) slice {
	made := slice{base: Place{space: scratch}, kind: Index, length: length, capacity: capacity}
	if nest.HasPointers(in.resolve(elemType)) {
		made.base = in.allocate(site, array{elem})
	} else {
		in.cost.Operations += allocationCost
	}
	return made
}

// assignable evaluates e for a variable of type t.
func (in *interpreter) assignable(e ast.Expr, t types.Type) value {
	return in.box(in.copyOf(e), in.typeOf(e), t)
}

// box notes v's type when it is converted to an interface.
func (in *interpreter) box(v value, from, to types.Type) value {
	from, to = in.resolve(from), in.resolve(to)
	if from == nil || to == nil || !isInterface(to) || isInterface(from) || from == types.Typ[types.UntypedNil] {
		return v
	}
	return boxed{types.Default(from), v}
}

func isInterface(t types.Type) bool {
	_, isParam := types.Unalias(t).(*types.TypeParam)
	return !isParam && types.IsInterface(t)
}

// assertion returns v.(t), on the path where that succeeds.
func (in *interpreter) assertion(v value, t types.Type) value {
	if t == nil || isInterface(t) {
		return v
	}
	var asserted value
	for _, alternative := range alternatives(v) {
		switch b := alternative.(type) {
		case boxed:
			if types.Identical(b.dynamic, t) {
				asserted = in.join(asserted, b.value)
			} else if !isInert(b.value) {
				asserted = in.join(asserted, unknownValue(t)) // the two may be one type after instantiation
			} else {
				asserted = in.join(asserted, plain{})
			}
		default:
			asserted = in.join(asserted, unknownValue(t))
		}
	}
	return in.sharpen(asserted)
}

func (in *interpreter) conversion(arg ast.Expr, to types.Type, at *ast.CallExpr) value {
	from := in.typeOf(arg)
	switch {
	case nest.IsInteger(to) && nest.IsInteger(from):
		if !isNarrow(from) {
			return in.reinterpret(in.poly(in.expr(arg), from), from, to)
		}
		exact := in.exactly(arg)
		if _, some := rangesOf(from); fitsIn(some, to) {
			in.knownInRange(exact, to)
		}
		return integer{exact}
	case nest.IsSlice(from) && !nest.IsSlice(to) && !isInterface(to):
		if isPointer(to) { // to an array: it is indexed as the slice was
			return in.expr(arg)
		}
		return array{in.forget(in.load(in.allElements(in.windows(arg)), at), 0)}.orPlain(to)
	case nest.IsBasic(from) && !isInterface(to) && !isUnsafePointer(to):
		in.cost.Operations++
		if v, isTruth := in.expr(arg).(truth); isTruth {
			return v
		}
		return plain{}
	case isUnsafePointer(from) || isUnsafePointer(to):
		in.publish(in.expr(arg))
		return unknownValue(to)
	}
	return in.assignable(arg, to)
}

func (a array) orPlain(t types.Type) value {
	if nest.HasPointers(t) {
		return a
	}
	return plain{}
}

func fitsIn(r [2]int64, t types.Type) bool {
	every, _ := rangesOf(t)
	return every[0] <= r[0] && r[1] <= every[1]
}

func isUnsafePointer(t types.Type) bool { return nest.Core(t) == types.Typ[types.UnsafePointer] }

package spmd

import (
	"slices"

	"github.com/gopar/gopar/codegen/vector/internal/lanes"
	"github.com/gopar/gopar/internal/ir"
)

// place is where an operand is.
type place interface{ isPlace() }

type (
	// slot is a local, or a part of one.
	slot struct {
		number int      // in path.locals
		whole  *ir.Type // the local's type
		path   []int    // the parts that lead to this one
	}
	// cell is the same memory in every iteration.
	cell struct{ *ir.Expr }
	// element is the next element of a stream in each iteration.
	element struct{ lanes.Address }
	// copied is a value that has no place.
	copied struct{ value }
)

func (*slot) isPlace()   {}
func (cell) isPlace()    {}
func (element) isPlace() {}
func (copied) isPlace()  {}

// maxOffset bounds the offsets within a stream, so that they fit in a displacement.
const maxOffset = 1 << 24

// declare gives x a new slot, so that a pointer to an earlier x keeps its meaning.
func (v *vectoriser) declare(x *ir.Var, initial value) { v.slots[x] = v.newSlot(x.Type, initial) }

func (v *vectoriser) newSlot(t *ir.Type, initial value) *slot {
	s := &slot{number: v.slotCount, whole: t}
	v.slotCount++
	v.path.setLocal(s.number, initial)
	return s
}

func (v *vectoriser) locate(e *ir.Expr) place {
	defer v.at(e)()
	switch e.Op {
	case ir.Ref:
		if e.Var.Origin == ir.Local {
			return v.slots[e.Var]
		}
		return cell{v.uniforms.intern(e)}
	case ir.Field:
		return v.locatePart(v.locate(e.Args[0]), int(e.Bits))
	case ir.Deref:
		x := v.eval(e.Args[0])
		if p, ok := x.(pointer); ok {
			return p.to
		}
		return v.access(v.reference(x).Target())
	case ir.Index:
		if x := e.Args[0]; x.Kind() == ir.Array {
			return v.locateInArray(v.locate(x), x.Type, v.eval(e.Args[1]))
		}
		return v.locateElement(v.reference(v.eval(e.Args[0])), v.eval(e.Args[1]))
	}
	return copied{v.eval(e)}
}

// reference returns the slice, pointer or array that x is in every iteration.
func (v *vectoriser) reference(x value) *ir.Expr {
	if bad, ok := x.(unusable); ok {
		v.refuse("%s", bad.reason)
	}
	u, ok := x.(uniform)
	if !ok {
		v.refuse("it uses a local array or pointer in a way that needs it to be in memory")
	}
	return u.Expr
}

// access notes that Go would evaluate e, which may panic.
func (v *vectoriser) access(e *ir.Expr) cell {
	if e.Op == ir.Index && e.Args[1].Op == ir.Const && e.Args[1].Int() < 0 {
		v.refuse("it has an index that is always negative")
	}
	e = v.uniforms.intern(e)
	if !slices.Contains(v.loop.Accesses, e) {
		v.loop.Accesses = append(v.loop.Accesses, e)
	}
	return cell{e}
}

func (v *vectoriser) locatePart(whole place, i int) place {
	switch whole := whole.(type) {
	case *slot:
		return &slot{whole.number, whole.whole, append(slices.Clone(whole.path), i)}
	case cell:
		return cell{v.uniforms.intern(whole.Part(i))}
	}
	return copied{v.part(v.read(whole), i)}
}

func (v *vectoriser) locateInArray(array place, t *ir.Type, index value) place {
	if c := constant(index); c != nil {
		if c.Bits >= uint64(t.Len) {
			v.refuse("it has an index that is always out of range")
		}
		return v.locatePart(array, int(c.Bits))
	}
	if inMemory, ok := array.(cell); ok {
		return v.locateElement(inMemory.Expr, index)
	}
	// A local copy of an array in memory can be read there.
	return copied{v.read(v.locateElement(v.reference(v.read(array)), index))}
}

func (v *vectoriser) locateElement(base *ir.Expr, index value) place {
	if u, ok := index.(uniform); ok {
		return v.access(base.At(u.Expr))
	}
	at, ok := v.convert(index, ir.Int64).(linear)
	switch kind := base.Type.Elem.Kind; {
	case !ok:
		v.refuse("it needs a gather or scatter, as an index is not linear in the counter")
	case !at.step.IsInt(1) && !at.step.IsInt(-1):
		v.refuse("an index does not move by 1 in each iteration")
	case len(v.streams) > 0 && v.loop.Descending != at.step.IsInt(-1):
		v.refuse("some indices go up and others down")
	case !kind.IsNumber() || !lanes.Holds(kind):
		v.refuse("it steps through elements of type %v, which are not 32- or 64-bit numbers", base.Type.Elem)
	}
	v.loop.Descending = at.step.IsInt(-1)
	first, offset := v.uniforms.split(at.start)
	if offset < -maxOffset || offset > maxOffset {
		first, offset = at.start, 0
	}
	known := slices.IndexFunc(v.streams, func(s *lanes.Stream) bool { return s.Base == base && s.First == first })
	if known < 0 {
		known, v.streams = len(v.streams), append(v.streams, &lanes.Stream{Base: base, First: first, Low: offset, High: offset})
	}
	stream := v.streams[known]
	stream.Low, stream.High = min(stream.Low, offset), max(stream.High, offset)
	return element{lanes.Address{Stream: stream, Offset: offset}}
}

// checkBounds keeps every stream within its slice, in all the iterations that the kernel runs.
func (v *vectoriser) checkBounds() {
	u := v.uniforms
	for _, s := range v.streams {
		// Even an array is asked for its length, which another file may have changed by then.
		length := u.intern(&ir.Expr{Op: ir.Len, Type: ir.Int64.Type(), Args: []*ir.Expr{s.Base}})
		room := u.apply(ir.Sub, length, u.plus(s.First, s.High))
		if s.Origin = s.Low; v.loop.Descending {
			s.Origin, room = s.High, u.plus(s.First, s.Low+1)
		}
		s.Start = u.plus(s.First, s.Origin)
		v.require(u.apply(ir.Lt, u.convert(s.Start, ir.Uint64), u.convert(length, ir.Uint64)))
		v.limit(room)
	}
}

func (v *vectoriser) read(from place) value {
	var x value
	switch from := from.(type) {
	case *slot:
		x = v.path.local(from.number)
		for _, i := range from.path {
			x = v.part(x, i)
		}
	case cell:
		x = v.hoist(from.Expr)
	case element:
		x = v.load(from.Address)
	case copied:
		x = from.value
	}
	if x == nil {
		v.refuse("it reads a private variable that it may not have set")
	}
	return x
}

// hoist reads e before the loop. If every iteration reads it, none writes it. If only some
// do, then just one might, after storing to it through a stream.
func (v *vectoriser) hoist(e *ir.Expr) value {
	mayBeInStream := e.Kind().IsAggregate() || e.Kind().IsNumber() && (e.Op == ir.Index || e.Op == ir.Deref)
	someLanes := slices.ContainsFunc(v.path.conds, func(cond value) bool { _, ok := cond.(varying); return ok })
	if mayBeInStream && someLanes && v.path.epoch != 0 {
		v.refuse("it reads %v under a condition, after a store that may have changed it", e)
	}
	return uniform{e}
}

func (v *vectoriser) load(address lanes.Address) value {
	p := v.path
	if n := len(p.held); n > 0 && p.held[n-1].address == address {
		return p.held[n-1].value
	}
	v.flush(p, len(p.held))
	load := v.Make(lanes.Node{Op: lanes.Load, Kind: address.Stream.Kind(), Address: address, Bits: p.epoch})
	if effect := (lanes.Effect{Action: lanes.Read, Address: address, Value: load}); !slices.Contains(v.loop.Effects, effect) {
		v.loop.Effects = append(v.loop.Effects, effect)
	}
	return varying{load}
}

func (v *vectoriser) write(to place, x value) {
	p := v.path
	switch to := to.(type) {
	case *slot:
		p.setLocal(to.number, v.replaced(p.local(to.number), to.whole, to.path, x))
	case element:
		if n := len(p.held); n > 0 && p.held[n-1].address == to.Address {
			p.held = p.held[:n-1]
		}
		p.held, p.epoch = append(p.held, heldStore{to.Address, x}), v.newEpoch()
	case cell:
		v.refuse("every iteration stores to %v", to.Expr)
	case copied:
		v.refuse("it stores to a local array at an index that is not a constant")
	}
}

// replaced returns whole, of type t, with x as the part at the end of path.
func (v *vectoriser) replaced(whole value, t *ir.Type, path []int, x value) value {
	if len(path) == 0 {
		return x
	}
	parts, i := v.parts(whole, t), path[0]
	parts[i] = v.replaced(parts[i], t.Part(i), path[1:], x)
	return &tuple{parts}
}

func (v *vectoriser) addressOf(p place) value {
	if inMemory, ok := p.(cell); ok {
		return uniform{v.uniforms.intern(inMemory.Pointer())}
	}
	if _, ok := p.(copied); ok {
		v.refuse("it points into a local array at an index that is not a constant")
	}
	return pointer{p}
}

func (v *vectoriser) reslice(e *ir.Expr) value {
	var args []*ir.Expr
	if x := e.Args[0]; x.Kind() == ir.Slice {
		args = append(args, v.reference(v.eval(x)))
	} else if inMemory, ok := v.locate(x).(cell); ok {
		args = append(args, inMemory.Expr)
	} else {
		v.refuse("it slices a local array")
	}
	for _, arg := range e.Args[1:] {
		bound, ok := v.eval(arg).(uniform)
		if !ok {
			v.refuse("it takes a different subslice in each iteration")
		}
		args = append(args, bound.Expr)
	}
	v.checkConstantBounds(args[0].Type, args[1:])
	return uniform(v.access(e.With(args...)))
}

// checkConstantBounds refuses a slice expression that Go would not compile, once helpers are inlined.
func (v *vectoriser) checkConstantBounds(sliced *ir.Type, bounds []*ir.Expr) {
	least := int64(0)
	for _, bound := range bounds {
		if bound.Op != ir.Const {
			continue
		}
		if bound.Int() < least || sliced.Kind == ir.Array && bound.Int() > sliced.Len {
			v.refuse("it has a slice expression that is always out of range")
		}
		least = bound.Int()
	}
}

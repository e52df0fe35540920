package footprint

import (
	"go/ast"
	"go/types"

	"github.com/gopar/gopar/internal/nest"
	"github.com/gopar/gopar/internal/sym"
)

// isAddressable reports whether e denotes a place.
func (in *interpreter) isAddressable(e ast.Expr) bool {
	info := in.frame.info
	if nest.Variable(info, e) != nil {
		return true
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.StarExpr:
		return true
	case *ast.SelectorExpr:
		selection := info.Selections[e]
		return selection != nil && selection.Kind() == types.FieldVal && (isPointer(in.typeOf(e.X)) || in.isAddressable(e.X))
	case *ast.IndexExpr:
		t := in.typeOf(e.X)
		return nest.Element(t) != nil && (!nest.IsArray(t) || in.isAddressable(e.X))
	}
	return false
}

// places returns the places that e may denote. A value without an address is put in a temporary.
func (in *interpreter) places(e ast.Expr) []Place {
	in.tick()
	if o := in.running[ast.Unparen(e)]; o != nil {
		in.runningValue(o, in.typeOf(e))
		return []Place{{space: tracked, object: o}}
	}
	if v := nest.Variable(in.frame.info, e); v != nil {
		return []Place{in.variable(v, e)}
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.StarExpr:
		return in.pointees(in.expr(e.X), in.typeOf(e))
	case *ast.SelectorExpr:
		selection := in.frame.info.Selections[e]
		if selection == nil { // a name from C
			return []Place{unfollowed(in.typeOf(e))}
		}
		if selection.Kind() == types.FieldVal {
			places, _ := in.followFields(in.places(e.X), in.frame.info.TypeOf(e.X), selection.Index(), e.X)
			return places
		}
	case *ast.IndexExpr:
		if nest.Element(in.typeOf(e.X)) != nil {
			windows := in.windows(e.X)
			return in.elements(windows, in.subscript(e.Index), in.typeOf(e))
		}
		if nest.Core(in.typeOf(e.X)) == nil { // a type parameter that mixes arrays, slices or strings
			in.expr(e.X)
			in.expr(e.Index)
			return []Place{unfollowed(in.typeOf(e))}
		}
	}
	return in.temporary(in.copyOf(e))
}

func (in *interpreter) temporary(v value) []Place {
	o := in.newObject()
	in.frame.vars[types.NewVar(0, nil, "", nil)], in.state.cells[o] = o, v
	return []Place{{space: tracked, object: o}}
}

// unfollowed is some place of type t.
func unfollowed(t types.Type) Place {
	return Place{space: anywhere, Steps: []Step{{Kind: Deref, Type: t}}}
}

// followFields selects a path of fields, going through pointers on the way as Go does.
func (in *interpreter) followFields(places []Place, t types.Type, path []int, at ast.Expr) ([]Place, types.Type) {
	for _, index := range path {
		if p, ok := nest.Core(t).(*types.Pointer); ok {
			t = p.Elem()
			places = in.pointees(in.use(in.load(places, at)), t)
		}
		field := nest.Core(t).(*types.Struct).Field(index)
		selected := make([]Place, len(places))
		for i, p := range places {
			selected[i] = p.field(field)
		}
		places, t = selected, field.Type()
	}
	return places, t
}

// pointees returns the places, of type t, that the pointer or map v may lead to.
func (in *interpreter) pointees(v value, t types.Type) []Place {
	var places []Place
	for _, alternative := range alternatives(v) {
		switch p := alternative.(type) {
		case pointer:
			places = append(places, p.to)
		case plain:
			places = append(places, Place{space: scratch})
		default:
			places = append(places, unfollowed(t))
		}
	}
	return places
}

func (in *interpreter) pointerTo(places []Place) value {
	var v value
	for _, p := range places {
		p.markAddressed()
		v = in.join(v, pointer{p})
	}
	return in.sharpen(v)
}

func (p Place) markAddressed() {
	if p.space == tracked {
		p.object.addressed = true
	}
}

// windows evaluates a slice, an array or a pointer to one as the slices that it may be.
func (in *interpreter) windows(e ast.Expr) []slice {
	t := in.typeOf(e)
	if nest.IsArray(t) {
		return in.windowsOf(in.pointerTo(in.places(e)), types.NewPointer(t))
	}
	return in.windowsOf(in.expr(e), t)
}

// windowsOf does so for a value of type t, which is a slice or a pointer to an array.
func (in *interpreter) windowsOf(v value, t types.Type) []slice {
	var windows []slice
	for _, alternative := range alternatives(v) {
		w := slice{kind: Index}
		switch alternative := alternative.(type) {
		case slice:
			w = alternative
		case pointer:
			w.base = alternative.to
		case plain:
			w.base = Place{space: scratch}
		default:
			w.base, w.kind = unfollowed(t), Elem
		}
		_, measured := alternative.(slice)
		if p, ok := nest.Core(t).(*types.Pointer); ok && nest.IsArray(p.Elem()) {
			w.length = sym.Const(nest.Core(p.Elem()).(*types.Array).Len())
			w.capacity = w.length
		} else if !measured {
			w.length, w.capacity = in.unknownLength(), in.unknownLength()
		}
		windows = append(windows, w)
	}
	return windows
}

func (in *interpreter) unknownLength() sym.Poly {
	return in.table.Fresh(sym.Unknown, []sym.Poly{nil}, nil).Poly()
}

// elements returns the element at index of each window. Only an index that passes Go's
// bounds check is used, so one that the analysis cannot bound is bounded by the window.
func (in *interpreter) elements(windows []slice, index sym.Poly, elem types.Type) []Place {
	places := make([]Place, len(windows))
	for i, w := range windows {
		within := index
		whole := w.offset.Is(0) && !w.pastLen
		if !whole && index.Mentions((*sym.Atom).IsData) {
			within = in.anyIndex(w)
		}
		places[i] = w.base.step(Step{Kind: w.kind, Type: elem, Index: in.table.Limit(in.table.Recombine(w.offset.Add(within))), PastLen: w.pastLen && w.kind == Elem})
	}
	return places
}

func (in *interpreter) anyIndex(w slice) sym.Poly {
	return in.table.Fresh(sym.Unknown, []sym.Poly{nil}, []sym.Poly{w.length.Plus(-1)}).Poly()
}

// allElements returns places that stand for every element of the windows.
func (in *interpreter) allElements(windows []slice) []Place {
	var places []Place
	for _, w := range windows {
		each := in.table.Fresh(sym.Counter, []sym.Poly{nil}, []sym.Poly{w.length.Plus(-1)}).Poly()
		in.cost.Inner = append(in.cost.Inner, &Cost{Operations: 1, Trips: w.length})
		places = append(places, in.elements([]slice{w}, each, nest.Element(w.base.Type()))...)
	}
	return places
}

package footprint

import (
	"go/ast"
	"go/types"

	"github.com/gopar/gopar/internal/nest"
)

// namedFunction evaluates an identifier that is no variable or constant.
func (in *interpreter) namedFunction(name *ast.Ident) value {
	fn, ok := in.frame.info.Uses[name].(*types.Func)
	if !ok {
		return plain{}
	}
	f := function{declared: fn}
	if args := in.frame.info.Instances[name].TypeArgs; args != nil {
		for arg := range args.Types() {
			f.typeArgs = append(f.typeArgs, in.resolve(arg))
		}
	}
	return f
}

// selector evaluates a selector that has no address: a function, a method, or a field of a value.
func (in *interpreter) selector(e *ast.SelectorExpr) value {
	selection := in.frame.info.Selections[e]
	switch {
	case selection == nil:
		if _, isFunc := in.frame.info.Uses[e.Sel].(*types.Func); isFunc {
			return in.namedFunction(e.Sel)
		}
		return unknownValue(in.typeOf(e))
	case selection.Kind() == types.FieldVal:
		return in.load(in.places(e), e)
	case selection.Kind() == types.MethodExpr:
		t, method := in.typeOf(e.X), selection.Obj().(*types.Func)
		return function{model: &model{func(args []value) value {
			return in.callValue(in.method(in.temporary(args[0]), t, method, e), args[1:], &ast.CallExpr{Fun: e, Lparen: e.End(), Rparen: e.End()})
		}}}
	}
	return in.method(in.places(e.X), in.typeOf(e.X), selection.Obj().(*types.Func), e.X)
}

// method binds the method that is named like wanted to the operand of type t at places.
func (in *interpreter) method(places []Place, t types.Type, wanted *types.Func, at ast.Expr) value {
	found, path, _ := types.LookupFieldOrMethod(t, true, wanted.Pkg(), wanted.Name())
	fn, ok := found.(*types.Func)
	if !ok {
		return wild{}
	}
	places, t = in.followFields(places, t, path[:len(path)-1], at)
	if types.IsInterface(t) {
		return in.dynamicMethod(in.use(in.load(places, at)), fn, at)
	}
	if p, ok := t.Underlying().(*types.Pointer); ok {
		t = p.Elem()
		places = in.pointees(in.use(in.load(places, at)), t)
	}
	f := function{declared: fn}
	if named, ok := types.Unalias(t).(*types.Named); ok {
		for arg := range named.TypeArgs().Types() {
			f.typeArgs = append(f.typeArgs, in.resolve(arg))
		}
	}
	if hasPointerReceiver(fn) {
		f.receiver = in.pointerTo(places)
	} else {
		f.receiver = in.load(places, at)
	}
	return f
}

func (in *interpreter) dynamicMethod(receiver value, abstract *types.Func, at ast.Expr) value {
	var methods value
	for _, alternative := range alternatives(receiver) {
		if b, ok := alternative.(boxed); ok {
			methods = in.join(methods, in.method(in.temporary(b.value), b.dynamic, abstract, at))
		} else {
			methods = in.join(methods, function{declared: abstract, receiver: alternative})
		}
	}
	return in.sharpen(methods)
}

// knownFunction describes the function value at a shared place. It is known for a
// local variable that is only ever given one function.
func (in *interpreter) knownFunction(p Place) value {
	if len(p.Steps) > 0 {
		return wild{}
	}
	own := in.enclosing
	switch e := ast.Unparen(in.usage.onlyValue(p.Root)).(type) {
	case *ast.FuncLit:
		return function{literal: e, env: own}
	case *ast.Ident:
		if fn, ok := own.info.Uses[e].(*types.Func); ok {
			return function{declared: fn}
		}
	case *ast.SelectorExpr:
		if fn, ok := own.info.Uses[e.Sel].(*types.Func); ok && own.info.Selections[e] == nil {
			return function{declared: fn}
		}
	}
	return wild{}
}

// knownDynamicValue describes the interface at a shared place. Its type is known for a local
// variable that is only ever given one value, and for the colour models of package image/color.
func (in *interpreter) knownDynamicValue(p Place) value {
	if len(p.Steps) > 0 {
		return wild{}
	}
	if pkg := p.Root.Pkg(); pkg != nil && pkg.Path() == "image/color" {
		return plain{}
	}
	e := in.usage.onlyValue(p.Root)
	if e == nil {
		return wild{}
	}
	info := in.file.Package.Info
	for call, ok := ast.Unparen(e).(*ast.CallExpr); ok && info.Types[call.Fun].IsType() && isInterface(info.TypeOf(e)); call, ok = ast.Unparen(e).(*ast.CallExpr) {
		e = call.Args[0]
	}
	dynamic := types.Default(info.TypeOf(e))
	if dynamic == nil || types.IsInterface(dynamic) || nest.Core(dynamic) == types.Typ[types.UntypedNil] {
		return wild{}
	}
	return boxed{dynamic, in.loadFrom(p.step(Step{Kind: Assert, Type: dynamic}), e)}
}

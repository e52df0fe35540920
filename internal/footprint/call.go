package footprint

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/gopar/gopar/annotate"
	"github.com/gopar/gopar/internal/nest"
	"github.com/gopar/gopar/internal/sym"
)

func calleeName(info *types.Info, call *ast.CallExpr) string {
	if fn, ok := typeutil.Callee(info, call).(*types.Func); ok {
		return fn.FullName()
	}
	return ""
}

func (in *interpreter) callExpr(call *ast.CallExpr) value {
	if in.frame.info.Types[call.Fun].IsType() {
		return in.conversion(call.Args[0], in.typeOf(call), call)
	}
	if name := nest.Builtin(in.frame.info, call); name != "" {
		return in.builtin(name, call)
	}
	return in.prepareCall(call)()
}

// deferredCall evaluates the operands of a deferred call, and returns what makes it.
func (in *interpreter) deferredCall(call *ast.CallExpr) func() {
	if nest.Builtin(in.frame.info, call) != "" {
		return func() { in.callExpr(call) }
	}
	run := in.prepareCall(call)
	return func() { run() }
}

func (in *interpreter) prepareCall(call *ast.CallExpr) func() value {
	signature, ok := nest.Core(in.typeOf(call.Fun)).(*types.Signature)
	if !ok { // a function from C
		for _, arg := range call.Args {
			in.expr(arg)
		}
		return func() value { return in.unknownCall(call, nil) }
	}
	if in.isVouchedFor(call) {
		if method, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); !ok || in.frame.info.Selections[method] != nil {
			in.expr(call.Fun)
		}
		args := in.arguments(call, signature)
		return func() value { return in.opaqueResult(call, args) }
	}
	callee := in.expr(call.Fun)
	args := in.arguments(call, signature)
	return func() value { return in.callValue(callee, args, call) }
}

// isVouchedFor reports whether a pure clause names what call calls.
func (in *interpreter) isVouchedFor(call *ast.CallExpr) bool {
	own := in.file.Package.Info
	callee := typeutil.Callee(in.frame.info, call)
	return slices.ContainsFunc(in.pure, func(vouched annotate.Operand) bool {
		named := vouched.Object
		if fn, ok := named.(*types.Func); ok {
			called, ok := callee.(*types.Func)
			return ok && called.Origin() == fn.Origin()
		}
		return named != nil && named == callee || in.frame.info == own && nest.Same(own, vouched.Expr, call.Fun)
	})
}

// arguments evaluates a call's arguments, one for each parameter.
func (in *interpreter) arguments(call *ast.CallExpr, signature *types.Signature) []value {
	params, count := signature.Params(), len(call.Args)
	if count == 1 {
		if tuple, ok := in.typeOf(call.Args[0]).(*types.Tuple); ok {
			count = tuple.Len()
		}
	}
	packs := signature.Variadic() && !call.Ellipsis.IsValid()
	last := params.Len() - 1
	wanted := make([]types.Type, count)
	for i := range wanted {
		if wanted[i] = params.At(min(i, last)).Type(); packs && i >= last {
			wanted[i] = nest.Element(wanted[i])
		}
	}
	args := in.values(call.Args, wanted)
	if !packs {
		return args
	}
	var elem value = plain{}
	for _, arg := range args[last:] {
		elem = in.join(elem, in.flattenBasic(arg))
	}
	length := sym.Const(int64(count - last))
	return append(args[:last:last], in.newSlice(call, nest.Element(params.At(last).Type()), elem, length, length))
}

// flattenBasic drops the type of a boxed number or string, so that any number of them join to one value.
func (in *interpreter) flattenBasic(v value) value {
	if b, ok := v.(boxed); ok && nest.IsBasic(b.dynamic) && types.NewMethodSet(b.dynamic).Len() == 0 {
		return plain{}
	}
	return v
}

func (in *interpreter) callValue(callee value, args []value, call *ast.CallExpr) value {
	options := alternatives(callee)
	if len(options) > 1 {
		var results [2]value
		in.branch(truth{opaque(), opaque()},
			func() { results[0] = in.callValue(options[0], args, call) },
			func() { results[1] = in.callValue(choice(options[1:]), args, call) })
		return in.sharpen(in.join(results[0], results[1]))
	}
	f, ok := options[0].(function)
	switch {
	case !ok:
		return in.unknownCall(call, args)
	case f.model != nil:
		return f.model.call(args)
	case f.literal != nil:
		callee := &frame{info: f.env.info, lexical: f.env, body: f.literal.Body}
		return in.enter(callee, f.env.info.TypeOf(f.literal).(*types.Signature), args, call)
	}
	return in.callDeclared(f, args, call)
}

func (in *interpreter) callDeclared(f function, args []value, call *ast.CallExpr) value {
	fn := f.declared
	if fn.Signature().Recv() != nil {
		args = append([]value{f.receiver}, args...)
	}
	if result := in.libraryCall(fn, args, call); result != nil {
		return result
	}
	decl := in.file.Package.Program.Func(fn)
	if decl == nil {
		return in.unknownCall(call, args)
	}
	if module := decl.File.Package.Module; in.file.Library && module != "" && module != in.file.Package.Module {
		in.unknown(call, nest.Spelling(call.Fun), "%s is in another module, which importers of this library may upgrade", nest.Spelling(call.Fun))
		return in.opaqueResult(call, args)
	}
	if decl.File.Constrained && decl.File != in.file && decl.File.Package.Module != "" {
		in.unknown(call, nest.Spelling(call.Fun), "%s is declared in a file that some builds replace", nest.Spelling(call.Fun))
		return in.opaqueResult(call, args)
	}
	signature := fn.Origin().Signature()
	callee := &frame{info: decl.File.Package.Info, body: decl.Decl.Body, typeArgs: map[*types.TypeParam]types.Type{}}
	params := signature.TypeParams()
	if params.Len() == 0 {
		params = signature.RecvTypeParams()
	}
	for i := range min(params.Len(), len(f.typeArgs)) {
		callee.typeArgs[params.At(i)] = f.typeArgs[i]
	}
	return in.enter(callee, signature, args, call)
}

func (in *interpreter) unknownCall(call *ast.CallExpr, args []value) value {
	name := nest.Spelling(call.Fun)
	in.unknown(call, name, "the effects of calling %s are not known", name)
	return in.opaqueResult(call, args)
}

// opaqueResult finishes a call that is not followed. The callee may call the functions
// that it is given, and change the iteration's own variables through pointers.
func (in *interpreter) opaqueResult(call *ast.CallExpr, args []value) value {
	in.cost.Opaque = true
	seen := map[*object]bool{}
	var release func(value) value
	release = func(v value) value {
		in.notePublished(v)
		var o *object
		switch v := v.(type) {
		case pointer:
			o = v.to.object
		case slice:
			o = v.base.object
		case function:
			in.callBack(v, call)
		}
		if o != nil && !seen[o] {
			seen[o] = true
			held := release(in.loadTracked(Place{space: tracked, object: o}, call))
			if _, isInt := held.(integer); isInt {
				in.state.cells[o] = plain{}
			} else {
				in.state.cells[o] = wild{}
			}
		}
		return mapParts(v, release)
	}
	for _, arg := range args {
		release(in.use(arg))
	}
	return unknownValue(in.typeOf(call))
}

// callBack calls a function literal any number of times, with any arguments.
func (in *interpreter) callBack(f function, call *ast.CallExpr) {
	if f.literal == nil {
		return
	}
	params := f.env.info.TypeOf(f.literal).(*types.Signature).Params()
	in.anyNumberOfTimes(call, func() {
		args := make([]value, params.Len())
		for i := range args {
			args[i] = unknownValue(params.At(i).Type())
		}
		in.callValue(f, args, call)
	})
}

func (in *interpreter) anyNumberOfTimes(call *ast.CallExpr, run func()) {
	in.repeat(&loop{scope: call.Fun, iterate: func(sym.Poly) (next, exit *state) {
		exit = in.state.clone()
		run()
		return in.leave(), exit
	}})
}

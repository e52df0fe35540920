package lower

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/gopar/gopar/internal/ir"
	"github.com/gopar/gopar/internal/source"
)

// The limits on inlining, which keep a nest's size in proportion to its source.
const (
	maxInlineDepth = 8
	maxInlined     = 128 // calls in one nest
)

// frame is the loop's own function, or one activation of a helper.
type frame struct {
	file     *source.File
	info     *types.Info
	locals   map[*types.Var]*ir.Var
	counters map[*ir.Var]bool        // declared by the header of an inner loop
	types    map[types.Type]*ir.Type // translated so far; at first, a helper's type parameters
	jumps    []*jumpTarget           // innermost last

	caller   *frame // nil in the loop's own function, which has none of the fields below
	function *types.Func
	results  []*ir.Expr
	returned *jumpTarget
}

func newFrame(file *source.File, caller *frame) *frame {
	return &frame{
		file: file, info: file.Package.Info, caller: caller,
		locals: map[*types.Var]*ir.Var{}, counters: map[*ir.Var]bool{}, types: map[types.Type]*ir.Type{},
	}
}

// inline emits the body of the helper that call calls, and returns its results.
func (l *lowerer) inline(call *ast.CallExpr, fn *types.Func) []*ir.Expr {
	helper := l.helper(call, fn)
	callee := newFrame(helper.File, l.frame)
	callee.function = fn.Origin()
	signature := callee.function.Signature()
	params, args := slices.Collect(signature.Params().Variables()), []*ir.Expr(nil)
	if signature.Recv() != nil {
		params, args = slices.Insert(params, 0, signature.Recv()), append(args, l.receiver(call, callee))
	} else {
		l.bindTypeParams(callee, signature.TypeParams(), l.info.Instances[calledName(call.Fun)].TypeArgs)
	}
	args = append(args, l.arguments(call)...)

	l.frame = callee
	defer func() { l.frame = callee.caller }()
	for i, param := range params {
		v := l.local(param)
		l.emit(&ir.Declare{Var: v, Value: assigned(args[i], v.Type)})
	}
	if result := soleResult(helper.Decl); result != nil && signature.Results().Len() == 1 {
		return []*ir.Expr{l.exprAs(result, l.typeOf(signature.Results().At(0).Type()))}
	}
	for result := range signature.Results().Variables() {
		v := l.local(result)
		if v.Name == "" {
			v.Name = "result"
		}
		l.emit(&ir.Declare{Var: v, Value: ir.Zero(v.Type)})
		callee.results = append(callee.results, v.Ref())
	}
	callee.returned = &jumpTarget{}
	l.jumpable(callee.returned, func() { l.stmts(helper.Decl.Body.List) })
	return callee.results
}

// helper returns the declaration of fn, if it may be inlined.
func (l *lowerer) helper(call *ast.CallExpr, fn *types.Func) *source.Func {
	home := l.request.File
	helper := home.Package.Program.Func(fn)
	depth := 0
	recursive := false
	for active := l.frame; active.caller != nil; active = active.caller {
		depth++
		recursive = recursive || active.function == fn.Origin()
	}
	l.inlined++
	name := types.ExprString(call.Fun)
	switch {
	case helper == nil:
		Refuse(call.Pos(), "it calls %s, whose Go source is not at hand", name)
	case helper.File.Package != home.Package && (helper.File.Package.Module != home.Package.Module || home.Package.Module == ""):
		Refuse(call.Pos(), "it calls %s, which is in another module", name)
	case helper.File.Constrained && helper.File != home:
		Refuse(call.Pos(), "it calls %s, whose file has a build constraint", name)
	case fn.Signature().Variadic():
		Refuse(call.Pos(), "it calls %s, which is variadic", name)
	case recursive:
		Refuse(call.Pos(), "it calls %s, which is recursive", name)
	case depth >= maxInlineDepth:
		Refuse(call.Pos(), "its calls nest more than %d deep", maxInlineDepth)
	case l.inlined > maxInlined:
		Refuse(call.Pos(), "it makes more than %d calls", maxInlined)
	}
	return helper
}

// receiver lowers the receiver of a method call, and binds the type parameters that it gives to callee.
func (l *lowerer) receiver(call *ast.CallExpr, callee *frame) *ir.Expr {
	selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	selection := l.info.Selections[selector]
	if !ok || selection == nil || selection.Kind() != types.MethodVal {
		Refuse(call.Pos(), "it calls the method expression %s", types.ExprString(call.Fun))
	}
	declared := types.Unalias(selection.Obj().(*types.Func).Signature().Recv().Type())
	pointer, wantsPointer := declared.(*types.Pointer)
	if wantsPointer {
		declared = types.Unalias(pointer.Elem())
	}
	if named, ok := declared.(*types.Named); ok {
		l.bindTypeParams(callee, callee.function.Signature().RecvTypeParams(), named.TypeArgs())
	}
	path := selection.Index()
	x := fields(l.expr(selector.X), path[:len(path)-1])
	switch {
	case !wantsPointer:
		return indirect(x)
	case x.Kind() != ir.Pointer:
		return l.address(x)
	}
	return x
}

func (l *lowerer) bindTypeParams(callee *frame, params *types.TypeParamList, args *types.TypeList) {
	if params.Len() != args.Len() {
		Refuse(l.nest.Pos, "the type arguments of %s are not known", callee.function.Name())
	}
	for i := range params.Len() {
		callee.types[params.At(i)] = l.typeOf(args.At(i))
	}
}

// calledName returns the name in f, pkg.f or f[T].
func calledName(fun ast.Expr) *ast.Ident {
	switch fun := ast.Unparen(fun).(type) {
	case *ast.Ident:
		return fun
	case *ast.SelectorExpr:
		return fun.Sel
	case *ast.IndexExpr:
		return calledName(fun.X)
	case *ast.IndexListExpr:
		return calledName(fun.X)
	}
	return nil
}

// soleResult returns the x of a function whose body is "return x" and whose result has no name.
func soleResult(decl *ast.FuncDecl) ast.Expr {
	if len(decl.Body.List) != 1 {
		return nil
	}
	if s, ok := decl.Body.List[0].(*ast.ReturnStmt); ok && len(s.Results) == 1 && decl.Type.Results.List[0].Names == nil {
		return s.Results[0]
	}
	return nil
}

func (l *lowerer) returnStmt(s *ast.ReturnStmt) {
	if l.caller == nil {
		Refuse(s.Pos(), "a return leaves the loop")
	}
	if len(s.Results) > 0 {
		values := l.values(s.Results, len(l.results), func(i int) *ir.Type { return l.results[i].Type })
		l.emit(&ir.Assign{Targets: slices.Clone(l.results), Values: values})
	}
	l.jump(l.returned)
}

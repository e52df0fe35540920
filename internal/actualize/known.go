package actualize

import (
	"go/ast"
	"go/types"
	"slices"
)

// listKnown fills in the functions that callers may announce: the aware ones, and those
// that touch nothing of a device's and are likely to be called without being named.
func (p *Program) listKnown(planned *File, functions []*function) {
	for _, f := range functions {
		callback := f.signature.Recv() != nil || f.signature.Results().Len() == 0 || f.returnsVerdict() && !p.inLoops[f]
		if !f.editable || !f.aware && (!callback || !p.isHarmless(f)) {
			continue
		}
		if literal, ok := f.node.(*ast.FuncLit); !ok {
			planned.Known = append(planned.Known, f.names()...)
		} else if !f.calledInPlace() {
			planned.KnownLiterals = append(planned.KnownLiterals, literal)
		}
	}
}

// returnsVerdict reports whether f's only result is a bool or an error, as that of a monitor which may stop its caller.
func (f *function) returnsVerdict() bool {
	if f.signature.Results().Len() != 1 {
		return false
	}
	result := f.signature.Results().At(0).Type()
	return types.Identical(result, types.Typ[types.Bool]) || types.Identical(result, types.Universe.Lookup("error").Type())
}

// names lists the symbols that lead straight to a declaration.
func (f *function) names() []string {
	if f.signature.Recv() == nil {
		if name := f.name(false); name == "_" || name == "init" || f.symbol() == "main.main" {
			return nil
		}
		return []string{f.name(false)}
	}
	named, isPointer := f.receiverType()
	if hasLocalNamesake(f.file.Package.Info, named.Obj()) {
		return nil
	}
	// The wrapper copies what the pointer points to, before the method could have it made current.
	if isPointer || somewhere(named).copyable() {
		return []string{f.name(false)}
	}
	return []string{f.name(false), f.name(true)}
}

// hasLocalNamesake reports whether a function declares a type that a running program cannot tell from t.
func hasLocalNamesake(info *types.Info, t *types.TypeName) bool {
	for _, scope := range info.Scopes {
		if _, isType := scope.Lookup(t.Name()).(*types.TypeName); isType {
			return true
		}
	}
	return false
}

// calledInPlace reports whether a literal is the function of a call, so that it never becomes a value.
func (f *function) calledInPlace() bool {
	decls := f.file.Syntax.Decls
	decl := decls[slices.IndexFunc(decls, func(d ast.Decl) bool { return f.node.Pos() < d.End() })]
	for n := range ast.Preorder(decl) {
		if call, ok := n.(*ast.CallExpr); ok && ast.Unparen(call.Fun) == f.node {
			return true
		}
	}
	return false
}

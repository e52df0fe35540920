package footprint

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/gopar/gopar/internal/nest"
	"github.com/gopar/gopar/internal/sym"
)

// Name returns how code just before the loop refers to obj, or "" if it cannot.
func (f *Footprint) Name(obj types.Object) string {
	pkg, pos := f.File.Package.Types, f.Header.Body.Lbrace
	scope := f.File.Package.Info.Scopes[f.Header.Stmt]
	resolves := func(name string, wanted types.Object) bool {
		_, found := scope.LookupParent(name, pos)
		return found == wanted
	}
	if resolves(obj.Name(), obj) {
		return obj.Name()
	}
	if obj.Pkg() == pkg || !obj.Exported() {
		return ""
	}
	for _, spec := range f.File.Syntax.Imports {
		if imported := f.File.Package.Info.PkgNameOf(spec); imported != nil && imported.Imported() == obj.Pkg() && resolves(imported.Name(), imported) {
			return imported.Name() + "." + obj.Name()
		}
	}
	return ""
}

// TypeName returns how code just before the loop spells a named type or a pointer to one, or "".
func (f *Footprint) TypeName(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		if t.TypeArgs().Len() == 0 {
			return f.Name(t.Obj())
		}
	case *types.Pointer:
		if name := f.TypeName(t.Elem()); name != "" {
			return "*" + name
		}
	}
	return ""
}

// CanName reports whether code just before the loop can reach p, given values for its subscripts.
func (f *Footprint) CanName(p Place) bool {
	if p.Root == nil || p.Root != f.Ranged && f.Name(p.Root) == "" {
		return false
	}
	for i, s := range p.Steps {
		_, intoMap := nest.Core(p.Prefix(i).Type()).(*types.Map)
		if intoMap || s.Kind == Assert && f.TypeName(s.Type) == "" || s.Kind == Field && s.Field.Name() == "_" {
			return false
		}
	}
	return true
}

// CanCompute reports whether code just before the loop can compute p, given values for the counters that given accepts.
func (f *Footprint) CanCompute(p sym.Poly, given func(counter *sym.Atom) bool) bool {
	return !p.Mentions(func(a *sym.Atom) bool {
		switch a.Kind {
		case sym.Unknown:
			return true
		case sym.Counter:
			return given == nil || !given(a)
		case sym.Load, sym.Len, sym.Cap:
			return !f.CanName(a.Ref.(Place))
		case sym.Wrap:
			return nest.Core(a.Ref.(sym.Narrowing).Type) == nil
		case sym.Source:
			return f.usesLocalName(a.Ref.(ast.Expr))
		}
		return false
	})
}

func (f *Footprint) usesLocalName(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		if name, ok := n.(*ast.Ident); ok {
			if obj := f.File.Package.Info.Uses[name]; obj != nil && nest.Within(obj.Pos(), f.Header.Body) {
				return true
			}
		}
	}
	return false
}

// Sealed reports whether p lies in a package's own table, which no other name can lead to:
// an unexported array or slice that the package only ever indexes.
func (f *Footprint) Sealed(p Place) bool {
	v := p.Root
	if v == nil || !nest.IsGlobal(v) || v.Exported() || p.Hops() > 1 || p.Hops() == 1 && p.Steps[0].Kind != Elem {
		return false
	}
	pkg := f.File.Package.Program.Packages[v.Pkg()]
	if pkg == nil || pkg.Module == "" && pkg != f.File.Package {
		return true
	}
	sealed := true
	for _, file := range pkg.Files {
		ast.PreorderStack(file.Syntax, nil, func(n ast.Node, enclosing []ast.Node) bool {
			if name, ok := n.(*ast.Ident); ok && pkg.Info.ObjectOf(name) == v {
				sealed = sealed && staysInside(pkg.Info, name, enclosing)
			}
			return sealed
		})
	}
	return sealed
}

func staysInside(info *types.Info, name *ast.Ident, enclosing []ast.Node) bool {
	var part ast.Node = name
	for _, parent := range slices.Backward(enclosing) {
		switch parent := parent.(type) {
		case *ast.IndexExpr, *ast.ParenExpr:
			part = parent
			continue
		case *ast.SelectorExpr:
			if info.Selections[parent].Kind() != types.FieldVal {
				return false
			}
			part = parent
			continue
		case *ast.UnaryExpr:
			return parent.Op != token.AND
		case *ast.SliceExpr:
			return parent.X != part
		case *ast.RangeStmt:
			return true
		case *ast.CallExpr:
			if nest.Builtin(info, parent) == "len" {
				return true
			}
		case *ast.ValueSpec:
			if at := slices.Index(parent.Names, name); at >= 0 && nest.IsSlice(info.TypeOf(name)) {
				return len(parent.Values) == 0 || isNew(info, assignedValue(parent, at))
			}
		case *ast.AssignStmt:
			if at := slices.Index(parent.Lhs, ast.Expr(name)); at >= 0 && nest.IsSlice(info.TypeOf(name)) {
				return isNew(info, assignedValue(parent, at))
			}
		}
		break
	}
	return part != name || !nest.IsSlice(info.TypeOf(name))
}

func isNew(info *types.Info, e ast.Expr) bool {
	_, isLiteral := e.(*ast.CompositeLit)
	call, isCall := e.(*ast.CallExpr)
	return isLiteral || isCall && nest.Builtin(info, call) == "make"
}

package nest

import (
	"go/ast"
	"go/constant"
	"go/format"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// Variable returns the variable that e names, qualified or not. It is nil for any other expression, and for "_".
func Variable(info *types.Info, e ast.Expr) *types.Var {
	var name *ast.Ident
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		name = e
	case *ast.SelectorExpr:
		name = e.Sel
	default:
		return nil
	}
	if v, ok := info.ObjectOf(name).(*types.Var); ok && !v.IsField() && name.Name != "_" {
		return v
	}
	return nil
}

// IsGlobal reports whether v is declared at package level.
func IsGlobal(v *types.Var) bool { return v.Pkg() != nil && v.Parent() == v.Pkg().Scope() }

// Within reports whether pos lies inside n.
func Within(pos token.Pos, n ast.Node) bool { return n.Pos() <= pos && pos < n.End() }

// Mentions reports whether v is named anywhere in n.
func Mentions(info *types.Info, n ast.Node, v *types.Var) bool {
	for node := range ast.Preorder(n) {
		if name, ok := node.(*ast.Ident); ok && info.Uses[name] == v {
			return true
		}
	}
	return false
}

// Targets lists the expressions that n itself assigns.
func Targets(n ast.Node) []ast.Expr {
	switch s := n.(type) {
	case *ast.AssignStmt:
		return s.Lhs
	case *ast.IncDecStmt:
		return []ast.Expr{s.X}
	case *ast.RangeStmt:
		return slices.DeleteFunc([]ast.Expr{s.Key, s.Value}, func(e ast.Expr) bool { return e == nil })
	}
	return nil
}

// Assigned lists the variables declared outside n that n assigns as a whole, in source order.
func Assigned(info *types.Info, n ast.Node) []*types.Var {
	var assigned []*types.Var
	for node := range ast.Preorder(n) {
		for _, target := range Targets(node) {
			if v := Variable(info, target); v != nil && !Within(v.Pos(), n) && !slices.Contains(assigned, v) {
				assigned = append(assigned, v)
			}
		}
	}
	return assigned
}

// Builtin returns the name of the built-in function that call calls, or "".
func Builtin(info *types.Info, call *ast.CallExpr) string {
	if builtin, ok := typeutil.Callee(info, call).(*types.Builtin); ok {
		return builtin.Name()
	}
	return ""
}

// Repeatable reports whether evaluating e calls no function, receives nothing and makes nothing.
func Repeatable(info *types.Info, e ast.Expr) bool {
	for node := range ast.Preorder(e) {
		switch node := node.(type) {
		case *ast.CallExpr:
			conversion := info.Types[node.Fun].IsType() && IsNumeric(info.TypeOf(node))
			if !conversion && !slices.Contains([]string{"len", "cap", "min", "max"}, Builtin(info, node)) {
				return false
			}
		case *ast.UnaryExpr:
			if node.Op == token.ARROW {
				return false
			}
		case *ast.CompositeLit, *ast.FuncLit:
			return false
		}
	}
	return true
}

// Same reports whether a and b are the same expression on the same objects.
func Same(info *types.Info, a, b ast.Expr) bool {
	a, b = ast.Unparen(a), ast.Unparen(b)
	if x, y := info.Types[a].Value, info.Types[b].Value; x != nil && y != nil {
		return x.ExactString() == y.ExactString() && x.Kind() != constant.Unknown
	}
	if v := Variable(info, a); v != nil {
		return v == Variable(info, b)
	}
	same := func(x, y ast.Expr) bool { return Same(info, x, y) }
	switch x := a.(type) {
	case *ast.Ident:
		y, ok := b.(*ast.Ident)
		return ok && info.ObjectOf(x) == info.ObjectOf(y)
	case *ast.SelectorExpr:
		y, ok := b.(*ast.SelectorExpr)
		return ok && x.Sel.Name == y.Sel.Name && same(x.X, y.X)
	case *ast.IndexExpr:
		y, ok := b.(*ast.IndexExpr)
		return ok && same(x.X, y.X) && same(x.Index, y.Index)
	case *ast.StarExpr:
		y, ok := b.(*ast.StarExpr)
		return ok && same(x.X, y.X)
	case *ast.UnaryExpr:
		y, ok := b.(*ast.UnaryExpr)
		return ok && x.Op == y.Op && x.Op != token.ARROW && same(x.X, y.X)
	case *ast.BinaryExpr:
		y, ok := b.(*ast.BinaryExpr)
		return ok && x.Op == y.Op && same(x.X, y.X) && same(x.Y, y.Y)
	case *ast.CallExpr:
		y, ok := b.(*ast.CallExpr)
		return ok && same(x.Fun, y.Fun) && slices.EqualFunc(x.Args, y.Args, same)
	}
	return false
}

// Spelling returns e as gofmt writes it, on one line, for a message. Literals are abbreviated.
func Spelling(e ast.Expr) string {
	for n := range ast.Preorder(e) {
		switch n.(type) {
		case *ast.FuncLit, *ast.CompositeLit:
			return types.ExprString(e)
		}
	}
	var text strings.Builder
	_ = format.Node(&text, token.NewFileSet(), e) // a Builder takes any text
	return strings.Join(strings.Fields(text.String()), " ")
}

package footprint

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/gopar/gopar/internal/nest"
	"github.com/gopar/gopar/internal/source"
)

// Usage records how one top-level declaration uses its variables.
type Usage struct {
	info *types.Info

	addressed     map[*types.Var]bool
	closureSet    map[*types.Var]bool // assigned by a function literal that captured it
	assignments   map[*types.Var][]ast.Expr
	mentions      map[*types.Var][]token.Pos
	declaredEmpty map[*types.Var]bool
	labeled       map[types.Object]ast.Stmt
	// reinterprets is set in a package that imports unsafe, where memory may be seen as two types.
	reinterprets bool

	lineageCache map[string][]lineage
}

// NewUsage examines decl, a declaration of file.
func NewUsage(file *source.File, decl ast.Node) *Usage {
	u := &Usage{
		info:      file.Package.Info,
		addressed: map[*types.Var]bool{}, closureSet: map[*types.Var]bool{},
		assignments: map[*types.Var][]ast.Expr{}, mentions: map[*types.Var][]token.Pos{},
		reinterprets:  slices.Contains(file.Package.Types.Imports(), types.Unsafe),
		declaredEmpty: map[*types.Var]bool{}, labeled: map[types.Object]ast.Stmt{}, lineageCache: map[string][]lineage{},
	}
	ast.PreorderStack(decl, nil, func(n ast.Node, enclosing []ast.Node) bool {
		if v := Addressed(u.info, n); v != nil {
			u.addressed[v] = true
		}
		for i, target := range nest.Targets(n) {
			u.assigned(target, assignedValue(n, i), enclosing)
		}
		switch n := n.(type) {
		case *ast.ValueSpec:
			for i, name := range n.Names {
				if len(n.Values) == 0 {
					u.declaredEmpty[nest.Variable(u.info, name)] = true
				} else {
					u.assigned(name, assignedValue(n, i), nil)
				}
			}
		case *ast.LabeledStmt:
			u.labeled[u.info.Defs[n.Label]] = n.Stmt
		case *ast.Ident:
			if v, ok := u.info.Uses[n].(*types.Var); ok {
				u.mentions[v] = append(u.mentions[v], n.Pos())
			}
		}
		return true
	})
	return u
}

// assignedValue returns the expression that n stores in its i-th target, or nil if there is no single one.
func assignedValue(n ast.Node, i int) ast.Expr {
	switch n := n.(type) {
	case *ast.AssignStmt:
		if len(n.Lhs) == len(n.Rhs) && (n.Tok == token.ASSIGN || n.Tok == token.DEFINE) {
			return n.Rhs[i]
		}
	case *ast.ValueSpec:
		if len(n.Names) == len(n.Values) {
			return n.Values[i]
		}
	}
	return nil
}

func (u *Usage) assigned(target, value ast.Expr, enclosing []ast.Node) {
	v := Holder(u.info, target)
	if v == nil {
		return
	}
	if nest.Variable(u.info, target) == nil {
		value = nil
	}
	u.assignments[v] = append(u.assignments[v], value)
	for _, n := range enclosing {
		if _, isLiteral := n.(*ast.FuncLit); isLiteral && !nest.Within(v.Pos(), n) {
			u.closureSet[v] = true
		}
	}
}

// Holder returns the variable whose own storage e is or is part of, as s for s.grid[i] with an array grid.
func Holder(info *types.Info, e ast.Expr) *types.Var {
	if v := nest.Variable(info, e); v != nil {
		return v
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		if selection := info.Selections[e]; selection != nil && !selection.Indirect() {
			return Holder(info, e.X)
		}
	case *ast.IndexExpr:
		if nest.IsArray(info.TypeOf(e.X)) {
			return Holder(info, e.X)
		}
	}
	return nil
}

// Addressed returns the variable into which n itself takes a pointer, or nil.
func Addressed(info *types.Info, n ast.Node) *types.Var {
	switch n := n.(type) {
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			return Holder(info, n.X)
		}
	case *ast.SliceExpr:
		if nest.IsArray(info.TypeOf(n.X)) {
			return Holder(info, n.X)
		}
	case *ast.SelectorExpr:
		selection := info.Selections[n]
		if selection != nil && selection.Kind() == types.MethodVal && hasPointerReceiver(selection.Obj().(*types.Func)) && !isPointer(info.TypeOf(n.X)) {
			return Holder(info, n.X)
		}
	}
	return nil
}

func hasPointerReceiver(method *types.Func) bool { return isPointer(method.Signature().Recv().Type()) }

func isPointer(t types.Type) bool {
	_, ok := nest.Core(t).(*types.Pointer)
	return ok
}

// Exposed reports whether v can change other than by an assignment in its own function.
func (u *Usage) Exposed(v *types.Var) bool { return u.addressed[v] || u.closureSet[v] }

// Reassigned reports whether v may change after its declaration.
func (u *Usage) Reassigned(v *types.Var) bool {
	return u.addressed[v] || len(u.assignments[v]) > 1 || len(u.assignments[v]) == 1 && !u.initialised(v)
}

// initialised reports whether v's first assignment is its declaration.
func (u *Usage) initialised(v *types.Var) bool {
	first := u.assignments[v][0]
	return v.Kind() == types.LocalVar && first != nil && (len(u.mentions[v]) == 0 || u.mentions[v][0] > first.Pos())
}

// Observable reports whether code outside loop can see what the loop leaves in v.
func (u *Usage) Observable(v *types.Var, loop ast.Node) bool {
	return nest.IsGlobal(v) || v.Kind() == types.ResultVar || u.addressed[v] ||
		slices.ContainsFunc(u.mentions[v], func(pos token.Pos) bool { return !nest.Within(pos, loop) })
}

// onlyValue returns the one expression that is ever stored in the local variable v, or nil.
func (u *Usage) onlyValue(v *types.Var) ast.Expr {
	if v.Kind() != types.LocalVar || u.addressed[v] || len(u.assignments[v]) != 1 || u.assignments[v][0] == nil {
		return nil
	}
	// Otherwise it may be a literal that calls itself, and so is assigned just after its variable's declaration.
	literal, isLiteral := u.assignments[v][0].(*ast.FuncLit)
	if !u.initialised(v) && (!isLiteral || !u.declaredEmpty[v] || u.info.Scopes[literal.Type].Parent() != v.Parent()) {
		return nil
	}
	return u.assignments[v][0]
}

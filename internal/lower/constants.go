package lower

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/gopar/gopar/internal/names"
	"github.com/gopar/gopar/internal/nest"
	"github.com/gopar/gopar/internal/source"
)

// Constant is a named constant whose value lowering copies into the IR.
type Constant struct {
	Spelling string // as the loop has it
	Value    constant.Value
}

// Unchanged spells the condition that c is still what a kernel has built in, or returns "" if that cannot be tested.
func (c Constant) Unchanged(scope *names.Scope) string {
	x, _ := constant.Float64Val(constant.ToFloat(c.Value))
	switch kind := c.Value.Kind(); {
	case kind == constant.Bool:
		return c.Spelling + " == " + scope.Builtin(c.Value.String())
	case kind == constant.Int && math.Abs(x) <= math.MaxInt32: // so it fits on any architecture
		return c.Spelling + " == " + c.Value.ExactString()
	case (kind == constant.Int || kind == constant.Float) && !math.IsInf(x, 0):
		return scope.Builtin("float64") + "(" + c.Spelling + ") == " + strconv.FormatFloat(x, 'g', -1, 64)
	}
	return ""
}

// ForeignConstants lists the constants that the loop's body names and that
// depend on another file, so that they may differ when the twin is built.
func ForeignConstants(request Request) []Constant {
	if len(request.Then) == 0 {
		return addForeignConstants(nil, request, request.Header.Body)
	}
	var found []Constant
	for _, loop := range append([]Request{request}, request.Then...) {
		found = addForeignConstants(found, request, loop.Header.Stmt) // the nest has parts of its header too
	}
	return found
}

func addForeignConstants(found []Constant, request Request, body ast.Node) []Constant {
	ast.Inspect(body, func(n ast.Node) bool {
		e, _ := n.(ast.Expr)
		c := namedConstant(request.File, e)
		if c == nil {
			return true
		}
		spelling := types.ExprString(e)
		if !nest.Within(c.Pos(), body) && isForeign(request.File, c, map[*types.Const]bool{}) &&
			!slices.ContainsFunc(found, func(known Constant) bool { return known.Spelling == spelling }) {
			found = append(found, Constant{spelling, c.Val()})
		}
		return false
	})
	return found
}

func namedConstant(file *source.File, e ast.Expr) *types.Const {
	if qualified, ok := e.(*ast.SelectorExpr); ok {
		e = qualified.Sel
	}
	name, _ := e.(*ast.Ident)
	c, _ := file.Package.Info.Uses[name].(*types.Const)
	return c
}

func isForeign(file *source.File, c *types.Const, seen map[*types.Const]bool) bool {
	if seen[c] || c.Pkg() == nil || c.Pkg().Path() == "math" {
		return false
	}
	seen[c] = true
	if !nest.Within(c.Pos(), file.Syntax) {
		return true
	}
	decl, ok := enclosing[*ast.GenDecl](file.Syntax, c.Pos())
	if !ok {
		return true
	}
	for n := range ast.Preorder(decl) {
		if name, ok := n.(*ast.Ident); ok {
			if used := namedConstant(file, name); used != nil && isForeign(file, used, seen) {
				return true
			}
		}
	}
	return false
}

// enclosing returns the innermost node of type T around the name at pos.
func enclosing[T ast.Node](file *ast.File, pos token.Pos) (node T, ok bool) {
	path, _ := astutil.PathEnclosingInterval(file, pos, pos+1)
	for _, n := range path {
		if node, ok = n.(T); ok {
			break
		}
	}
	return node, ok
}

package annotate

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"slices"
)

// resolve parses and type-checks an argument of the named clause. It tries the
// scopes at the given positions in turn, and reports the first one's error.
func (p *fileParser) resolve(clause string, arg phrase, scopes ...token.Pos) (Operand, bool) {
	expr, err := parseExprAt(arg)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		p.diags.Errorf(arg.pos+token.Pos(list[0].Pos.Offset), "%s: %q is not a Go expression (%s); separate arguments with commas", clause, arg.text, list[0].Msg)
		return Operand{}, false
	}
	var first error
	for _, scope := range scopes {
		err := p.check(expr, scope)
		if err == nil || p.checkMethodName(expr, scope) {
			return Operand{Text: arg.text, Expr: expr, Pos: arg.pos, Object: p.objectOf(expr)}, true
		}
		if first == nil {
			first = err
		}
	}
	e, _ := errors.AsType[types.Error](first)
	p.diags.Errorf(max(e.Pos, arg.pos), "%s: %s", clause, p.explain(e, expr, scopes[0]))
	return Operand{}, false
}

// parseExprAt parses an argument so that its nodes have their positions in the comment.
func parseExprAt(arg phrase) (ast.Expr, error) {
	fset := token.NewFileSet()
	fset.AddFile("", 1, int(arg.pos)-2) // padding: the next file starts at arg.pos
	return parser.ParseExprFrom(fset, "", arg.text, parser.SkipObjectResolution)
}

func (p *fileParser) check(expr ast.Expr, scope token.Pos) error {
	pkg := p.source.Package
	return types.CheckExpr(pkg.Program.Fset, pkg.Types, scope, expr, pkg.Info)
}

// checkMethodName accepts T.M where Go demands (*T).M or type arguments: it only has to name the method.
func (p *fileParser) checkMethodName(expr ast.Expr, scope token.Pos) bool {
	pkg := p.source.Package
	selector, ok := expr.(*ast.SelectorExpr)
	if !ok || p.check(selector.X, scope) != nil || !pkg.Info.Types[selector.X].IsType() {
		return false
	}
	found, _, _ := types.LookupFieldOrMethod(pkg.Info.TypeOf(selector.X), true, pkg.Types, selector.Sel.Name)
	method, ok := found.(*types.Func)
	if ok {
		pkg.Info.Uses[selector.Sel] = method
		pkg.Info.Types[selector] = types.TypeAndValue{Type: method.Type()}
	}
	return ok
}

func (p *fileParser) objectOf(expr ast.Expr) types.Object {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident:
		return p.source.Package.Info.Uses[expr]
	case *ast.SelectorExpr:
		return p.objectOf(expr.Sel)
	}
	return nil
}

// explain adds to the type checker's message how to mend an unknown name.
func (p *fileParser) explain(err types.Error, expr ast.Expr, scope token.Pos) string {
	for node := range ast.Preorder(expr) {
		id, ok := node.(*ast.Ident)
		if !ok || err.Msg != "undefined: "+id.Name {
			continue
		}
		if p.declaresInside(p.starts[scope], id.Name) {
			return fmt.Sprintf("%s is declared inside the loop, so each iteration has its own; declare it before the loop, or remove it here", id.Name)
		}
		if match := closest(id.Name, p.visibleNames(scope)); match != "" {
			return fmt.Sprintf("unknown variable %s; did you mean %s?", id.Name, match)
		}
		return fmt.Sprintf("unknown variable %s; name one that is declared before this statement", id.Name)
	}
	return err.Msg
}

func (p *fileParser) declaresInside(loop ast.Node, name string) bool {
	if loopBody(loop) == nil {
		return false
	}
	for node := range ast.Preorder(loop) {
		if id, ok := node.(*ast.Ident); ok && id.Name == name && p.source.Package.Info.Defs[id] != nil {
			return true
		}
	}
	return false
}

func (p *fileParser) visibleNames(pos token.Pos) []string {
	var names []string
	innermost := p.source.Package.Types.Scope().Innermost(pos)
	for scope := innermost; scope != nil && scope != types.Universe; scope = scope.Parent() {
		names = append(names, scope.Names()...)
	}
	return slices.DeleteFunc(names, func(name string) bool {
		_, object := innermost.LookupParent(name, pos)
		return object == nil
	})
}

// variable resolves an argument that must denote storage: a variable, a field or an element.
func (p *fileParser) variable(clause string, arg phrase, scopes ...token.Pos) (Operand, bool) {
	operand, ok := p.resolve(clause, arg, scopes...)
	if ok && !p.typeAndValue(operand).Addressable() {
		p.diags.Errorf(arg.pos, "%s: %s is not a variable; name a variable or a field", clause, arg.text)
		return Operand{}, false
	}
	return operand, ok
}

// data resolves the arguments of a clause that names memory, for which a slice expression will do.
func (p *fileParser) data(c clause, scopes ...token.Pos) []Operand {
	var operands []Operand
	for _, arg := range c.args {
		operand, ok := p.resolve(c.name.text, arg, scopes...)
		if !ok {
			continue
		}
		if _, sliced := operand.Expr.(*ast.SliceExpr); !sliced && !p.typeAndValue(operand).Addressable() {
			p.diags.Errorf(arg.pos, "%s: %s is not a variable; name a variable, a field or a part of a slice", c.name.text, arg.text)
			continue
		}
		operands = append(operands, operand)
	}
	return operands
}

// value resolves an argument whose type must be of a basic kind, which the message calls wanted.
func (p *fileParser) value(clause string, arg phrase, scope token.Pos, kind types.BasicInfo, wanted string) *Operand {
	operand, ok := p.resolve(clause, arg, scope)
	if !ok {
		return nil
	}
	if tv := p.typeAndValue(operand); !tv.IsValue() || !isBasic(tv.Type, kind) {
		p.diags.Errorf(arg.pos, "%s: %s is not %s; write one that is", clause, arg.text, wanted)
		return nil
	}
	return &operand
}

func (p *fileParser) typeAndValue(operand Operand) types.TypeAndValue {
	return p.source.Package.Info.Types[operand.Expr]
}

func (p *fileParser) typeString(t types.Type) string {
	return types.TypeString(t, types.RelativeTo(p.source.Package.Types))
}

// isBasic reports whether t is of a basic kind. A type parameter gets the benefit of the doubt.
func isBasic(t types.Type, kind types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&kind != 0 || isTypeParam(t)
}

func isTypeParam(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.TypeParam)
	return ok
}

// claims records the clause that first named each operand, since none may be named twice.
type claims map[string]string

func (p *fileParser) claim(seen claims, clause string, operand Operand) {
	key := types.ExprString(ast.Unparen(operand.Expr))
	switch earlier := seen[key]; earlier {
	case "":
		seen[key] = clause
	case clause:
		p.diags.Errorf(operand.Pos, "%s names %s twice; remove one", clause, operand.Text)
	default:
		p.diags.Errorf(operand.Pos, "%s is named by both %s and %s; keep one", operand.Text, earlier, clause)
	}
}

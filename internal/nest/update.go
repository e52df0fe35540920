package nest

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// matcher recognises the statements that update one reduction.
type matcher struct {
	info      *types.Info
	reduction *Reduction
	rank      int // subscripts between the target and a scalar
	// inParts lets an update be a part of a larger statement.
	inParts bool
}

// update returns nil if stmt is not an update.
func (m *matcher) update(stmt ast.Stmt) (*Update, Form) {
	u := &Update{Stmt: stmt}
	var form Form
	var ok bool
	switch s := stmt.(type) {
	case *ast.IncDecStmt:
		u.Terms = []Term{{Inverse: s.Tok == token.DEC}}
		ok = m.use(u, s.X)
	case *ast.AssignStmt:
		if len(s.Lhs) == 1 && s.Tok != token.DEFINE && m.use(u, s.Lhs[0]) {
			form, ok = m.assignment(u, s.Tok, s.Rhs[0])
		}
	case *ast.IfStmt:
		form, ok = m.comparison(u, s)
	}
	if !ok || m.reduction.Index != nil && !form.Compares() {
		return nil, 0
	}
	return u, form
}

// use records e in u if it is the variable, or the one element of it that u updates.
func (m *matcher) use(u *Update, e ast.Expr) bool {
	var subscripts []ast.Expr
	for range m.rank {
		element, ok := ast.Unparen(e).(*ast.IndexExpr)
		if !ok {
			return false
		}
		e, subscripts = element.X, slices.Insert(subscripts, 0, element.Index)
	}
	same := func(a, b ast.Expr) bool { return Same(m.info, a, b) }
	if !same(e, m.reduction.Target.Expr) || len(u.Uses) > 0 && !slices.EqualFunc(subscripts, u.Subscripts, same) {
		return false
	}
	u.Uses, u.Subscripts = append(u.Uses, ast.Unparen(e)), subscripts
	return true
}

var operatorForms = map[token.Token]Form{
	token.ADD: Add, token.SUB: Add, token.MUL: Multiply, token.AND: And, token.AND_NOT: And, token.LAND: And,
	token.OR: Or, token.LOR: Or, token.XOR: Xor, token.NEQ: Xor,
}

func isInverse(op token.Token) bool { return op == token.SUB || op == token.AND_NOT }

// Operator returns the binary operator of an assignment such as +=.
func Operator(assign token.Token) token.Token { return assign - token.ADD_ASSIGN + token.ADD }

func (m *matcher) assignment(u *Update, tok token.Token, value ast.Expr) (Form, bool) {
	if tok != token.ASSIGN {
		form, ok := operatorForms[Operator(tok)]
		u.Terms = []Term{{Value: value, Inverse: isInverse(Operator(tok))}}
		return form, ok
	}
	if c := m.info.Types[value].Value; c != nil && c.Kind() == constant.Bool {
		u.Terms = []Term{{Value: value}}
		if constant.BoolVal(c) {
			return Or, true
		}
		return And, true
	}
	form, ok := m.formOf(value)
	if !ok {
		return 0, false
	}
	m.flatten(u, value, form, false)
	// Joining strings is associative, but its operands cannot change places.
	if Always(m.reduction.Elem, types.IsString) && form == Add && len(u.Uses) == 2 && u.Uses[1].Pos() > u.Terms[0].Value.Pos() {
		return 0, false
	}
	return form, len(u.Uses) == 2
}

func (m *matcher) formOf(e ast.Expr) (Form, bool) {
	switch e := ast.Unparen(e).(type) {
	case *ast.BinaryExpr:
		form, ok := operatorForms[e.Op]
		return form, ok && (e.Op != token.NEQ || Always(m.info.TypeOf(e.X), types.IsBoolean))
	case *ast.CallExpr:
		name := Builtin(m.info, e)
		if fn := typeutil.StaticCallee(m.info, e); fn != nil {
			name = fn.FullName()
		}
		form, ok := map[string]Form{"min": Min, "max": Max, "math.Min": MathMin, "math.Max": MathMax}[name]
		return form, ok
	}
	return 0, false
}

// flatten takes apart a chain of one operator, such as a + s - b, down to the variable.
func (m *matcher) flatten(u *Update, e ast.Expr, form Form, inverse bool) {
	if !inverse && m.use(u, e) {
		return
	}
	if own, ok := m.formOf(e); !ok || own != form || inverse || !m.contains(e) {
		u.Terms = append(u.Terms, Term{Value: e, Inverse: inverse})
		return
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.BinaryExpr:
		m.flatten(u, e.X, form, false)
		m.flatten(u, e.Y, form, isInverse(e.Op))
	case *ast.CallExpr:
		for _, arg := range e.Args {
			m.flatten(u, arg, form, false)
		}
	}
}

func (m *matcher) contains(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		if part, ok := n.(ast.Expr); ok && Same(m.info, part, m.reduction.Target.Expr) {
			return true
		}
	}
	return false
}

// comparison matches "if x < m { m = x }", with further conditions and an index.
func (m *matcher) comparison(u *Update, s *ast.IfStmt) (Form, bool) {
	targets, values := assignments(s.Body)
	wanted := 1
	if m.reduction.Index != nil {
		wanted = 2
	}
	if s.Else != nil || len(targets) != wanted {
		return 0, false
	}
	for i, target := range targets {
		switch {
		case m.use(u, target):
			u.Terms = append(u.Terms, Term{Value: values[i]})
		case wanted == 2 && Same(m.info, target, m.reduction.Index.Expr):
			u.IndexUses, u.Position = append(u.IndexUses, ast.Unparen(target)), values[i]
		}
	}
	if len(u.Terms) != 1 || len(u.IndexUses) != wanted-1 {
		return 0, false
	}
	var form Form
	for _, conjunct := range Conjuncts(s.Cond) {
		if found, ok := m.compares(u, conjunct); ok && !form.Compares() {
			form = found
		} else {
			u.Conditions = append(u.Conditions, conjunct)
		}
	}
	return form, form.Compares() && len(u.Uses) == 2
}

func (m *matcher) compares(u *Update, e ast.Expr) (Form, bool) {
	forms := map[token.Token]Form{token.LSS: Less, token.LEQ: LessEq, token.GTR: Greater, token.GEQ: GreaterEq}
	test, ok := e.(*ast.BinaryExpr)
	if !ok || !forms[test.Op].Compares() {
		return 0, false
	}
	value := u.Terms[0].Value
	if Same(m.info, test.X, value) && m.use(u, test.Y) {
		return forms[test.Op], true
	}
	return forms[Mirror(test.Op)], Same(m.info, test.Y, value) && m.use(u, test.X)
}

// Conjuncts lists the operands of a chain of &&.
func Conjuncts(e ast.Expr) []ast.Expr {
	e = ast.Unparen(e)
	if and, ok := e.(*ast.BinaryExpr); ok && and.Op == token.LAND {
		return append(Conjuncts(and.X), Conjuncts(and.Y)...)
	}
	return []ast.Expr{e}
}

// assignments returns nothing unless block consists of plain assignments.
func assignments(block *ast.BlockStmt) (targets, values []ast.Expr) {
	for _, stmt := range block.List {
		s, ok := stmt.(*ast.AssignStmt)
		if !ok || s.Tok != token.ASSIGN || len(s.Lhs) != len(s.Rhs) {
			return nil, nil
		}
		targets, values = append(targets, s.Lhs...), append(values, s.Rhs...)
	}
	return targets, values
}

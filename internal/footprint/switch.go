package footprint

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/gopar/gopar/internal/nest"
	"github.com/gopar/gopar/internal/sym"
)

func (in *interpreter) switchStmt(s *ast.SwitchStmt, label types.Object) {
	in.stmt(s.Init, nil)
	var tag *sym.Poly
	if s.Tag != nil && nest.IsInteger(in.typeOf(s.Tag)) {
		tag = new(in.exactly(s.Tag))
	} else if s.Tag != nil {
		in.expr(s.Tag)
	}
	matches := func(e ast.Expr) truth {
		switch {
		case s.Tag == nil:
			return in.condition(e)
		case tag != nil && nest.IsInteger(in.typeOf(e)):
			return compare(token.EQL, *tag, in.exactly(e))
		}
		in.expr(e)
		return truth{opaque(), opaque()}
	}
	entries := make([]*state, len(s.Body.List))
	fallback := -1
	for i, clause := range s.Body.List {
		cases := clause.(*ast.CaseClause).List
		if cases == nil {
			fallback = i
		}
		for _, e := range cases {
			cond := matches(e)
			missed := in.state.clone()
			in.assume(cond.yes)
			entries[i] = in.meet(entries[i], in.state)
			in.state = missed
			in.assume(cond.no)
		}
		if len(cases) > 1 {
			entries[i].facts = append(entries[i].facts, opaque()...)
		}
	}
	if fallback >= 0 {
		entries[fallback] = in.leave()
	}
	in.clauses(s.Body.List, entries, label, func(clause ast.Stmt) []ast.Stmt { return clause.(*ast.CaseClause).Body })
}

// clauses runs each clause from its entry state. The current state is that of the path that enters none.
func (in *interpreter) clauses(list []ast.Stmt, entries []*state, label types.Object, enter func(ast.Stmt) []ast.Stmt) {
	jumps, after := in.jumps, in.leave()
	target := in.withTarget(label, false, func() {
		for i, clause := range list {
			in.state = in.meet(entries[i], in.state)
			body := enter(clause)
			in.statements(body)
			if !fallsThrough(body) {
				after = in.meet(after, in.leave())
			}
		}
	})
	in.state = in.meet(target.broke, after)
	if in.jumps != jumps {
		in.assume(opaque())
	}
}

func fallsThrough(body []ast.Stmt) bool {
	if len(body) == 0 {
		return false
	}
	last := body[len(body)-1]
	for labeled, ok := last.(*ast.LabeledStmt); ok; labeled, ok = last.(*ast.LabeledStmt) {
		last = labeled.Stmt
	}
	jump, ok := last.(*ast.BranchStmt)
	return ok && jump.Tok == token.FALLTHROUGH
}

// anyOf returns entry states for clauses of which any may run.
func (in *interpreter) anyOf(list []ast.Stmt) []*state {
	entries := make([]*state, len(list))
	for i := range entries {
		entries[i] = in.state.clone()
		entries[i].facts = append(entries[i].facts, opaque()...)
	}
	return entries
}

func (in *interpreter) typeSwitch(s *ast.TypeSwitchStmt, label types.Object) {
	in.stmt(s.Init, nil)
	var guard ast.Expr
	switch assign := s.Assign.(type) {
	case *ast.ExprStmt:
		guard = assign.X
	case *ast.AssignStmt:
		guard = assign.Rhs[0]
	}
	subject := in.expr(ast.Unparen(guard).(*ast.TypeAssertExpr).X)
	in.clauses(s.Body.List, in.anyOf(s.Body.List), label, func(clause ast.Stmt) []ast.Stmt {
		if v, ok := in.frame.info.Implicits[clause].(*types.Var); ok {
			in.declare(v, in.assertion(subject, in.resolve(v.Type())))
		}
		return clause.(*ast.CaseClause).Body
	})
}

func (in *interpreter) selectStmt(s *ast.SelectStmt, label types.Object) {
	polls := isContextPoll(in.frame.info, s)
	if !polls {
		in.synchronise(s, "a select statement")
	}
	entries := in.anyOf(s.Body.List)
	in.leave()
	in.clauses(s.Body.List, entries, label, func(clause ast.Stmt) []ast.Stmt {
		if !polls {
			in.stmt(clause.(*ast.CommClause).Comm, nil)
		}
		return clause.(*ast.CommClause).Body
	})
}

// isContextPoll recognises "select { case <-ctx.Done(): ..; default: }", which is another spelling of ctx.Err.
func isContextPoll(info *types.Info, s *ast.SelectStmt) bool {
	polled := 0
	for _, clause := range s.Body.List {
		receive, ok := clause.(*ast.CommClause).Comm.(*ast.ExprStmt)
		if !ok {
			if clause.(*ast.CommClause).Comm != nil {
				return false
			}
			continue
		}
		call, ok := ast.Unparen(ast.Unparen(receive.X).(*ast.UnaryExpr).X).(*ast.CallExpr)
		if !ok || calleeName(info, call) != "(context.Context).Done" {
			return false
		}
		polled++
	}
	return polled == len(s.Body.List)-1
}

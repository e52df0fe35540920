package nest

import (
	"go/ast"
	"go/token"
	"slices"
)

// stmt returns what the terms need of a statement: all of it, a copy with less inside, or nil.
func (s *slicer) stmt(stmt ast.Stmt) ast.Stmt {
	if stmt == nil {
		return nil
	}
	if updates := s.updates[stmt]; updates != nil && updates[0].Whole == nil {
		return s.keep(stmt, stmt, stmt)
	}
	switch n := stmt.(type) {
	case *ast.AssignStmt:
		return s.assignment(n)
	case *ast.IncDecStmt:
		return s.keepIf(n, s.matters(n.Pos(), Targets(n), nil))
	case *ast.ExprStmt:
		return s.keepIf(n, s.matters(n.Pos(), nil, []ast.Expr{n.X}))
	case *ast.DeclStmt:
		return s.declaration(n)
	case *ast.BranchStmt:
		return s.keepIf(n, s.skipsTerms(n))
	case *ast.BlockStmt:
		if block := s.block(n); len(block.List) > 0 {
			return s.keep(n, block)
		}
	case *ast.LabeledStmt:
		return s.labeled(n)
	case *ast.IfStmt:
		return s.ifStmt(n)
	case *ast.ForStmt:
		return s.forStmt(n)
	case *ast.RangeStmt:
		return s.rangeStmt(n)
	case *ast.SwitchStmt:
		return s.switchStmt(n)
	case *ast.TypeSwitchStmt:
		s.unsliceable(n, n.Body)
	case *ast.SelectStmt:
		s.unsliceable(n, n.Body)
	}
	return nil
}

func (s *slicer) keepIf(stmt ast.Stmt, needed bool) ast.Stmt {
	if !needed {
		return nil
	}
	return s.keep(stmt, stmt, stmt)
}

func (s *slicer) list(stmts []ast.Stmt) (kept []ast.Stmt) {
	for _, stmt := range stmts {
		if part := s.stmt(stmt); part != nil {
			kept = append(kept, part)
		}
	}
	return kept
}

func (s *slicer) block(b *ast.BlockStmt) *ast.BlockStmt {
	if kept := s.list(b.List); !slices.Equal(kept, b.List) {
		return &ast.BlockStmt{Lbrace: b.Lbrace, List: kept, Rbrace: b.Rbrace}
	}
	return b
}

// assignment keeps the pairs of a tuple assignment that matter. The updates among them come first, as statements of their own.
func (s *slicer) assignment(n *ast.AssignStmt) ast.Stmt {
	if len(n.Lhs) == 1 || len(n.Lhs) != len(n.Rhs) {
		return s.keepIf(n, s.matters(n.Pos(), n.Lhs, n.Rhs))
	}
	rest := &ast.AssignStmt{TokPos: n.TokPos, Tok: token.ASSIGN}
	for i, target := range n.Lhs {
		if s.matters(n.Pos(), n.Lhs[i:i+1], n.Rhs[i:i+1]) {
			rest.Lhs, rest.Rhs = append(rest.Lhs, target), append(rest.Rhs, n.Rhs[i])
			if name, ok := target.(*ast.Ident); ok && s.info.Defs[name] != nil {
				rest.Tok = token.DEFINE
			}
		}
	}
	var parts []ast.Stmt
	for _, u := range s.updates[n] {
		parts = append(parts, u.Stmt)
	}
	switch len(rest.Lhs) {
	case 0:
	case len(n.Lhs):
		parts = append(parts, n)
	default:
		parts = append(parts, rest)
	}
	switch len(parts) {
	case 0:
		return nil
	case 1:
		return s.keep(n, parts[0], parts[0])
	}
	block := &ast.BlockStmt{Lbrace: n.TokPos, List: parts, Rbrace: n.End() - 1}
	return s.keep(n, block, block)
}

// declaration keeps all constants and types, which cost nothing.
func (s *slicer) declaration(n *ast.DeclStmt) ast.Stmt {
	decl := n.Decl.(*ast.GenDecl)
	if decl.Tok != token.VAR {
		return n
	}
	return s.keepIf(n, slices.ContainsFunc(decl.Specs, func(spec ast.Spec) bool {
		return s.matters(n.Pos(), namesOf(spec.(*ast.ValueSpec)), spec.(*ast.ValueSpec).Values)
	}))
}

// skipsTerms reports whether a jump decides if something that is kept runs. One that leaves the loop does not:
// no term after it counts.
func (s *slicer) skipsTerms(jump *ast.BranchStmt) bool {
	var target ast.Stmt
	if jump.Label != nil {
		target = s.labels[s.info.Uses[jump.Label]]
	} else {
		for _, enclosing := range s.around {
			if jump.Tok != token.CONTINUE || Body(enclosing) != nil {
				target = enclosing
			}
		}
	}
	if target != nil {
		return s.live[target]
	}
	return jump.Tok == token.CONTINUE && s.continuesLoop(jump) && jump.Pos() < s.reach()
}

// continuesLoop tells a continue of the loop itself from one of a loop around it.
func (s *slicer) continuesLoop(jump *ast.BranchStmt) bool {
	return jump.Label == nil || s.label != nil && s.info.Uses[jump.Label] == s.info.Defs[s.label.Label]
}

// reach returns the position up to which the current statement may be followed by one that is kept.
func (s *slicer) reach() token.Pos {
	if at := slices.IndexFunc(s.around, func(loop ast.Stmt) bool { return Body(loop) != nil && s.live[loop] }); at >= 0 {
		return max(s.last, s.around[at].End())
	}
	return s.last
}

func (s *slicer) inside(enclosing ast.Stmt) (leave func()) {
	s.around = append(s.around, enclosing)
	return func() { s.around = s.around[:len(s.around)-1] }
}

// labeled drops a label to which nothing jumps any longer.
func (s *slicer) labeled(n *ast.LabeledStmt) ast.Stmt {
	inner := s.stmt(n.Stmt)
	switch inner {
	case nil:
		return nil
	case n.Stmt:
		return s.keep(n, n)
	}
	for node := range ast.Preorder(inner) {
		if jump, ok := node.(*ast.BranchStmt); ok && jump.Label != nil && s.info.Uses[jump.Label] == s.info.Defs[n.Label] {
			return s.keep(n, &ast.LabeledStmt{Label: n.Label, Colon: n.Colon, Stmt: inner})
		}
	}
	return s.keep(n, inner)
}

// changesOwned reports whether merely evaluating e matters.
func (s *slicer) changesOwned(e ast.Expr) bool {
	return e != nil && s.matters(e.Pos(), nil, []ast.Expr{e})
}

func (s *slicer) ifStmt(n *ast.IfStmt) ast.Stmt {
	part := ast.IfStmt{If: n.If, Init: s.stmt(n.Init), Cond: n.Cond, Body: s.block(n.Body), Else: s.stmt(n.Else)}
	isEmpty := len(part.Body.List) == 0 && part.Else == nil
	switch updates := s.updates[n]; {
	case len(updates) == 1 && isEmpty:
		return s.keep(n, updates[0].Stmt, updates[0].Stmt)
	case updates != nil:
		// The test reads the running value, and more than the update depends on it.
		s.result.ranked = append(s.result.ranked, updates[0])
	case isEmpty && !s.changesOwned(n.Cond):
		return s.only(n, part.Init)
	}
	if part == *n {
		return s.keep(n, n, n.Cond)
	}
	return s.keep(n, &part, n.Cond)
}

// only stands for a statement of which at most the initialiser is needed.
func (s *slicer) only(n, init ast.Stmt) ast.Stmt {
	if init == nil {
		return nil
	}
	return s.keep(n, &ast.BlockStmt{Lbrace: n.Pos(), List: []ast.Stmt{init}, Rbrace: n.End() - 1})
}

func (s *slicer) forStmt(n *ast.ForStmt) ast.Stmt {
	part := ast.ForStmt{For: n.For, Init: s.stmt(n.Init), Cond: n.Cond}
	defer s.inside(n)()
	part.Post, part.Body = s.stmt(n.Post), s.block(n.Body)
	if len(part.Body.List) == 0 && part.Post == nil && !s.changesOwned(n.Cond) {
		return s.only(n, part.Init)
	}
	for _, clause := range []ast.Stmt{part.Init, part.Post} {
		if _, isBlock := clause.(*ast.BlockStmt); isBlock {
			s.obstruct(clause.Pos(), "the header of an inner loop updates a scan along with another variable")
		}
	}
	if part == *n {
		return s.keep(n, n, n.Cond)
	}
	return s.keep(n, &part, n.Cond)
}

func (s *slicer) rangeStmt(n *ast.RangeStmt) ast.Stmt {
	defer s.inside(n)()
	part := *n
	part.Body = s.block(n.Body)
	if len(part.Body.List) == 0 && !s.matters(n.Pos(), Targets(n), []ast.Expr{n.X}) {
		return nil
	}
	if part == *n {
		return s.keep(n, n, n.X, n.Key, n.Value)
	}
	return s.keep(n, &part, n.X, n.Key, n.Value)
}

func (s *slicer) switchStmt(n *ast.SwitchStmt) ast.Stmt {
	part := &ast.SwitchStmt{Switch: n.Switch, Init: s.stmt(n.Init), Tag: n.Tag, Body: &ast.BlockStmt{Lbrace: n.Body.Lbrace, Rbrace: n.Body.Rbrace}}
	defer s.inside(n)()
	needed, whole, tests := s.changesOwned(n.Tag), part.Init == n.Init, []ast.Node{n.Tag}
	for _, stmt := range n.Body.List {
		clause := *stmt.(*ast.CaseClause)
		kept := s.list(clause.Body)
		needed, whole = needed || len(kept) > 0 || slices.ContainsFunc(clause.List, s.changesOwned), whole && slices.Equal(kept, clause.Body)
		for _, e := range clause.List {
			tests = append(tests, e)
		}
		clause.Body = kept
		part.Body.List = append(part.Body.List, &clause)
	}
	switch {
	case !needed:
		return s.only(n, part.Init)
	case whole:
		return s.keep(n, n, tests...)
	}
	return s.keep(n, part, tests...)
}

func (s *slicer) unsliceable(n ast.Stmt, clauses *ast.BlockStmt) {
	defer s.inside(n)()
	for _, clause := range clauses.List {
		var body []ast.Stmt
		switch clause := clause.(type) {
		case *ast.CaseClause:
			body = clause.Body
		case *ast.CommClause:
			body = append([]ast.Stmt{clause.Comm}, clause.Body...)
		}
		if len(s.list(body)) > 0 {
			s.obstruct(n.Pos(), "a term of the scan depends on a type switch or a select")
		}
	}
}

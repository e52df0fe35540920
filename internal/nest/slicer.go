package nest

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A slicer cuts a loop's body down to the updates of its scans and what they depend on.
// It follows variables only. Package depend sees to the shared memory that the terms read.
type slicer struct {
	info    *types.Info
	header  *Header
	label   *ast.LabeledStmt
	private []*types.Var
	result  *Scans
	updates map[ast.Stmt][]*Update

	// values says up to where assignments to each variable matter, and contents the same for the memory that it owns.
	values, contents map[*types.Var]token.Pos
	owners           map[*types.Var]bool
	// doubts is set once the statements that only may change such memory count too.
	doubts bool
	// last is the position of the last statement that is kept, and live holds the compound ones that are.
	last    token.Pos
	live    map[ast.Stmt]bool
	changed bool

	// around lists the loops and switches around the current statement, and labels has theirs.
	around []ast.Stmt
	labels map[types.Object]ast.Stmt
}

func newSlicer(info *types.Info, h *Header, scans []*Scan, private []*types.Var) *slicer {
	s := &slicer{
		info: info, header: h, private: private, result: &Scans{All: scans}, updates: map[ast.Stmt][]*Update{},
		values: map[*types.Var]token.Pos{}, contents: map[*types.Var]token.Pos{}, owners: map[*types.Var]bool{},
		live: map[ast.Stmt]bool{}, labels: map[types.Object]ast.Stmt{},
	}
	for _, scan := range scans {
		for _, u := range scan.Updates {
			s.updates[u.Statement()] = append(s.updates[u.Statement()], u)
		}
	}
	for n := range ast.Preorder(h.Body) {
		s.survey(n)
	}
	return s
}

func (s *slicer) obstruct(pos token.Pos, reason string) {
	if s.result.Obstacle == nil {
		s.result.Obstacle = &Problem{pos, reason}
	}
}

// survey notes the variables that may own memory, or change other than by an assignment that names them.
func (s *slicer) survey(n ast.Node) {
	own := func(e ast.Expr) {
		if v := rootOf(s.info, e); v != nil && !IsSlice(v.Type()) && !isPointer(v.Type()) {
			s.owners[v] = true
		}
	}
	switch n := n.(type) {
	case *ast.LabeledStmt:
		s.labels[s.info.Defs[n.Label]] = n.Stmt
	case *ast.BranchStmt:
		if n.Tok == token.GOTO && Within(s.info.Uses[n.Label].Pos(), s.header.Body) {
			s.obstruct(n.Pos(), "the body of a scan has a goto")
		}
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			own(n.X)
		}
	case *ast.SliceExpr:
		own(n.X)
	case *ast.SelectorExpr:
		if takesAddress(s.info, n) {
			own(n.X)
		}
	case *ast.FuncLit:
		for inner := range ast.Preorder(n) {
			if name, ok := inner.(*ast.Ident); ok && Variable(s.info, name) != nil {
				s.owners[Variable(s.info, name)] = true
			}
			if stmt, _ := inner.(ast.Stmt); s.updates[stmt] != nil {
				s.obstruct(stmt.Pos(), "a function literal updates the scan")
			}
		}
	}
}

func isPointer(t types.Type) bool {
	_, ok := Core(t).(*types.Pointer)
	return ok
}

// owns reports whether v belongs to the iteration, and may lead to memory that does too.
// A variable that is only ever a view of shared memory, such as a row, does not.
func (s *slicer) owns(v *types.Var) bool {
	if !Within(v.Pos(), s.header.Stmt) && !slices.Contains(s.private, v) && !slices.Contains(Assigned(s.info, s.header.Body), v) {
		return false
	}
	if owns, known := s.owners[v]; known || !HasPointers(v.Type()) {
		return owns
	}
	s.owners[v] = slices.Contains(s.private, v)
	for n := range ast.Preorder(s.header.Body) {
		var sources []ast.Expr
		targets := Targets(n)
		switch n := n.(type) {
		case *ast.AssignStmt:
			sources = n.Rhs
		case *ast.RangeStmt:
			sources = []ast.Expr{n.X}
		case *ast.ValueSpec:
			targets, sources = namesOf(n), n.Values
		}
		if slices.ContainsFunc(targets, func(e ast.Expr) bool { return rootOf(s.info, e) == v && HasPointers(s.typeOf(e)) }) &&
			slices.ContainsFunc(sources, func(e ast.Expr) bool {
				return HasPointers(s.typeOf(e)) && (!Repeatable(s.info, e) || slices.ContainsFunc(s.variablesIn(e), s.owns))
			}) {
			s.owners[v] = true
		}
	}
	return s.owners[v]
}

func (s *slicer) typeOf(e ast.Expr) types.Type {
	if t := s.info.TypeOf(e); t != nil {
		return t
	}
	return types.Typ[types.Invalid]
}

func namesOf(spec *ast.ValueSpec) (names []ast.Expr) {
	for _, name := range spec.Names {
		names = append(names, name)
	}
	return names
}

func (s *slicer) variablesIn(n ast.Node) (variables []*types.Var) {
	for node := range ast.Preorder(n) {
		if name, ok := node.(*ast.Ident); ok && Variable(s.info, name) != nil {
			variables = append(variables, Variable(s.info, name))
		}
	}
	return variables
}

func (s *slicer) settle() {
	for s.changed = true; s.changed; {
		s.changed, s.result.Sliced = false, map[ast.Stmt]ast.Stmt{}
		s.result.Terms = s.block(s.header.Body)
	}
}

func (s *slicer) extend(needs map[*types.Var]token.Pos, v *types.Var, until token.Pos) {
	if until > needs[v] {
		needs[v], s.changed = until, true
	}
}

// need makes the variables of n matter up to n, and throughout the loops around it that they outlive.
func (s *slicer) need(n ast.Node) {
	measured := map[ast.Node]bool{}
	for node := range ast.Preorder(n) {
		if call, ok := node.(*ast.CallExpr); ok && Builtin(s.info, call) == "len" && IsSlice(s.typeOf(call.Args[0])) {
			measured[call.Args[0]] = true
		}
		name, ok := node.(*ast.Ident)
		if !ok || Variable(s.info, name) == nil {
			continue
		}
		v, until := Variable(s.info, name), name.End()
		if at := slices.IndexFunc(s.around, func(loop ast.Stmt) bool { return Body(loop) != nil && !Within(v.Pos(), Body(loop)) }); at >= 0 {
			until = s.around[at].End()
		}
		s.extend(s.values, v, until)
		if s.owns(v) && (!measured[name] || s.isAddressed(v)) {
			s.extend(s.contents, v, until)
		}
	}
}

// isAddressed reports whether a pointer or a function literal may change the slice variable v itself.
func (s *slicer) isAddressed(v *types.Var) bool {
	for n := range ast.Preorder(s.header.Body) {
		switch n := n.(type) {
		case *ast.UnaryExpr:
			if n.Op == token.AND && Variable(s.info, n.X) == v {
				return true
			}
		case *ast.SelectorExpr:
			if takesAddress(s.info, n) && Variable(s.info, n.X) == v {
				return true
			}
		case *ast.FuncLit:
			if slices.Contains(Assigned(s.info, n), v) {
				return true
			}
		}
	}
	return false
}

// matters reports whether assigning values to targets, at pos, may change what a term depends on.
func (s *slicer) matters(pos token.Pos, targets, values []ast.Expr) bool {
	var until token.Pos
	for _, target := range targets {
		v := rootOf(s.info, target)
		if v == nil || slices.ContainsFunc(s.result.All, func(scan *Scan) bool { return scan.isMention(ast.Unparen(target)) }) {
			continue
		}
		if pos < s.values[v] && (Variable(s.info, target) == v || Within(v.Pos(), s.header.Stmt) && !HasPointers(v.Type())) {
			return true
		}
		if Variable(s.info, target) == v || s.doubts || !HasPointers(v.Type()) {
			until = max(until, s.contents[v])
		}
		if _, isStruct := Core(v.Type()).(*types.Struct); pos < s.values[v] && (isStruct || IsArray(v.Type())) && s.isIterations(v) {
			return true
		}
	}
	for _, value := range values {
		if s.doubts && (!Repeatable(s.info, value) || HasPointers(s.typeOf(value))) {
			for _, v := range s.variablesIn(value) {
				until = max(until, s.contents[v])
			}
		}
	}
	if pos >= until {
		return false
	}
	// Whatever else it names may be another way to the same memory.
	for _, e := range slices.Concat(targets, values) {
		for _, v := range s.variablesIn(e) {
			if s.owns(v) {
				s.extend(s.contents, v, until)
			}
		}
	}
	return true
}

func (s *slicer) isIterations(v *types.Var) bool {
	return Within(v.Pos(), s.header.Stmt) || slices.Contains(s.private, v)
}

// keep records that part stands for the whole statement, and returns it.
func (s *slicer) keep(whole, part ast.Stmt, uses ...ast.Node) ast.Stmt {
	if !s.live[whole] {
		s.live[whole], s.last, s.changed = true, max(s.last, whole.Pos()), true
	}
	if part != whole {
		s.result.Sliced[whole] = part
	}
	for _, n := range uses {
		if n != nil {
			s.need(n)
		}
	}
	return part
}

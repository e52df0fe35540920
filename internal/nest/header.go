package nest

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// Problem says why a piece of source does not have the expected shape, and what to do.
type Problem struct {
	Pos     token.Pos
	Message string
}

func problemf(at ast.Node, format string, args ...any) *Problem {
	return &Problem{Pos: at.Pos(), Message: fmt.Sprintf(format, args...)}
}

// Body returns the body of a for or range statement, and nil for any other node.
func Body(n ast.Node) *ast.BlockStmt {
	switch loop := n.(type) {
	case *ast.ForStmt:
		return loop.Body
	case *ast.RangeStmt:
		return loop.Body
	}
	return nil
}

// Recognize describes the header of a for or range statement.
func Recognize(info *types.Info, stmt ast.Stmt) (*Header, *Problem) {
	if loop, ok := stmt.(*ast.RangeStmt); ok {
		return recognizeRange(info, loop)
	}
	return recognizeCounted(info, stmt.(*ast.ForStmt))
}

func recognizeRange(info *types.Info, loop *ast.RangeStmt) (*Header, *Problem) {
	ranged := info.TypeOf(loop.X)
	if !IsInteger(ranged) && Element(ranged) == nil {
		return nil, problemf(loop, "cannot count the iterations of a range over %s, %s; range over an integer, a slice or an array",
			Spelling(loop.X), describeRanged(ranged))
	}
	h := &Header{Stmt: loop, Body: loop.Body, Range: loop.X, Index: Variable(info, loop.Key), Value: Variable(info, loop.Value)}
	for _, target := range []ast.Expr{loop.Key, loop.Value} {
		if _, isName := target.(*ast.Ident); target != nil && !isName {
			return nil, problemf(loop, "the range assigns to %s; declare a variable for it with :=", Spelling(target))
		}
	}
	return h, nil
}

func describeRanged(t types.Type) string {
	switch Core(t).(type) {
	case *types.Map:
		return "a map"
	case *types.Chan:
		return "a channel"
	case *types.Signature:
		return "a function"
	case *types.Basic:
		return "a string"
	}
	return "whose type is not known"
}

const countedForm = "write it as \"for i := lo; i < hi; i++\" or as a range"

func recognizeCounted(info *types.Info, loop *ast.ForStmt) (*Header, *Problem) {
	if loop.Cond == nil {
		return nil, problemf(loop, "cannot count the iterations of a loop without a condition; %s", countedForm)
	}
	if loop.Post == nil {
		return nil, problemf(loop, "cannot count the iterations of \"for %s\": its header advances no counter; %s", Spelling(loop.Cond), countedForm)
	}
	h := &Header{Stmt: loop, Body: loop.Body, Init: loop.Init}
	if h.Steps = steps(info, loop.Post); h.Steps == nil {
		return nil, problemf(loop, "cannot count the iterations: the post statement does more than add a fixed step to integer counters; %s", countedForm)
	}
	if cond, ok := ast.Unparen(loop.Cond).(*ast.BinaryExpr); ok {
		if h.setCondition(info, cond.X, cond.Op, cond.Y) || h.setCondition(info, cond.Y, Mirror(cond.Op), cond.X) {
			return h, nil
		}
	}
	return nil, problemf(loop, "cannot count the iterations: the condition %s does not compare the counter with a bound; %s", Spelling(loop.Cond), countedForm)
}

// setCondition accepts "tested op bound" if tested moves with exactly one of the counters.
func (h *Header) setCondition(info *types.Info, tested ast.Expr, op token.Token, bound ast.Expr) bool {
	if !slices.Contains([]token.Token{token.LSS, token.LEQ, token.GTR, token.GEQ, token.NEQ}, op) {
		return false
	}
	index := h.counterIn(info, tested)
	if index == nil || h.mentionsCounter(info, bound) {
		return false
	}
	h.Index, h.Tested, h.Compare, h.Bound = index, tested, op, bound
	return true
}

// counterIn matches a counter, an integer conversion of it, and either plus or minus an offset.
func (h *Header) counterIn(info *types.Info, e ast.Expr) *types.Var {
	e = ast.Unparen(e)
	if sum, ok := e.(*ast.BinaryExpr); ok {
		switch {
		case (sum.Op == token.ADD || sum.Op == token.SUB) && !h.mentionsCounter(info, sum.Y):
			e = ast.Unparen(sum.X)
		case sum.Op == token.ADD && !h.mentionsCounter(info, sum.X):
			e = ast.Unparen(sum.Y)
		}
	}
	if call, ok := e.(*ast.CallExpr); ok && info.Types[call.Fun].IsType() && IsInteger(info.TypeOf(call)) {
		e = call.Args[0]
	}
	if v := Variable(info, e); v != nil && h.Step(v) != nil {
		return v
	}
	return nil
}

func (h *Header) mentionsCounter(info *types.Info, e ast.Expr) bool {
	return slices.ContainsFunc(h.Steps, func(s Step) bool { return Mentions(info, e, s.Var) })
}

// Step returns what the post statement does to v, or nil.
func (h *Header) Step(v *types.Var) *Step {
	for i := range h.Steps {
		if h.Steps[i].Var == v {
			return &h.Steps[i]
		}
	}
	return nil
}

// steps returns nil unless post only advances integer variables.
func steps(info *types.Info, post ast.Stmt) []Step {
	var all []Step
	switch s := post.(type) {
	case *ast.IncDecStmt:
		all = []Step{{Var: Variable(info, s.X), Down: s.Tok == token.DEC}}
	case *ast.AssignStmt:
		for i := range min(len(s.Lhs), len(s.Rhs)) {
			all = append(all, assignedStep(info, Variable(info, s.Lhs[i]), s.Tok, s.Rhs[i]))
		}
	}
	if slices.ContainsFunc(all, func(s Step) bool { return s.Var == nil || !IsInteger(s.Var.Type()) }) {
		return nil
	}
	return all
}

func assignedStep(info *types.Info, v *types.Var, tok token.Token, value ast.Expr) Step {
	if tok == token.ADD_ASSIGN || tok == token.SUB_ASSIGN {
		return Step{Var: v, By: value, Down: tok == token.SUB_ASSIGN}
	}
	if sum, ok := ast.Unparen(value).(*ast.BinaryExpr); ok && tok == token.ASSIGN {
		switch {
		case (sum.Op == token.ADD || sum.Op == token.SUB) && Variable(info, sum.X) == v:
			return Step{Var: v, By: sum.Y, Down: sum.Op == token.SUB}
		case sum.Op == token.ADD && Variable(info, sum.Y) == v:
			return Step{Var: v, By: sum.X}
		}
	}
	return Step{}
}

// Mirror returns the comparison that holds with its operands exchanged.
func Mirror(op token.Token) token.Token {
	switch op {
	case token.LSS:
		return token.GTR
	case token.LEQ:
		return token.GEQ
	case token.GTR:
		return token.LSS
	case token.GEQ:
		return token.LEQ
	}
	return op
}

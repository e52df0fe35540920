package footprint

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/gopar/gopar/internal/nest"
	"github.com/gopar/gopar/internal/sym"
)

// countedHeader enters an iteration of a three-clause loop. It returns the variables left to classify.
func (a *analysis) countedHeader() []*object {
	in, h := a.in, a.result.Header
	assigned := a.assignedInBody()
	a.rejectChanges(assigned, h.Index, "the loop's index", "use another variable")

	rollBack := in.checkpoint()
	starts, steps := make([]sym.Poly, len(h.Steps)), make([]sym.Poly, len(h.Steps))
	for i, s := range h.Steps {
		starts[i], steps[i] = a.startOf(s.Var), in.step(s)
	}
	rollBack()
	var probed []*object
	for i, s := range h.Steps {
		if s.By != nil {
			a.rejectVariation(s.By, assigned, "step")
		}
		if !steps[i].Invariant() {
			steps[i] = in.table.Intern(sym.Atom{Kind: sym.Source, Ref: s.By}, nest.Spelling(s.By)).Scale(map[bool]int64{true: -1, false: 1}[s.Down])
		}
		inBody, known := a.offsets[s.Var]
		if !known && s.Var != h.Index && slices.Contains(assigned, s.Var) {
			a.entryValues[s.Var] = in.poly(plain{}, s.Var.Type())
			probed = append(probed, a.track(s.Var, integer{a.entryValues[s.Var]}, always))
		} else if current := a.trackInduction(s.Var, starts[i], steps[i].Add(inBody)); s.Var == h.Index {
			in.knownInRange(current, s.Var.Type())
		}
	}
	a.rejectVariation(h.Bound, assigned, "bound")
	variables := append(probed, a.trackAssigned()...)
	for _, s := range h.Steps {
		in.step(s)
	}
	in.assume(slices.DeleteFunc(loopFacts(in.condition(h.Stmt.(*ast.ForStmt).Cond).yes), func(f *Fact) bool { return f.Relation == token.ILLEGAL }))
	in.cost.Operations = 1
	return variables
}

// startOf returns a counter's first value: what the header's own initialiser
// gives it, if evaluating that again is the same, and otherwise the variable itself.
func (a *analysis) startOf(v *types.Var) sym.Poly {
	in, info := a.in, a.in.frame.info
	init, ok := a.result.Header.Init.(*ast.AssignStmt)
	if !ok || len(init.Lhs) != len(init.Rhs) || init.Tok != token.DEFINE && init.Tok != token.ASSIGN {
		return a.valueBeforeLoop(v)
	}
	at := slices.IndexFunc(init.Lhs, func(e ast.Expr) bool { return nest.Variable(info, e) == v })
	if at < 0 || slices.ContainsFunc(init.Rhs, func(e ast.Expr) bool { return !nest.Repeatable(info, e) }) {
		return a.valueBeforeLoop(v)
	}
	for n := range ast.Preorder(init.Rhs[at]) {
		name, ok := n.(*ast.Ident)
		if ok && slices.ContainsFunc(init.Lhs, func(e ast.Expr) bool { return nest.Spelling(e) == name.Name || nest.Variable(info, e) == nil }) {
			return a.valueBeforeLoop(v)
		}
	}
	if start := in.exactly(init.Rhs[at]); start.Invariant() {
		return start
	}
	return a.valueBeforeLoop(v)
}

// rejectVariation reports a bound or step that depends on what the loop assigns.
func (a *analysis) rejectVariation(e ast.Expr, assigned []*types.Var, role string) {
	for _, v := range assigned {
		if nest.Mentions(a.in.frame.info, e, v) {
			a.rejectChanges(assigned, v, "which the loop's "+role+" "+nest.Spelling(e)+" depends on", "copy the "+role+" to a variable that the body leaves alone")
		}
	}
	for _, s := range a.result.Header.Steps {
		if nest.Mentions(a.in.frame.info, e, s.Var) {
			a.in.problem(a.result.Header.Stmt, "cannot count the iterations: the %s %s changes with %s; compute that value in the body instead", role, nest.Spelling(e), s.Var.Name())
		}
	}
}

// rejectChanges reports the body's first assignment to v, if it has any.
func (a *analysis) rejectChanges(assigned []*types.Var, v *types.Var, role, fix string) {
	if !slices.Contains(assigned, v) {
		return
	}
	for n := range ast.Preorder(a.result.Header.Body) {
		if slices.ContainsFunc(nest.Targets(n), func(e ast.Expr) bool { return nest.Variable(a.in.frame.info, e) == v }) {
			a.in.problem(n, "the body assigns %s, %s, so the iterations cannot be counted beforehand; %s", v.Name(), role, fix)
			return
		}
	}
}

// rangeHeader enters an iteration of a range loop. It returns the variables left to classify.
func (a *analysis) rangeHeader() []*object {
	in, f, h := a.in, a.result, a.result.Header
	s := h.Stmt.(*ast.RangeStmt)
	a.rejectChanges(nest.Assigned(in.frame.info, h.Body), h.Index, "the loop's index", "use another variable")

	// The operand is evaluated before the loop. Where it is plainly a variable's memory it keeps
	// that name, so that "for i, x := range xs { xs[i+1] = x }" is seen to conflict.
	rollBack := in.checkpoint()
	t, iteration := f.Ranged.Type(), f.Iteration.Poly()
	repeatable := nest.Repeatable(in.frame.info, h.Range)
	var windows []slice
	count := f.Iteration.Hi[0].Plus(1)
	switch {
	case nest.IsInteger(t):
		if repeatable {
			count = in.exactly(h.Range)
		}
		in.knownInRange(iteration, t)
	case nest.IsArray(t):
		count = sym.Const(nest.Core(t).(*types.Array).Len())
	default:
		if repeatable {
			windows = in.windows(h.Range)
		}
		if len(windows) != 1 || !f.CanName(windows[0].base) || !windows[0].base.Invariant() || !windows[0].offset.Invariant() || !windows[0].length.Invariant() ||
			slices.Contains(a.assignedInBody(), windows[0].base.Root) {
			windows = in.windowsOf(in.initialContent(Place{Root: f.Ranged}), t)
		}
		count = windows[0].length
	}
	rollBack()
	if count.Invariant() {
		in.assume([]*Fact{{Value: count.Sub(iteration).Plus(-1), Relation: token.GEQ}})
	}
	in.cost.Operations = 1

	var elem value
	switch {
	case h.Value == nil:
	case nest.IsArray(t): // the loop reads a copy
		elem = in.loadFrom(Place{Root: f.Ranged}.step(Step{Kind: Index, Index: iteration}), elementAt(s))
	default:
		elem = in.load(in.elements(windows, iteration, h.Value.Type()), elementAt(s))
	}
	variables := a.trackAssigned()
	for _, binding := range []struct {
		target ast.Expr
		value  value
	}{{s.Key, integer{iteration}}, {s.Value, elem}} {
		if v := nest.Variable(in.frame.info, binding.target); v != nil {
			if s.Tok == token.ASSIGN {
				variables = append(variables, a.track(v, plain{}, never))
			}
			in.setter(binding.target)(binding.value)
		}
	}
	return variables
}

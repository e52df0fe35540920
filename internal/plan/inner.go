package plan

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/gopar/gopar/codegen/vector"
	"github.com/gopar/gopar/internal/depend"
	"github.com/gopar/gopar/internal/footprint"
	"github.com/gopar/gopar/internal/lower"
	"github.com/gopar/gopar/internal/nest"
)

// maxInnerDepth limits how deep in a nest loops are analysed on their own.
const maxInnerDepth = 8

// planInner decides which loop of each branch of the nest is vectorised, and which loops are collapsed.
func (p *planner) planInner(l *Loop) {
	l.Inner = map[ast.Stmt]*Inner{}
	analysed := map[ast.Stmt]*Inner{}
	l.analysed, l.withRows = analysed, map[ast.Stmt]*Inner{}
	p.vectoriseWithin(l, l.Header.Body, l.Reductions, analysed, 1)
	p.chooseLanes(l, &l.Counted)
	p.preferScalar(l)
	if l.Scans == nil && !p.tileWithin(l, analysed) && p.mayCollapse(l) {
		p.collapse(l, analysed)
	}
}

// vectoriseWithin plans the loops directly inside body, innermost first.
func (p *planner) vectoriseWithin(l *Loop, body *ast.BlockStmt, reductions []*nest.Reduction, analysed map[ast.Stmt]*Inner, depth int) {
	ast.Inspect(body, func(n ast.Node) bool {
		if nest.Body(n) == nil {
			return true
		}
		stmt := n.(ast.Stmt)
		if p.keepsForm(l, stmt) {
			return true
		}
		inner, inForce := p.analyseInner(l, stmt, reductions)
		if analysed[stmt] = inner; inner != nil && len(inner.Rows) > 0 { // only the call of a kernel checks them
			analysed[stmt], l.withRows[stmt] = nil, inner
		}
		if depth < maxInnerDepth {
			p.vectoriseWithin(l, nest.Body(n), inForce, analysed, depth+1)
		}
		if inner != nil && !hasOwnRows(inner.Rows) && p.chooseLanes(l, &inner.Counted) {
			inner.Lanes = slices.DeleteFunc(slices.Clone(inner.Reductions), func(r *nest.Reduction) bool { return !r.Reorders() })
			l.Inner[stmt] = inner
		}
		return false
	})
}

// analyseInner returns the analysis of an inner loop if its iterations are independent, and the reductions in force inside it.
func (p *planner) analyseInner(l *Loop, stmt ast.Stmt, outer []*nest.Reduction) (*Inner, []*nest.Reduction) {
	reductions := reductionsInside(outer, nest.Body(stmt))
	if d := p.directives[stmt]; d != nil {
		own, _ := p.check(d)
		if own == nil {
			return nil, reductions
		}
		for _, r := range own.Reductions {
			// Tiles add in source order, so every other way of running the nest must too.
			if !mixesStrings(r) && (l.Tiles == nil || !r.Reorders()) && !slices.ContainsFunc(reductions, func(other *nest.Reduction) bool { return other.Updates[0].Stmt == r.Updates[0].Stmt }) {
				reductions = append(reductions, r)
			}
		}
	}
	// A maximum or an integer sum is the same in any order, so it needs no directive.
	return p.testInner(l, stmt, reductions, func(r *nest.Reduction) bool { return !r.Reorders() }), reductions
}

// testInner returns the analysis of an inner loop if its iterations are independent, but for
// the given reductions and for those that it is found to make and that mayInfer accepts.
func (p *planner) testInner(l *Loop, stmt ast.Stmt, reductions []*nest.Reduction, mayInfer func(*nest.Reduction) bool) *Inner {
	request, d := footprint.Request{File: p.file, Usage: p.usage, Pure: l.Pure}, p.directives[stmt]
	header, problem := nest.Recognize(p.info, stmt)
	label := p.labels[stmt]
	jumps := nest.FindJumps(p.info, stmt, label)
	if problem != nil || len(jumps.Leaving()) > 0 || header.Range == nil && !p.isRepeatable(header) ||
		label != nil && nest.IsGotoTarget(p.info, l.Header.Body, label) {
		return nil
	}
	request.Header, request.Reductions = header, reductions
	f := footprint.Of(request)
	for _, c := range f.Carried {
		if r := nest.Infer(p.info, header.Body, c.Write); r != nil && mayInfer(r) {
			request.Reductions = append(slices.Clip(request.Reductions), r)
		}
	}
	if len(request.Reductions) > len(reductions) {
		f = footprint.Of(request)
	}
	verdict := depend.Test(f)
	if d != nil && d.Independent && !d.Across {
		verdict = depend.Result{Conflicts: verdict.Conflicts}
	}
	if len(f.Problems)+len(f.Carried)+len(f.Unknowns)+len(verdict.Conflicts)+len(verdict.Unknowns) > 0 {
		return nil
	}
	return &Inner{Counted: Counted{Footprint: f, Label: label, Jumps: jumps, Checks: verdict.Checks, Rows: verdict.Rows}}
}

// hasOwnRows reports whether the rows are more than a set that every iteration reads, and single ones that it writes.
func hasOwnRows(groups []*depend.RowGroup) bool {
	return slices.ContainsFunc(groups, func(g *depend.RowGroup) bool { return g.PerIteration || g.Write && g.Class >= 0 })
}

func (p *planner) isRepeatable(h *nest.Header) bool {
	return nest.Repeatable(p.info, h.Stmt.(*ast.ForStmt).Cond) &&
		!slices.ContainsFunc(h.Steps, func(s nest.Step) bool { return s.By != nil && !nest.Repeatable(p.info, s.By) })
}

// vectorise gives c a kernel, or the reason why it has none.
func (p *planner) vectorise(c *Counted) bool { return p.compile(c, vector.Plan) }

// preferScalar replaces the vector code of a nest that walks along rows and gathers by a scalar kernel, which is faster.
func (p *planner) preferScalar(l *Loop) {
	if len(l.analysed) == 0 || l.Scans != nil {
		return
	}
	if trial := l.Counted; p.compile(&trial, vector.PlanScalar) {
		l.Counted, l.PlainWork = trial, nil
		clear(l.Inner)
	} else {
		l.NoScalarKernel = trial.NoKernel
	}
}

func (p *planner) compile(c *Counted, plan func(lower.Request) (*vector.Kernel, *lower.Refusal)) bool {
	if c.NoKernel = p.obstacle(c); c.NoKernel != nil {
		return false
	}
	for _, s := range c.Scalars {
		c.LastInGo = c.LastInGo || p.usage.Observable(s.Var, c.Header.Stmt)
	}
	c.Kernel, c.NoKernel = plan(p.cpuRequest(c))
	return c.Kernel != nil
}

// cpuRequest asks for the IR of c, for a kernel or for tiles.
func (p *planner) cpuRequest(c *Counted) lower.Request {
	request := lower.Request{File: p.file, Header: c.Header, Inductions: inductionsOf(c), Reductions: c.Reductions, Scans: c.Scans, Fused: p.fused}
	for _, s := range c.Scalars {
		if s.Var != c.Header.Index && s.Var != c.Header.Value {
			request.Privates = append(request.Privates, s.Var)
		}
	}
	return request
}

func inductionsOf(c *Counted) (inductions []lower.Induction) {
	if h := c.Header; h.Range != nil && h.Index != nil {
		inductions = append(inductions, lower.Induction{Var: h.Index, Step: 1})
	}
	for _, induction := range c.Inductions {
		step, isConst := induction.Step.Constant()
		inductions = append(inductions, lower.Induction{Var: induction.Var, Step: step, Symbolic: !isConst})
	}
	return inductions
}

// obstacle returns what rules out a kernel whatever the body computes.
func (p *planner) obstacle(c *Counted) *lower.Refusal {
	refuse := func(at ast.Node, reason string) *lower.Refusal { return &lower.Refusal{Pos: at.Pos(), Reason: reason} }
	loop := c.Header.Stmt
	switch {
	case !p.assembly:
		return refuse(loop, "its package cannot hold assembly")
	case len(c.Jumps.Leaving()) > 0:
		return refuse(c.Jumps.Leaving()[0], "an iteration may leave it")
	case c.IsGuarded():
		return refuse(loop, "its stores may turn out to meet, and must then keep their order")
	case hasOwnRows(c.Rows):
		return refuse(loop, "each iteration has its own row")
	case slices.ContainsFunc(c.Private, func(v *types.Var) bool { return !nest.IsBasic(v.Type()) }):
		return refuse(loop, "it has a private slice, array or struct")
	case slices.ContainsFunc(c.Inductions, func(i footprint.Induction) bool { return !c.CanCompute(i.Step, nil) }):
		return refuse(loop, "the step of a running offset cannot be computed before it")
	}
	for _, r := range c.Reductions {
		at := r.Updates[0].Stmt
		switch {
		case r.Array:
			return refuse(at, "it reduces an array")
		case NeedsWinner(r):
			return refuse(at, "the last of equal values wins, under <= or >=")
		case r.Reorders() && (c.Label != nil || hasLabels(c.Header.Body)):
			return refuse(at, "it has both labels and a floating-point reduction")
		}
	}
	for _, s := range c.Scalars {
		if !s.Always && p.usage.Observable(s.Var, loop) {
			return refuse(s.Write, "only some iterations assign "+s.Var.Name())
		}
	}
	return nil
}

// NeedsWinner reports whether merging r must tell a task that found a tie from one that found nothing.
func NeedsWinner(r *nest.Reduction) bool {
	return (r.Form == nest.LessEq || r.Form == nest.GreaterEq) && (r.Index != nil || nest.MayRound(r.Elem))
}

func hasLabels(body *ast.BlockStmt) bool {
	for n := range ast.Preorder(body) {
		if _, ok := n.(*ast.LabeledStmt); ok {
			return true
		}
	}
	return false
}

// checkCollapse reports the proven conflicts of the inner loops that a collapse clause vouches for.
func (p *planner) checkCollapse(l *Loop) {
	body := l.Header.Body
	for level := 2; level <= l.Directive.Collapse; level++ {
		at := slices.IndexFunc(body.List, func(s ast.Stmt) bool { return nest.Body(s) != nil })
		if at < 0 {
			return
		}
		header, problem := nest.Recognize(p.info, body.List[at])
		if problem != nil {
			p.report(*problem)
			return
		}
		body = header.Body
		request := footprint.Request{File: p.file, Usage: p.usage, Header: header, Pure: l.Pure, Reductions: reductionsInside(l.Reductions, body)}
		request.Private = slices.DeleteFunc(slices.Clone(l.Private), func(v *types.Var) bool { return !nest.Mentions(p.info, body, v) })
		f := footprint.Of(request)
		// One place that the inner loop accumulates into only keeps the loop from being collapsed.
		p.reportConflicts(f, slices.DeleteFunc(depend.Test(f).Conflicts, func(c depend.Conflict) bool { return c.Write.Place.Invariant() }))
	}
}

func reductionsInside(reductions []*nest.Reduction, body *ast.BlockStmt) (inside []*nest.Reduction) {
	for _, r := range reductions {
		if part := r.Inside(body); part != nil {
			inside = append(inside, part)
		}
	}
	return inside
}

// mayCollapse reports whether several workers can share one iteration of l, as far as l itself goes.
func (p *planner) mayCollapse(l *Loop) bool {
	return l.Directive.Collapse != 1 && l.Kernel == nil && !l.Directive.Cancel && len(l.Private) == 0 && ownsItsVariables(&l.Counted) &&
		!slices.ContainsFunc(l.Reductions, func(r *nest.Reduction) bool { return r.Array || r.Reorders() })
}

func ownsItsVariables(c *Counted) bool {
	return len(c.Scalars) == 0 && len(c.Speculative) == 0 && !slices.ContainsFunc(c.Inductions, func(i footprint.Induction) bool {
		return !nest.Within(i.Var.Pos(), c.Header.Stmt) || slices.Contains(nest.Assigned(c.File.Package.Info, c.Header.Body), i.Var)
	})
}

// collapse marks the chain of loops that each make up the whole of the one around them.
func (p *planner) collapse(l *Loop, analysed map[ast.Stmt]*Inner) {
	var previous *Inner
	outer := &l.Counted
	for level := 2; l.Directive.Collapse == 0 || level <= l.Directive.Collapse; level++ {
		inner := analysed[p.soleLoop(outer.Header.Body)]
		if inner == nil || !CountsUp(inner.Header) || !ownsItsVariables(&inner.Counted) || len(inner.Reductions) != len(l.Reductions) || !p.onlyPrepares(outer, inner) {
			return
		}
		if previous != nil {
			previous.Deeper = true
		}
		inner.Collapsed, l.Collapses, l.Inner[inner.Header.Stmt] = true, true, inner
		if previous, outer = inner, &inner.Counted; inner.Kernel != nil {
			return
		}
	}
}

// CountsUp reports whether h is a range, or as plain as "i < n; i++", so that it cannot wrap around.
func CountsUp(h *nest.Header) bool {
	return h.Range != nil || h.Compare == token.LSS && stepsByOne(h)
}

// CountsThrough reports whether h is as plain as "i <= n; i++".
func CountsThrough(h *nest.Header) bool {
	return h.Range == nil && h.Compare == token.LEQ && stepsByOne(h)
}

func stepsByOne(h *nest.Header) bool {
	_, isBare := ast.Unparen(h.Tested).(*ast.Ident)
	step := h.Step(h.Index)
	return isBare && step.By == nil && !step.Down
}

// soleLoop returns the loop that ends body, if only simple declarations precede it.
func (p *planner) soleLoop(body *ast.BlockStmt) ast.Stmt {
	if len(body.List) == 0 {
		return nil
	}
	last := body.List[len(body.List)-1]
	before := slices.Clone(body.List[:len(body.List)-1])
	switch loop := last.(type) {
	case *ast.ForStmt:
		before = append(before, loop.Init)
	case *ast.RangeStmt:
		before = append(before, &ast.AssignStmt{Tok: token.DEFINE, Rhs: []ast.Expr{loop.X}})
	}
	for _, s := range before {
		define, ok := s.(*ast.AssignStmt)
		if !ok || define.Tok != token.DEFINE || slices.ContainsFunc(define.Rhs, func(e ast.Expr) bool { return !nest.Repeatable(p.info, e) }) {
			return nil
		}
	}
	return last
}

// onlyPrepares reports whether what outer does around inner's body reads nothing that the nest writes,
// so that each worker can do it again.
func (p *planner) onlyPrepares(outer *Counted, inner *Inner) bool {
	for _, around := range outer.Accesses {
		ownElement := inner.Header.Value != nil && around.Expr.Pos() == inner.Header.Range.Pos() && !nest.IsArray(inner.Ranged.Type()) && around.Place.Hops() > 0 &&
			types.Identical(around.Place.Type(), inner.Header.Value.Type())
		if around.Owner != "" || nest.Within(around.Pos(), inner.Header.Body) || ownElement {
			continue
		}
		if slices.ContainsFunc(outer.Accesses, func(w *footprint.Access) bool { return w.Write && p.usage.MayAlias(w.Place, around.Place) }) {
			return false
		}
	}
	// A variable of outer's body that inner writes would be each worker's own.
	return !slices.ContainsFunc(inner.Accesses, func(a *footprint.Access) bool {
		return a.Write && a.Place.Hops() == 0 && nest.Within(a.Place.Root.Pos(), outer.Header.Stmt)
	})
}

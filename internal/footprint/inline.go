package footprint

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/gopar/gopar/internal/nest"
	"github.com/gopar/gopar/internal/sym"
)

// inertCall is the summary of a function that, given no pointers, touched nothing shared.
type inertCall struct {
	result value
	cost   Cost
}

// enter runs a function's body. args begin with the receiver, if there is one.
func (in *interpreter) enter(callee *frame, signature *types.Signature, args []value, call *ast.CallExpr) value {
	if in.state.dead {
		return plain{}
	}
	summarises := callee.lexical == nil && len(callee.typeArgs) == 0 && !slices.ContainsFunc(args, func(v value) bool { return !isInert(v) || isBoxed(v) })
	if known, ok := in.inert[callee.body]; ok && summarises {
		in.cost.Operations += known.cost.Operations
		in.cost.Opaque = in.cost.Opaque || known.cost.Opaque
		return known.result
	}
	callee.args = args
	if result := in.checkRecursion(callee, signature, call); result != nil {
		return result
	}
	callee.caller, callee.entry = in.frame, in.frame.entry
	if callee.entry == nil {
		callee.entry = call
	}
	if nest.Within(callee.body.Pos(), in.header.Stmt) {
		callee.entry = nil
	}
	effects, jumps, outerCost := in.effects, in.jumps, in.cost
	in.frame, in.cost = callee, &Cost{}
	result := in.runFunction(signature)
	cost := *in.cost
	in.frame, in.jumps, in.cost = callee.caller, jumps, outerCost
	in.cost.Operations, in.cost.Inner, in.cost.Opaque = min(in.cost.Operations+cost.Operations, MaxSteps), append(in.cost.Inner, cost.Inner...), in.cost.Opaque || cost.Opaque
	// A path that these arguments happened to rule out could have effects, so constants are not summarised.
	if summarises && in.effects == effects && !in.state.dead && !isInformative(args...) && !isInformative(result) && isInert(result) {
		cost.Opaque = cost.Opaque || len(cost.Inner) > 0
		in.inert[callee.body] = inertCall{in.forget(result, 0), cost}
	}
	return result
}

func isBoxed(v value) bool {
	_, ok := v.(boxed)
	return ok
}

// isInformative reports whether the values say anything about an integer, a length or a condition, or about each other.
func isInformative(values ...value) (informative bool) {
	seen := map[*sym.Atom]bool{}
	var visit func(value) value
	visit = func(v value) value {
		switch v := v.(type) {
		case integer:
			a := v.poly.Atom()
			informative = informative || a == nil || a.Kind != sym.Unknown || len(a.Lo)+len(a.Hi) > 0 || seen[a]
			seen[a] = true
		case truth, slice:
			informative = true
		}
		return mapParts(v, visit)
	}
	for _, v := range values {
		visit(v)
	}
	return informative
}

// checkRecursion returns a result for a call that need not or cannot be followed, and otherwise nil.
// A recursive call is followed with its arguments widened by those of the call around it,
// until they are covered by a call that is already being followed.
func (in *interpreter) checkRecursion(callee *frame, signature *types.Signature, call *ast.CallExpr) value {
	depth := 0
	var active *frame
	for f := in.frame; f != nil; f = f.caller {
		if depth++; f.body == callee.body && active == nil {
			active = f
		}
	}
	if active != nil {
		in.cost.Opaque = true
		widened := make([]value, len(callee.args))
		for i, arg := range callee.args {
			widened[i] = in.join(active.args[i], in.forget(arg, in.bodyAge))
		}
		if slices.EqualFunc(widened, active.args, func(a, b value) bool { return key(a) == key(b) }) {
			in.forgetIntegers(callee)
			return unknownValue(signature.Results())
		}
		callee.args = widened
	}
	if depth > MaxCallDepth {
		in.unknown(call, "", "calls nest more than %d deep, past what gopar analyses", MaxCallDepth)
		return in.opaqueResult(call, callee.args)
	}
	return nil
}

// forgetIntegers accounts for what the skipped levels of a recursion may do to the variables that they can reach.
func (in *interpreter) forgetIntegers(callee *frame) {
	reachable, assigned := map[*object]bool{}, nest.Assigned(callee.info, callee.body)
	for f := callee.lexical; f != nil; f = f.lexical {
		for v, o := range f.vars {
			reachable[o] = slices.Contains(assigned, v)
		}
	}
	for _, o := range in.state.objects() {
		if o.addressed || reachable[o] {
			in.state.cells[o] = in.sharpen(in.join(in.forget(in.state.cells[o], 0), plain{}))
		}
	}
}

func (in *interpreter) runFunction(signature *types.Signature) value {
	f := in.frame
	f.vars, f.gotos = map[*types.Var]*object{}, map[types.Object]*state{}
	params := slices.Collect(signature.Params().Variables())
	if signature.Recv() != nil {
		params = slices.Insert(params, 0, signature.Recv())
	}
	for i, param := range params {
		in.declare(param, in.named(in.sharpen(f.args[i]), param.Type()))
	}
	f.results = slices.Collect(signature.Results().Variables())
	for _, result := range f.results {
		in.declare(result, in.zero(result.Type()))
	}
	entry := in.state.clone()
	in.stmt(f.body, nil)
	in.state = in.meet(f.returned, in.state)
	if len(f.deferred) > 0 {
		locked := in.state.locked
		in.state = in.meet(entry, in.state) // a deferred call may recover from a panic anywhere
		in.state.locked = locked
	}
	for _, run := range slices.Backward(f.deferred) {
		run()
	}
	results := make([]value, len(f.results))
	for i, result := range f.results {
		results[i] = in.loadTracked(Place{space: tracked, object: f.vars[result]}, nil)
	}
	for _, o := range f.vars {
		if !f.captured && !o.addressed {
			delete(in.state.cells, o)
		}
	}
	return in.sharpen(tupleOf(results))
}

func (in *interpreter) returnStmt(s *ast.ReturnStmt) {
	f := in.frame
	in.jumps++
	if f.caller == nil { // it leaves the analysed loop
		for _, e := range s.Results {
			in.expr(e)
		}
		in.leave()
		return
	}
	if len(s.Results) > 0 {
		wanted := make([]types.Type, len(f.results))
		for i, result := range f.results {
			wanted[i] = result.Type()
		}
		for i, v := range in.values(s.Results, wanted) {
			in.state.cells[f.vars[f.results[i]]] = v
		}
	}
	f.returned = in.meet(f.returned, in.leave())
}

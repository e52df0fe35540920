package kernel

import (
	"slices"

	"github.com/gopar/gopar/internal/ir"
)

// Function is a helper that computes a value from its parameters alone, and in which no check can fail.
type Function struct {
	Name string
	// Params are those that the helper uses, and then the kernel's scalars that it reads.
	Params []*ir.Var
	Body   []ir.Stmt
	// Result is evaluated after Body, or at an exit from End, which may be nil. Several results make a struct.
	Result *ir.Expr
	End    *ir.Block
}

// Call is a statement that declares Var as the result of a function.
type Call struct {
	Var      *ir.Var
	Function *Function
	Args     []*ir.Expr
}

// Parts implements ir.Stmt.
func (c *Call) Parts() (exprs []**ir.Expr, _ []*[]ir.Stmt) {
	for i := range c.Args {
		exprs = append(exprs, &c.Args[i])
	}
	return exprs, nil
}

// outline puts calls in the place of the inlined helpers that can be functions. It comes
// last, so that the analysis follows a subscript through a helper such as index(i, j).
func (a *analysis) outline(list []ir.Stmt, helpers []*ir.Inlined) []ir.Stmt {
	for at, helper := range slices.Backward(helpers) { // callers first
		isOwn := func(s ir.Stmt) bool { return slices.Contains(helper.Stmts, s) }
		first := slices.IndexFunc(list, isOwn)
		if first < 0 {
			continue
		}
		end := first
		for end < len(list) && isOwn(list[end]) {
			end++
		}
		list = slices.Concat(list[:first], a.asCall(helper, list[first:end], helpers[:at]), list[end:])
	}
	for _, s := range list {
		_, lists := s.Parts()
		for _, inner := range lists {
			*inner = a.outline(*inner, helpers)
		}
	}
	return list
}

// asCall returns what replaces the statements of helper: a call, or else the same statements.
func (a *analysis) asCall(helper *ir.Inlined, stmts []ir.Stmt, callees []*ir.Inlined) []ir.Stmt {
	// Only some of the parameters may be left, since the fields of a struct from outside the loop are scalars.
	count := 0
	for count < len(stmts) && slices.Contains(helper.Params, declaredBy(stmts[count])) {
		count++
	}
	params, body := stmts[:count], slices.Clone(stmts[count:])
	isMissing := func(v *ir.Var) bool {
		return !slices.ContainsFunc(body, func(s ir.Stmt) bool { return declaredBy(s) == v })
	}
	if slices.ContainsFunc(helper.Results, isMissing) || !a.isPure(body, map[*ir.Var]int64{}) {
		return stmts
	}
	var used []*ir.Var
	ir.Inspect(body, func(e *ir.Expr) {
		if e.Op == ir.Ref && !slices.Contains(used, e.Var) {
			used = append(used, e.Var)
		}
	})
	f := &Function{Name: helper.Name}
	call := &Call{Function: f}
	var before []ir.Stmt
	for _, s := range params {
		if d := s.(*ir.Declare); slices.Contains(used, d.Var) {
			f.Params, call.Args = append(f.Params, d.Var), append(call.Args, d.Value)
		} else {
			before = append(before, d) // the argument may still panic
		}
	}
	for _, v := range used {
		if v.Origin != ir.Local {
			f.Params, call.Args = append(f.Params, v), append(call.Args, v.Ref())
		}
	}
	after := call.receive(helper.Results)
	switch last := body[len(body)-1]; {
	case helper.End != nil:
		f.End, body = helper.End, append(body[:len(body)-1], helper.End.Body...)
	case declaredBy(last) == call.Var:
		f.Result, body = last.(*ir.Declare).Value, body[:len(body)-1]
	}
	f.Body = a.outline(body, callees)
	return slices.Concat(before, []ir.Stmt{call}, after)
}

// receive makes the function return results. It gives the statements that declare them after the call.
func (c *Call) receive(results []*ir.Var) (after []ir.Stmt) {
	if len(results) == 1 {
		c.Var, c.Function.Result = results[0], results[0].Ref()
		return nil
	}
	all := &ir.Expr{Op: ir.Composite, Type: &ir.Type{Kind: ir.Struct}}
	c.Var, c.Function.Result = &ir.Var{Name: "results", Type: all.Type}, all
	for i, v := range results {
		all.Type.Members, all.Args = append(all.Type.Members, ir.Member{Name: v.Name, Type: v.Type}), append(all.Args, v.Ref())
		after = append(after, &ir.Declare{Var: v, Value: c.Var.Ref().Part(i)})
	}
	return after
}

func declaredBy(s ir.Stmt) *ir.Var {
	if d, ok := s.(*ir.Declare); ok {
		return d.Var
	}
	return nil
}

// isPure reports whether list works on plain values only and cannot panic.
// Each variable in below is at least 0 and less than its entry.
func (a *analysis) isPure(list []ir.Stmt, below map[*ir.Var]int64) bool {
	pure := true
	for _, s := range list {
		exprs, lists := s.Parts()
		for _, e := range exprs {
			(*e).Inspect(func(e *ir.Expr) { pure = pure && e.Type.IsPlain() && !IsChecked(e) && isInRange(e, below) })
		}
		var counter *ir.Var
		switch s := s.(type) {
		case *ir.Panic:
			return false
		case *ir.Declare:
			if s.Value.Op == ir.Ref && below[s.Value.Var] > 0 && a.changes[s.Var] == 0 {
				below[s.Var] = below[s.Value.Var]
			}
		case *ir.Loop:
			if l := a.loops[s]; l != nil {
				first, isFixed := l.first.Constant()
				if trips, isCounted := l.trips.Constant(); isFixed && isCounted && first >= 0 {
					counter, below[l.Counter] = l.Counter, first+trips
				}
			}
		}
		for _, inner := range lists {
			pure = pure && a.isPure(*inner, below)
		}
		delete(below, counter)
	}
	return pure
}

// isInRange reports whether e, if it is an element of an array, evidently exists.
func isInRange(e *ir.Expr, below map[*ir.Var]int64) bool {
	if e.Op != ir.Index {
		return true
	}
	length, index := e.Args[0].Type.Len, e.Args[1]
	if index.Op == ir.Const {
		return index.Bits < uint64(length)
	}
	return index.Op == ir.Ref && 0 < below[index.Var] && below[index.Var] <= length
}

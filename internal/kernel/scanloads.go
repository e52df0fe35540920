package kernel

import (
	"slices"

	"github.com/gopar/gopar/internal/ir"
)

// maxLoads keeps the values that are loaded ahead from crowding out a thread's items.
const maxLoads = 4

// Load is an element that the terms of every iteration read. Var takes its place there, and in the rest
// of the iteration up to the first store, so that a compaction reads its input only once:
//
//	var v = x[i]
//	if v > 0 { term = 1 }
//	...
//	if v > 0 { out[n] = v; n = after }
type Load struct {
	Var   *ir.Var
	Value *ir.Expr
	// IsReused is set if the rest of the iteration needs it too.
	IsReused bool
}

// loadAhead chooses the Loads, and puts them to use.
func (k *Kernel) loadAhead() {
	s, changes := k.Scan, changesIn(k.Nest.Body)
	isKnown := func(v *ir.Var) bool {
		return v.Origin != ir.Local || changes[v] == 0 && slices.ContainsFunc(k.Nest.Inductions, func(in ir.Induction) bool { return in.Var == v })
	}
	var find func(e *ir.Expr)
	find = func(e *ir.Expr) {
		switch {
		case e.Op == ir.Address:
		case e.Op == ir.AndThen || e.Op == ir.OrElse:
			find(e.Args[0])
		case !isElement(e, isKnown):
			for _, arg := range e.Args {
				find(arg)
			}
		case len(s.Loads) < maxLoads && s.loadOf(e) == nil:
			s.Loads = append(s.Loads, &Load{Var: &ir.Var{Name: nameOf(e) + "_item", Type: e.Type}, Value: e})
		}
	}
	visitCertain(s.Terms, find)
	k.useLoads(s.Terms)
	k.useLoads(s.Rest)
	for _, load := range s.Loads {
		load.IsReused = needs(s.Rest, load.Var)
	}
}

// isElement reports whether e is a number in memory whose place depends only on known variables.
func isElement(e *ir.Expr, isKnown func(*ir.Var) bool) bool {
	root := e.Root()
	found := e.Kind().IsScalar() && (root.Op == ir.Index || root.Op == ir.Deref)
	e.Inspect(func(part *ir.Expr) {
		found = found && part.Op != ir.Composite && (part.Op != ir.Ref || isKnown(part.Var))
	})
	return found
}

func (s *Scan) loadOf(e *ir.Expr) *Load {
	for _, load := range s.Loads {
		if isAlike(load.Value, e) {
			return load
		}
	}
	return nil
}

// isAlike is IsSame for expressions that may convert, and so differ only in a type.
func isAlike(x, y *ir.Expr) bool {
	return x.Op == y.Op && x.Var == y.Var && x.Bits == y.Bits && x.Kind() == y.Kind() && slices.EqualFunc(x.Args, y.Args, isAlike)
}

// visitCertain visits the expressions that list evaluates whatever the data.
func visitCertain(list []ir.Stmt, visit func(*ir.Expr)) {
	for _, s := range list {
		exprs, _ := s.Parts()
		for _, e := range exprs {
			visit(*e)
		}
		if block, ok := s.(*ir.Block); ok {
			visitCertain(block.Body, visit)
		}
		if hasStmt(s, func(inner ir.Stmt) bool { _, exits := inner.(*ir.Exit); return exits }) {
			return
		}
	}
}

// hasStmt reports whether match accepts s, or a statement inside it.
func hasStmt(s ir.Stmt, match func(ir.Stmt) bool) (found bool) {
	ir.Walk([]ir.Stmt{s}, func(inner ir.Stmt) { found = found || match(inner) })
	return found
}

func (k *Kernel) isStore(s ir.Stmt) bool {
	assign, ok := s.(*ir.Assign)
	return ok && slices.ContainsFunc(assign.Targets, k.IsShared)
}

// useLoads replaces the loads in list that no store can precede.
func (k *Kernel) useLoads(list []ir.Stmt) {
	for _, s := range list {
		stores := hasStmt(s, k.isStore)
		if _, repeats := s.(*ir.Loop); repeats && stores {
			return
		}
		exprs, lists := s.Parts()
		for i, e := range exprs {
			_, isAssign := s.(*ir.Assign)
			*e = k.Scan.withLoads(*e, isAssign && i%2 == 0)
		}
		for _, inner := range lists {
			k.useLoads(*inner)
		}
		if stores {
			return
		}
	}
}

// withLoads returns e with the variables of Loads. If isPlace is set, e itself is not read, but stored to or pointed at.
func (s *Scan) withLoads(e *ir.Expr, isPlace bool) *ir.Expr {
	if load := s.loadOf(e); load != nil && !isPlace {
		return load.Var.Ref()
	}
	args := make([]*ir.Expr, len(e.Args))
	for i, arg := range e.Args {
		args[i] = s.withLoads(arg, e.Op == ir.Address)
	}
	return e.With(args...)
}

// needs reports whether list uses v, other than to declare a variable that it does not need either.
func needs(list []ir.Stmt, v *ir.Var) (found bool) {
	ir.Walk(list, func(s ir.Stmt) {
		exprs, _ := s.Parts()
		for _, e := range exprs {
			(*e).Inspect(func(part *ir.Expr) {
				found = found || part.Var == v && (declaredBy(s) == nil || needs(list, declaredBy(s)))
			})
		}
	})
	return found
}

package kernel

import (
	"slices"

	"github.com/gopar/gopar/internal/ir"
	"github.com/gopar/gopar/internal/sym"
)

// columns looks for one more level where the nest is not perfect. In
//
//	for j := range n { c[i][j] = 0 }
//	for k := range n {
//		for j := range n { c[i][j] += a[i][k] * b[k][j] }
//	}
//
// the k loop must keep its order, but one thread can do all that concerns c[i][j]. Each thread
// runs the whole body and its own share of every j loop. That is right if all stores are in those
// loops, and the same j picks the element wherever what they store is used.
func (a *analysis) columns() *Level {
	if len(a.Nest.Reductions)+len(a.Nest.Copies) > 0 {
		return nil
	}
	parent := a.Levels[len(a.Levels)-1].Loops
	age := a.iteration.Poly().Age()
	if len(parent) > 0 {
		age = parent[0].atom.Poly().Age()
	}
	level := &Level{Guarded: true}
	for _, use := range a.accesses {
		if use.unknown {
			return nil
		}
		if !use.write || use.operand == nil {
			continue
		}
		at := slices.IndexFunc(use.within, func(l *Loop) bool { return l.atom.Poly().Age() > age && use.movesByOne(l.atom) })
		if at < 0 {
			return nil
		}
		if !slices.Contains(level.Loops, use.within[at]) {
			level.Loops = append(level.Loops, use.within[at])
		}
	}
	if len(level.Loops) == 0 || slices.ContainsFunc(level.Loops, func(l *Loop) bool {
		return !l.first.Equal(level.Loops[0].first) || l.first.Age() > age || !a.isSelfContained(l)
	}) {
		return nil
	}
	for _, write := range a.accesses {
		for _, other := range a.accesses {
			if write.write && write.operand != nil && other.operand == write.operand && !sameColumn(level, write, other, age) {
				return nil
			}
		}
	}
	return level
}

// sameColumn reports whether two accesses can meet only in iterations of the level's loops that have the same number.
// The atoms up to the given age are the same for both.
func sameColumn(level *Level, first, second access, age int) bool {
	var counters []*sym.Atom
	for _, use := range []access{first, second} {
		shared := slices.DeleteFunc(slices.Clone(use.within), func(l *Loop) bool { return !slices.Contains(level.Loops, l) })
		if len(shared) != 1 {
			return false
		}
		counters = append(counters, shared[0].atom)
	}
	for i := range min(len(first.subscripts), len(second.subscripts)) {
		stride, x := first.subscripts[i].DivideBy(counters[0])
		otherStride, y := second.subscripts[i].DivideBy(counters[1])
		if c, isConst := stride.Constant(); isConst && c%2 != 0 && stride.Equal(otherStride) && x.Equal(y) && x.Age() <= age {
			return true // an odd multiple is one-to-one even if it wraps around
		}
	}
	return false
}

// isSelfContained reports whether running only some iterations of l changes nothing for the code
// around it: no variable declared outside is assigned, no jump leaves, and the counter ends with it.
func (a *analysis) isSelfContained(l *Loop) bool {
	return a.keepsToItself(l, func(ir.Stmt, *ir.Expr) bool { return false }) && isFixedIn(l.Stmt, a.changes)(l.Bound)
}

// keepsToItself is isSelfContained whatever the bound, and but for the assignments that isExcused accepts.
func (a *analysis) keepsToItself(l *Loop, isExcused func(s ir.Stmt, target *ir.Expr) bool) bool {
	declared, blocks, contained := map[*ir.Var]bool{}, map[*ir.Block]bool{}, true
	ir.Walk(l.Stmt.Body, func(s ir.Stmt) {
		switch s := s.(type) {
		case *ir.Declare:
			declared[s.Var] = true
		case *ir.Block:
			blocks[s] = true
		case *ir.Exit:
			contained = contained && blocks[s.Block]
		case *ir.Assign:
			for _, target := range s.Targets {
				contained = contained && (declared[target.Root().Var] || a.IsShared(target) || isExcused(s, target))
			}
		}
	})
	uses := func(list []ir.Stmt) (count int) {
		ir.Inspect(list, func(e *ir.Expr) {
			if e.Var == l.Counter {
				count++
			}
		})
		return count
	}
	return contained && uses(a.Nest.Body) == uses([]ir.Stmt{l.Stmt})
}

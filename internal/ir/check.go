package ir

import (
	"errors"
	"fmt"
	"slices"
)

// Check reports the ways in which n is malformed. An error is a bug in whatever made or changed n.
func (n *Nest) Check() error {
	c := checker{nest: n, visible: slices.Clone(n.Privates)}
	for _, in := range n.Inductions {
		c.expect(in.Start, in.Var.Type)
		c.expect(in.Step, in.Var.Type)
		c.visible = append(c.visible, in.Var)
	}
	for _, own := range n.Copies {
		c.visible = append(c.visible, own.Var)
	}
	c.list(n.Body)
	return errors.Join(c.problems...)
}

type checker struct {
	nest     *Nest
	visible  []*Var
	open     []*Block
	problems []error
}

func (c *checker) require(ok bool, format string, args ...any) {
	if !ok {
		c.problems = append(c.problems, fmt.Errorf(format, args...))
	}
}

func (c *checker) list(list []Stmt) {
	outer := len(c.visible)
	for _, s := range list {
		c.stmt(s)
	}
	c.visible = c.visible[:outer]
}

func (c *checker) stmt(s Stmt) {
	switch s := s.(type) {
	case *Declare:
		c.expect(s.Value, s.Var.Type)
		c.require(s.Var.Origin == Local, "the input %s is declared", s.Var.Name)
		c.visible = append(c.visible, s.Var)
	case *Assign:
		c.require(len(s.Targets) == len(s.Values), "%d targets are given %d values", len(s.Targets), len(s.Values))
		for i, target := range s.Targets[:min(len(s.Targets), len(s.Values))] {
			c.expr(target)
			c.require(assignable(target), "%v cannot be assigned", target)
			c.expect(s.Values[i], target.Type)
		}
	case *If:
		c.expect(s.Cond, Bool.Type())
		c.list(s.Then)
		c.list(s.Else)
	case *Loop:
		c.expect(s.Cond, Bool.Type())
		c.list(s.Body)
		c.list(s.Post)
	case *Block:
		c.open = append(c.open, s)
		c.list(s.Body)
		c.open = c.open[:len(c.open)-1]
	case *Exit:
		c.require(slices.Contains(c.open, s.Block), "an exit is outside its block")
	case *Prefix:
		c.require(slices.Contains(c.nest.Scans, s.Scan) && slices.Contains(c.nest.Body, Stmt(s)), "the prefix of %v is out of place", s.Term)
		c.expect(s.Term, s.Scan.Kind.Type())
		c.visible = append(c.visible, s.Before, s.After)
	case *Reduce:
		c.require(slices.Contains(c.nest.Reductions, s.Reduction), "%v goes to an unknown reduction", s.Value)
		c.expect(s.Value, s.Reduction.Kind.Type())
		c.require((s.Position != nil) == (s.Reduction.Position != Opaque), "%v has a missing or surplus position", s.Value)
		if s.Position != nil {
			c.expect(s.Position, s.Reduction.Position.Type())
		}
	}
}

func assignable(e *Expr) bool {
	return e.Op == Index || e.Op == Field || e.Op == Deref || e.Op == Ref && e.Var.Origin == Local
}

func (c *checker) expect(e *Expr, want *Type) {
	c.expr(e)
	c.require(e.Kind() == want.Kind, "%v is a %v, not a %v", e, e.Type, want)
}

func (c *checker) expr(e *Expr) {
	if arity := operations[e.Op].arity; arity >= 0 && len(e.Args) != arity {
		c.require(false, "%v has %d operands, not %d", e.Op, len(e.Args), arity)
		return
	}
	for _, arg := range e.Args {
		c.expr(arg)
	}
	if e.Op == Ref {
		c.require(e.Var.Origin != Local || slices.Contains(c.visible, e.Var), "%v is not in scope", e)
	}
	if e.Op.IsArithmetic() {
		c.require(arithmeticIsTyped(e), "%v has the wrong types", e)
	} else {
		c.require(accessIsTyped(e), "%v has the wrong types", e)
	}
}

func arithmeticIsTyped(e *Expr) bool {
	if slices.ContainsFunc(e.Args, func(arg *Expr) bool { return !operations[e.Op].domain(arg.Kind()) }) {
		return false
	}
	x := e.Args[0]
	switch {
	case e.Op == Convert:
		return e.Kind().IsNumber()
	case e.Op == Bitcast:
		return e.Kind().IsNumber() && e.Kind().Size() == x.Kind().Size()
	case e.Op == Select:
		return x.Kind() == Bool && e.Args[1].Type == e.Type && e.Args[2].Type == e.Type
	case e.Op.IsShift():
		return x.Type == e.Type
	case e.Op.IsComparison():
		return e.Kind() == Bool && x.Type == e.Args[1].Type
	}
	return !slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.Type != e.Type })
}

func accessIsTyped(e *Expr) bool {
	switch e.Op {
	case Const:
		return e.Kind().IsScalar()
	case Library:
		return e.Kind() == Float64
	case Ref:
		return e.Kind() == e.Var.Type.Kind
	case Composite:
		return len(e.Args) == 0 && !e.Kind().IsScalar() || e.Kind().IsAggregate() && int64(len(e.Args)) == e.Type.Parts()
	}
	if len(e.Args) == 0 {
		return false
	}
	x := e.Args[0].Type
	subscripted := (x.Kind == Array || x.Kind == Slice) &&
		!slices.ContainsFunc(e.Args[1:], func(index *Expr) bool { return !index.Kind().IsInteger() })
	switch e.Op {
	case Index:
		return subscripted && e.Kind() == x.Elem.Kind
	case Reslice:
		return subscripted && e.Kind() == Slice && (len(e.Args) == 3 || len(e.Args) == 4)
	case Field:
		return x.Kind == Struct && e.Bits < uint64(len(x.Members)) && e.Kind() == x.Members[e.Bits].Type.Kind
	case Deref:
		return x.Kind == Pointer && e.Kind() == x.Elem.Kind
	case Address:
		return e.Kind() == Pointer && e.Type.Elem.Kind == x.Kind
	case IsNil:
		return e.Kind() == Bool && (x.Kind == Pointer || x.Kind == Slice)
	}
	return x.Kind == Slice && e.Kind() == Int64 // Len and Cap
}

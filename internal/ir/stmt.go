package ir

import (
	"go/token"
	"slices"
)

// Stmt is a statement: a pointer to one of the types of this file, until a target adds its own.
type Stmt interface {
	// Parts returns the statement's own expressions and the statement lists nested in it, for changing in place.
	Parts() ([]**Expr, []*[]Stmt)
}

// Declare makes a new local, which lives to the end of the enclosing list.
type Declare struct {
	Var   *Var
	Value *Expr
}

// Assign evaluates the operands of its targets and all its values, and then stores from left to right.
type Assign struct {
	Targets, Values []*Expr
}

// If chooses between two lists.
type If struct {
	Cond       *Expr
	Then, Else []Stmt
}

// Loop runs Body and then Post while Cond holds.
type Loop struct {
	Pos        token.Pos
	Cond       *Expr
	Body, Post []Stmt
	// Annotated is set when the loop has directives of its own, which may reorder its sums.
	Annotated bool
	// Independent is set, for a device, if threads could share the iterations.
	Independent *Independent
}

// Block is a list that an Exit inside it may leave.
type Block struct {
	Body []Stmt
}

// Exit continues after an enclosing block.
type Exit struct {
	Block *Block
}

// Reduce combines a term into a reduction, in the way that the reduction's form says.
type Reduce struct {
	Reduction *Reduction
	Value     *Expr
	Inverse   bool  // subtract, or clear bits
	Position  *Expr // for a minloc or maxloc, else nil
}

// Panic is a call of panic. The value is not kept: Go runs the iteration again to raise it.
type Panic struct {
	Pos token.Pos
}

// Parts implements Stmt.
func (s *Declare) Parts() ([]**Expr, []*[]Stmt) { return []**Expr{&s.Value}, nil }

// Parts implements Stmt.
func (s *Assign) Parts() ([]**Expr, []*[]Stmt) {
	var exprs []**Expr
	for i := range s.Targets {
		exprs = append(exprs, &s.Targets[i], &s.Values[i])
	}
	return exprs, nil
}

// Parts implements Stmt.
func (s *If) Parts() ([]**Expr, []*[]Stmt) { return []**Expr{&s.Cond}, []*[]Stmt{&s.Then, &s.Else} }

// Parts implements Stmt.
func (s *Loop) Parts() ([]**Expr, []*[]Stmt) { return []**Expr{&s.Cond}, []*[]Stmt{&s.Body, &s.Post} }

// Parts implements Stmt.
func (s *Block) Parts() ([]**Expr, []*[]Stmt) { return nil, []*[]Stmt{&s.Body} }

// Parts implements Stmt.
func (*Exit) Parts() ([]**Expr, []*[]Stmt) { return nil, nil }

// Parts implements Stmt.
func (s *Reduce) Parts() ([]**Expr, []*[]Stmt) {
	if s.Position == nil {
		return []**Expr{&s.Value}, nil
	}
	return []**Expr{&s.Value, &s.Position}, nil
}

// Parts implements Stmt.
func (*Panic) Parts() ([]**Expr, []*[]Stmt) { return nil, nil }

// Walk calls visit for every statement of list, each before those inside it.
func Walk(list []Stmt, visit func(Stmt)) {
	for _, s := range list {
		visit(s)
		_, lists := s.Parts()
		for _, inner := range lists {
			Walk(*inner, visit)
		}
	}
}

// Rewrite replaces every expression in n's body by what rule makes of it, operands first.
func (n *Nest) Rewrite(rule func(*Expr) *Expr) {
	done := map[*Expr]*Expr{}
	var rewrite func(e *Expr) *Expr
	rewrite = func(e *Expr) *Expr {
		if done[e] == nil {
			args := slices.Clone(e.Args)
			for i, arg := range args {
				args[i] = rewrite(arg)
			}
			done[e] = rule(e.With(args...))
		}
		return done[e]
	}
	Walk(n.Body, func(s Stmt) {
		exprs, _ := s.Parts()
		if loop, ok := s.(*Loop); ok {
			exprs = append(exprs, loop.Independent.Places()...)
		}
		for _, e := range exprs {
			*e = rewrite(*e)
		}
	})
}

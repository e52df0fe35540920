package ir

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gopar/gopar/internal/nest"
)

// String spells t, without the fields of its structs.
func (t *Type) String() string {
	var spelled strings.Builder
	for seen := map[*Type]bool{}; t.Elem != nil && !seen[t]; t = t.Elem {
		seen[t] = true
		spelled.WriteString(map[Kind]string{Array: fmt.Sprintf("[%d]", t.Len), Slice: "[]", Pointer: "*"}[t.Kind])
	}
	return spelled.String() + t.Kind.String()
}

// String spells e much as Go would, with every binary operation in parentheses.
func (e *Expr) String() string {
	args := make([]string, len(e.Args))
	for i, arg := range e.Args {
		args[i] = arg.String()
	}
	switch {
	case e.Op == Const:
		return e.Literal()
	case e.Op == Ref:
		return e.Var.Name + map[Origin]string{Start: ".start", Step: ".step"}[e.Var.Origin]
	case e.Op == Index:
		return args[0] + "[" + args[1] + "]"
	case e.Op == Reslice:
		return args[0] + "[" + strings.Join(args[1:], ":") + "]"
	case e.Op == Field:
		return args[0] + "." + e.Args[0].Type.Members[e.Bits].Name
	case e.Op == Convert:
		return e.Type.String() + "(" + args[0] + ")"
	case e.Op == Library:
		return "math." + Functions[e.Bits].Go + "(" + strings.Join(args, ", ") + ")"
	case e.Op == Composite:
		return e.Type.String() + "{" + strings.Join(args, ", ") + "}"
	case !e.Op.IsOperator():
		return e.Op.String() + "(" + strings.Join(args, ", ") + ")"
	case len(args) == 1:
		return "(" + e.Op.String() + args[0] + ")"
	}
	return "(" + args[0] + " " + e.Op.String() + " " + args[1] + ")"
}

// Literal spells the value of a constant, with enough digits to read it back.
func (e *Expr) Literal() string {
	switch k := e.Kind(); {
	case k == Bool:
		return strconv.FormatBool(e.Bits != 0)
	case k.IsFloat():
		return strconv.FormatFloat(e.Float(), 'g', -1, k.Width())
	case k.IsSigned():
		return strconv.FormatInt(e.Int(), 10)
	}
	return strconv.FormatUint(e.Bits, 10)
}

var formNames = map[nest.Form]string{
	nest.Add: "add", nest.Multiply: "multiply", nest.And: "and", nest.Or: "or", nest.Xor: "xor",
	nest.Min: "min", nest.Max: "max", nest.MathMin: "mathMin", nest.MathMax: "mathMax",
	nest.Less: "<", nest.LessEq: "<=", nest.Greater: ">", nest.GreaterEq: ">=",
}

// String lists the nest, as in the package's documentation.
func (n *Nest) String() string {
	p := printer{blocks: map[*Block]int{}}
	for _, in := range n.Inductions {
		p.linef("for %s %v from %v by %v", in.Var.Name, in.Var.Type, in.Start, in.Step)
	}
	for _, r := range n.Reductions {
		form := "last"
		if r.Source != nil {
			form = formNames[r.Source.Form]
		}
		p.linef("reduce %s %v by %s", r.Name(), r.Kind, form)
	}
	for _, v := range n.Privates {
		p.linef("private %s %v", v.Name, v.Type)
	}
	for _, s := range n.Body {
		p.stmt(s)
	}
	return p.text.String()
}

type printer struct {
	text   strings.Builder
	depth  int
	blocks map[*Block]int
}

func (p *printer) linef(format string, args ...any) {
	fmt.Fprintf(&p.text, strings.Repeat("\t", p.depth)+format+"\n", args...)
}

// braced prints first, and second after the given word unless it is empty.
func (p *printer) braced(head string, first []Stmt, word string, second []Stmt) {
	p.linef("%s {", head)
	p.indented(first)
	if len(second) > 0 {
		p.linef("} %s {", word)
		p.indented(second)
	}
	p.linef("}")
}

func (p *printer) indented(list []Stmt) {
	p.depth++
	for _, s := range list {
		p.stmt(s)
	}
	p.depth--
}

func (p *printer) stmt(s Stmt) {
	switch s := s.(type) {
	case *Declare:
		p.linef("var %s %v = %v", s.Var.Name, s.Var.Type, s.Value)
	case *Assign:
		p.linef("%s = %s", joined(s.Targets), joined(s.Values))
	case *If:
		p.braced("if "+s.Cond.String(), s.Then, "else", s.Else)
	case *Loop:
		p.braced("while "+s.Cond.String(), s.Body, "then", s.Post)
	case *Block:
		p.blocks[s] = len(p.blocks) + 1
		p.braced(fmt.Sprintf("b%d:", p.blocks[s]), s.Body, "", nil)
	case *Exit:
		p.linef("exit b%d", p.blocks[s.Block])
	case *Reduce:
		term := s.Value.String()
		if s.Inverse {
			term = "inverse " + term
		}
		if s.Position != nil {
			term += " at " + s.Position.String()
		}
		p.linef("%s <- %s", s.Reduction.Name(), term)
	case *Prefix:
		p.linef("%v, %v = prefix %v", s.Before.Ref(), s.After.Ref(), s.Term)
	case *Panic:
		p.linef("panic")
	}
}

func joined(exprs []*Expr) string {
	spelled := make([]string, len(exprs))
	for i, e := range exprs {
		spelled[i] = e.String()
	}
	return strings.Join(spelled, ", ")
}

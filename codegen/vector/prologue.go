package vector

import (
	"fmt"
	"go/token"
	"math"
	"slices"
	"strings"

	"github.com/gopar/gopar/internal/ir"
)

// prologue writes the statements in which a wrapper computes one instance's invariants.
type prologue struct {
	arithmetic
	wrapper  *wrapper
	instance *instance
	uses     map[*ir.Expr]int
	bound    map[*ir.Expr]string // the local that holds an expression
	declines []string            // conditions for returning at once, not yet written
}

func newPrologue(w *wrapper, in *instance) *prologue {
	p := &prologue{wrapper: w, instance: in, uses: map[*ir.Expr]int{}, bound: map[*ir.Expr]string{}}
	p.arithmetic = arithmetic{names: w.unit.scope, scalar: p.value}
	var count func(e *ir.Expr)
	count = func(e *ir.Expr) {
		if p.uses[e]++; p.uses[e] == 1 && e.Op.IsArithmetic() {
			for _, arg := range e.Args {
				count(arg)
			}
		}
	}
	for _, root := range in.roots() {
		count(root)
	}
	return p
}

// preconditions declines unless the instance's requirements hold, and cuts the count down to its limits.
func (p *prologue) preconditions() {
	for _, condition := range p.instance.Requires {
		p.require(condition)
	}
	for _, limit := range p.instance.Limits {
		p.statement("count = %s(count, %s)", p.names.Builtin("min"), p.scalar(limit).text)
	}
	// With a single iteration, what is the same in all of them may also be stored to.
	p.declineIf(binary(primary("count"), token.LSS, primary("2")))
}

var opposites = map[ir.Op]ir.Op{ir.Eq: ir.Ne, ir.Lt: ir.Ge}

func (p *prologue) require(condition *ir.Expr) {
	switch opposite, ok := opposites[condition.Op]; {
	case condition.Op == ir.Not:
		p.declineIf(p.value(condition.Args[0]))
	case ok && condition.Args[0].Kind().IsInteger():
		p.declineIf(p.operation(ir.Apply(opposite, condition.Args...)))
	default:
		p.declineIf(unary("!", p.value(condition)))
	}
}

func (p *prologue) declineIf(condition code) {
	if text := condition.within(token.LOR.Precedence()); !slices.Contains(p.declines, text) {
		p.declines = append(p.declines, text)
	}
}

func (p *prologue) flush() {
	if len(p.declines) > 0 {
		p.wrapper.linef("if %s {\n%s\n}", strings.Join(p.declines, " || "), p.wrapper.returning("0"))
		p.declines = nil
	}
}

// statement writes one that may rely on the requirements so far.
func (p *prologue) statement(format string, args ...any) {
	p.flush()
	p.wrapper.linef(format, args...)
}

// bind declares a local, and returns its name.
func (p *prologue) bind(hint, value string) string {
	name := p.wrapper.fresh(hint)
	p.statement("%s := %s", name, value)
	return name
}

// value spells e, first binding it to a local if it is shared or takes a statement.
func (p *prologue) value(e *ir.Expr) code {
	switch {
	case p.bound[e] != "":
	case e.Op == ir.Const:
		return p.constant(e)
	case p.instance.isCount(e):
		return primary("count")
	case !e.Op.IsArithmetic():
		return p.operand(e)
	case e.Op == ir.Select:
		cond, yes := p.value(e.Args[0]), p.value(e.Args[1])
		p.bound[e] = p.bind("t", p.typed(e.Args[2]).text)
		p.statement("if %s {\n%s = %s\n}", cond.text, p.bound[e], yes.text)
	case p.uses[e] > 1 && !isShort(e):
		p.bound[e] = p.bind("t", p.compute(e).text)
	default:
		return p.compute(e)
	}
	return primary(p.bound[e])
}

// isShort reports whether e reads better repeated than named, as j-1 does.
func isShort(e *ir.Expr) bool {
	return !e.Args[0].Op.IsArithmetic() && (e.Op == ir.Convert || e.Op == ir.Add && e.Args[1].Op == ir.Const)
}

func (p *prologue) operand(e *ir.Expr) code {
	o := p.instance.operands[e]
	if o == nil { // the length of a slice that is passed
		return called(p.names.Builtin("len"), p.wrapper.operandNames[p.instance.operands[e.Args[0]]])
	}
	name := p.wrapper.operandNames[o]
	switch {
	case isBasic(o.goType, e.Kind()):
		return primary(name)
	case basicOf(o.goType) != nil:
		return p.converted(e.Kind(), primary(name))
	}
	return unary("*", primary(fmt.Sprintf("(*%s)(%s.Pointer(&%s))", p.typeName(e.Kind()), p.wrapper.unit.unsafe, name)))
}

func (p *prologue) math(function string, args ...string) code {
	return called(p.wrapper.unit.math+"."+function, args...)
}

func (p *prologue) constant(e *ir.Expr) code {
	if x := e.Float(); e.Kind().IsFloat() && (math.IsNaN(x) || math.IsInf(x, 0) || x == 0 && math.Signbit(x)) {
		return p.math(exported(e.Kind().String())+"frombits", fmt.Sprintf("%#x", e.Bits))
	}
	return p.literal(e)
}

var mathNames = map[ir.Op]string{
	ir.Abs: "Abs", ir.Sqrt: "Sqrt", ir.Floor: "Floor", ir.Ceil: "Ceil", ir.Trunc: "Trunc", ir.RoundToEven: "RoundToEven",
	ir.MathMin: "Min", ir.MathMax: "Max", ir.Copysign: "Copysign", ir.FMA: "FMA",
}

func (p *prologue) compute(e *ir.Expr) code {
	if e.Op.IsOperator() || e.Op == ir.Convert {
		return p.operation(e)
	}
	if e.Op == ir.FMA && e.Kind() == ir.Float32 { // by way of float64 it would round twice
		return called(p.names.Runtime("MulAdd"), p.typed(e.Args[0]).text, p.typed(e.Args[1]).text, p.typed(e.Args[2]).text)
	}
	var args []string
	for _, arg := range e.Args {
		x := p.typed(arg)
		if mathNames[e.Op] != "" && e.Kind() == ir.Float32 { // it was narrowed, which is exact both ways
			x = p.converted(ir.Float64, x)
		}
		args = append(args, x.text)
	}
	switch from := e.Args[0].Kind(); {
	case e.Op == ir.Bitcast && from.IsFloat():
		return p.converted(e.Kind(), p.math(exported(from.String())+"bits", args...))
	case e.Op == ir.Bitcast:
		return p.math(exported(e.Kind().String())+"frombits", called(p.names.Builtin(from.String()), args...).text)
	case mathNames[e.Op] != "" && e.Kind() == ir.Float32:
		return p.converted(ir.Float32, p.math(mathNames[e.Op], args...))
	case mathNames[e.Op] != "":
		return p.math(mathNames[e.Op], args...)
	}
	name := e.Op.String() // min or max
	if p.names.Builtin(name) == name || e.Kind() == ir.Int64 {
		return called(p.names.Builtin(name), args...)
	}
	return called(p.wrapper.unit.slices+"."+exported(name), "[]"+p.typeName(e.Kind())+"{"+strings.Join(args, ", ")+"}")
}

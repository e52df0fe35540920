package cuda

import (
	"fmt"

	"github.com/gopar/gopar/internal/ir"
	"github.com/gopar/gopar/internal/kernel"
)

// An accumulator is a variable that a team's loop reduces into.
//
// Unless its order shows, a member runs its share of the iterations on the variable itself, and keeps the result. Then
// the members merge what they have kept. Where ties show, a value comes with its rank: 1 + the iteration that gave it.
type accumulator struct {
	*ir.Accumulator
	name, scalar    string
	value, position code
}

func (p *printer) newAccumulator(a *ir.Accumulator) accumulator {
	own := accumulator{Accumulator: a, name: p.names.fresh(a.Source.Target.Text), scalar: p.types.scalar(a.Value.Kind()), value: p.expr(a.Value)}
	if a.Position != nil {
		own.position = p.expr(a.Position)
	}
	return own
}

// A heldElement is an accumulator in memory, with the variable that stands in for it.
type heldElement struct {
	*ir.Expr
	element  code
	variable string
}

func (p *printer) hold(e *ir.Expr) heldElement {
	h := heldElement{e, p.expr(e), p.names.fresh("held")}
	p.line("const %s %sbefore = %s;\n%[1]s %[2]s = %[2]sbefore;", p.types.scalar(e.Kind()), h.variable, h.element.text)
	return h
}

// putBack stores only what has changed, since an iteration that makes no update may have no right to the element.
func (p *printer) putBack(h heldElement) {
	now, before := atom(h.variable), atom(h.variable+"before")
	if k := h.Kind(); k.IsFloat() {
		now, before = p.bitcast(k, k.Unsigned(), now), p.bitcast(k, k.Unsigned(), before)
	}
	p.line("%sif (%s != %s) %s = %s;", p.once(), now.text, before.text, h.element.text, h.variable)
}

// holder returns the variable that stands in for e, or "".
func (p *printer) holder(e *ir.Expr) string {
	if p.sharing != nil {
		for _, h := range p.sharing.held {
			if kernel.IsSame(h.Expr, e) {
				return h.variable
			}
		}
	}
	return ""
}

func (a accumulator) identity() *ir.Expr { return identity(a.Source.Form, a.Value.Kind()) }

func (p *printer) accumulate(a accumulator, total, x code) code {
	return p.combine(a.Source.Form, a.Value.Kind(), total, x)
}

// seed spells what each share of the iterations starts from.
func (p *printer) seed(a accumulator) code {
	if none := a.identity(); none != nil {
		return p.constant(none)
	}
	return atom(a.name + "start")
}

// A rankedPart is a field of the struct that holds a value with its rank, and the variable that a member has it in.
type rankedPart struct {
	field, variable string
	kind            ir.Kind
}

func (p *printer) rankedParts(a accumulator) []rankedPart {
	parts := []rankedPart{{"rank", a.name + "rank", ir.Uint64}, {"value", a.value.text, a.Value.Kind()}}
	if a.Position != nil {
		parts = append(parts, rankedPart{"position", a.position.text, a.Position.Kind()})
	}
	return parts
}

func (p *printer) startExact(a accumulator) {
	p.line("const %s %sstart = %s;", a.scalar, a.name, a.value.text)
	if !a.IsRanked() {
		p.line("%s %skept = %s;", a.scalar, a.name, p.seed(a).text)
		return
	}
	var fields, values string
	for _, part := range p.rankedParts(a) {
		fields += fmt.Sprintf("%s %s; ", p.types.scalar(part.kind), part.field)
		values += part.variable + ", "
	}
	p.line("u64 %srank = 0;\nstruct { %s} %[1]skept = {%[3]s}, %[1]sother;", a.name, fields, values[:len(values)-2])
}

// inOwnShare prints the start of some iterations that a member runs in ascending order. It returns the function that prints their end.
func (p *printer) inOwnShare() (keep func()) {
	exact := p.sharing.exact
	for _, a := range exact {
		if p.line("%s = %s;", a.value.text, p.seed(a).text); a.IsRanked() {
			p.line("%srank = 0;", a.name)
		}
	}
	return func() {
		for _, a := range exact {
			if a.IsRanked() {
				p.keepWinner(a, func(part rankedPart) string { return part.variable })
			} else {
				p.line("%skept = %s;", a.name, p.accumulate(a, atom(a.name+"kept"), a.value).text)
			}
		}
	}
}

// noteWinner follows an assignment to target.
func (p *printer) noteWinner(target *ir.Expr) {
	if p.sharing == nil {
		return
	}
	for _, a := range p.sharing.exact {
		if a.IsRanked() && kernel.IsSame(a.Value, target) {
			p.line("%srank = step + 1;", a.name)
		}
	}
}

// keepWinner prints the merge of what a member has kept with another ranked value.
func (p *printer) keepWinner(a accumulator, other func(rankedPart) string) {
	for _, part := range p.rankedParts(a) {
		p.line("%sother.%s = %s;", a.name, part.field, other(part))
	}
	wins := p.secondWins(&ir.Reduction{Source: a.Source, Kind: a.Value.Kind()}, a.name+"kept", a.name+"other", "value", []string{"rank"})
	p.line("if (%s) %skept = %[2]sother;", wins, a.name)
}

// finishExact gives the variable, in each member, its value after the loop.
func (p *printer) finishExact(a accumulator) {
	if !a.IsRanked() {
		result := p.foldTeam(a, a.name+"kept")
		if a.identity() != nil {
			result = p.accumulate(a, atom(a.name+"start"), result)
		}
		p.line("%s = %s;", a.value.text, result.text)
		return
	}
	if p.crew == wholeTeam {
		p.line("for (u32 span = team / 2; span > 0; span /= 2) {")
		p.keepWinner(a, func(part rankedPart) string {
			return p.post(0, part.kind, a.name+"kept."+part.field)("member ^ span").text
		})
		p.line("}")
	}
	for _, part := range p.rankedParts(a)[1:] {
		p.line("%s = %skept.%s;", part.variable, a.name, part.field)
	}
}

// foldTeam prints the fold by halves of each member's variable x, and spells the result.
func (p *printer) foldTeam(a accumulator, x string) code {
	if p.crew != wholeTeam {
		return atom(x)
	}
	kind := a.Value.Kind()
	p.line("for (u32 span = team / 2; span > 0; span /= 2) {")
	p.line("const %s other = %s;", a.scalar, p.post(0, kind, x)("member ^ span").text)
	p.line("%s = %s;\n}", x, p.accumulate(a, atom(x), atom("other")).text)
	if kind.IsFloat() { // the members could disagree on a NaN's payload
		return p.post(0, kind, x)("0")
	}
	return atom(x)
}

package cuda

import (
	"fmt"

	"github.com/gopar/gopar/internal/ir"
)

// copied describes an operand of which each thread has a copy, as a run of scalars: bytes, unless it is reduced.
type copied struct {
	*ir.Copy
	kind                    ir.Kind
	scalar, original, count string
	// all points to the copies, which follow each other.
	all string
}

func (p *printer) copied(own *ir.Copy) copied {
	o := p.Operand(own.Of)
	c := copied{Copy: own, kind: ir.Uint8, all: p.variable(o.Var) + "copies"}
	if own.Reduction != nil {
		c.kind = o.Var.Type.Innermost().Kind
	}
	name := p.variable(o.Var)
	c.scalar = p.types.scalar(c.kind)
	c.count = fmt.Sprintf("sizeof(%s) / sizeof(%s)", p.types.name(o.Var.Type.Elem, false), c.scalar)
	if o.Var.Type.Kind == ir.Slice {
		c.count, name = name+".len * ("+c.count+")", name+".at"
	}
	c.original = fmt.Sprintf("((GLOBAL %s *)%s)", c.scalar, name)
	return c
}

// startCopy declares the thread's copy, and fills it.
func (p *printer) startCopy(c copied) {
	own := p.variable(c.Var)
	p.line("const u64 %ssize = %s;", own, c.count)
	p.line("GLOBAL %s *%sscalars = %s + thread * %[2]ssize;", c.scalar, own, c.all)
	seed := c.original + "[e]"
	if c.Reduction != nil && identity(c.Reduction.Form, c.kind) != nil {
		seed = p.constant(identity(c.Reduction.Form, c.kind)).text
	}
	p.line("for (u64 e = 0; e < %ssize; e++) %[1]sscalars[e] = %s;", own, seed)
	start := fmt.Sprintf("(GLOBAL %s *)%sscalars", p.types.name(c.Var.Type.Elem, false), own)
	if c.Var.Type.Kind == ir.Slice {
		start = fmt.Sprintf("{%s, %s.len, %[2]s.len}", start, p.expr(c.Of).text)
	}
	p.declare(c.Var, start)
}

// gatherCopies prints the body of the entry point that merges the copies into the operands, in source order.
func (p *printer) gatherCopies() {
	p.unpackInputs()
	for _, own := range p.Nest.Copies {
		c := p.copied(own)
		p.line("for (u64 e = (u64)BLOCK * BLOCK_SIZE + THREAD, size = %s; e < size; e += (u64)BLOCKS * BLOCK_SIZE) {", c.count)
		if c.Reduction == nil {
			p.line("%s[e] = %s[(threads0 - 1) * size + e];\n}", c.original, c.all)
			continue
		}
		p.line("%s total = %s[e];", c.scalar, c.original)
		p.line("for (u64 t = 0; t < threads0; t++) total = %s;", p.combine(c.Reduction.Form, c.kind, atom("total"), atom(c.all+"[t * size + e]")).text)
		p.line("%s[e] = total;\n}", c.original)
	}
}

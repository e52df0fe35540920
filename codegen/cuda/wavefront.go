package cuda

import (
	"fmt"

	"github.com/gopar/gopar/internal/ir"
)

// A wavefront's entry point is started once for each phase, with a block for each band of rows. In outline:
//
//	for (u64 step = (phase - BLOCK) * stretch; stretch times; step++) {
//		const u64 k1 = step - lag * k0;
//		if (k1 == 0) { what precedes the inner loop }
//		else if (k1 <= columns) { if (j < n) { the inner loop's body; j++ } }
//		else if (k1 == columns + 1) { what follows it }
//		GLOBAL_BARRIER;
//	}
//
// A row's variables stay in registers during a launch, and wait in memory for the next.

// wavefrontParameters are those that the runtime's Wavefront adds.
const wavefrontParameters = "u64 columns, u64 stretch, GLOBAL u64 *saved, u64 phase"

// wavefront prints the function that runs a block's steps in one phase.
func (p *printer) wavefront(name string) {
	w := p.Wavefront
	p.line("\nDEVICE %s %s(PARAMETERS(), const bool checked) {", map[bool]string{false: "void", true: "Totals"}[len(p.totals) > 0], name)
	p.unpackInputs()
	if p.labelCount = 0; len(p.totals) > 0 {
		p.startTotals()
	}
	p.line("const u64 top = (u64)BLOCK * BLOCK_SIZE, k0 = top + THREAD, begin = (phase - BLOCK) * stretch;")
	p.line("const bool busy = phase >= BLOCK && begin + stretch > %d * top && begin < %[1]d * (minU64(top + BLOCK_SIZE, count0) - 1) + columns + 2;", w.Lag)
	p.declareCounters()
	for _, v := range w.Locals {
		p.declare(v, p.initialiser(ir.Zero(v.Type)))
	}
	p.line("for (u64 step = begin; step < begin + (busy ? stretch : 0); step++) {")
	p.line("const u64 k1 = step - %d * k0;\nif (k0 < count0 && k1 <= columns + 1) {", w.Lag)
	p.line("if (k1 == 0) {")
	p.list(w.Before)
	p.line("} else {\nif (step == begin) {")
	for i, v := range w.Saved {
		p.line("%s = *(GLOBAL %s *)(saved + %d * count0 + k0);", p.variable(v), p.types.scalar(v.Type.Kind), i)
	}
	p.list(w.Views)
	p.line("}\nif (k1 <= columns) {")
	p.line("if (%s) {\n{", p.expr(w.Columns.Cond).text)
	p.list(w.Columns.Body)
	p.line("}")
	p.list(w.Columns.Post)
	p.line("}\n} else {")
	p.list(w.After)
	p.line("}\n}\n}\ndone:;\nGLOBAL_BARRIER;\n}")
	p.line("if (busy && k0 < count0 && begin + stretch - 1 - %d * k0 <= columns) {", w.Lag)
	for i, v := range w.Saved {
		p.line("*(GLOBAL %s *)(saved + %d * count0 + k0) = %s;", p.types.scalar(v.Type.Kind), i, p.variable(v))
	}
	p.line("}\nreturn%s;\n}", map[bool]string{true: " totals"}[len(p.totals) > 0])
}

// wavefront spells the call that chooses the phases. It returns the number of blocks.
func (l *launcher) wavefront() string {
	columns := l.Columns
	if trips := l.Wavefront.Trips; trips != nil {
		columns = l.integer(*trips)
		l.line("%s.Require(%s)", l.launch, l.bounded)
	}
	return fmt.Sprintf("%s.Wavefront(%s, %s, %d, %d)", l.launch, l.Count, columns, l.Wavefront.Lag, len(l.Wavefront.Saved))
}

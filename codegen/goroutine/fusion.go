package goroutine

import (
	"fmt"

	"github.com/gopar/gopar/codegen/cuda"
	"github.com/gopar/gopar/internal/plan"
)

// Fused loops keep their own text. Each is set up as usual, and then hands its call to a
// gopar.Fusion instead of running it. The runtime interleaves the bound functions:
//
//	var fusion gopar.Fusion
//	{
//		..                                  // the first loop, up to Bind
//		if fusion.Begin(call, false) {
//			fusion.Require(the loop cannot panic)
//			fusion.Writes(-1, gopar.Elements(a).At(1, 1))
//		} else {
//			call.Run()
//			call.End()
//		}
//	}
//	{ .. }                                  // the second, with Add for Begin
//	if fusion.Open() {
//		fusion.Run()
//		fusion.Next().End()                 // for each loop, after merging its reductions
//		fusion.Next().End()
//	}
//
// A later loop that turns out to run in place does that last step first, for the loops before it.

// A fusing is a plan.Fusion, being written.
type fusing struct {
	*plan.Fusion
	name, rowsChecked string
	// endings has what ends the call of each member that has been written.
	endings code
}

// openFusion is called before each loop is written. It returns the text that precedes the first of a Fusion.
func (w *rewriter) openFusion(l *plan.Loop) (opening string) {
	if l.Fusion == nil {
		w.fusing = nil
	}
	if l.Fusion == nil || l.Fusion.Index(l) > 0 {
		return ""
	}
	w.fusing = &fusing{Fusion: l.Fusion, name: w.names.Fresh("fusion")}
	if l.Fusion.RowsHold != nil {
		w.fusing.rowsChecked = w.names.Fresh("fused rows checked")
		w.insert(l.Fusion.RowsHold, fmt.Sprintf("{\n%s := %s\n", w.fusing.rowsChecked, w.names.Builtin("false")), "\n}")
	}
	return fmt.Sprintf("{\n// The next %d loops make one pass over their data, unless they are short or a guard fails.\nvar %s %s\n",
		len(l.Fusion.Members), w.fusing.name, w.names.Runtime("Fusion"))
}

// closeFusion returns the text that follows the last loop of a Fusion.
func (w *rewriter) closeFusion(l *plan.Loop) string {
	if l.Fusion == nil || l.Fusion.Index(l) < len(l.Fusion.Members)-1 {
		return ""
	}
	return "\n" + w.runFused(l) + "}"
}

// runFused returns what runs and ends the calls that are waiting before l, or "" if there can be none.
func (w *rewriter) runFused(l *plan.Loop) string {
	f := w.fusing
	if f == nil || f.endings.Len() == 0 {
		return ""
	}
	return fmt.Sprintf("if %s.Open() {\n%s%[1]s.Run()\n%[3]s}\n", f.name, w.text.Pin(l.Header.Stmt.Pos()), f.endings.String())
}

// nothingWaits spells the condition that no earlier loop is waiting to be run, or is "" if none can be.
func (w *rewriter) nothingWaits() string {
	if w.fusing == nil || w.fusing.endings.Len() == 0 {
		return ""
	}
	return "!" + w.fusing.name + ".Open()"
}

// rowsUnknown spells the condition that the Fusion has not found the loop's rows apart, or is "" if it cannot have.
func (r *renderer) rowsUnknown() string {
	if f := r.fusing; f != nil && f.Members[f.Index(r.loop)].RowsCovered {
		return "!" + f.name + ".Passing()"
	}
	return ""
}

// runOrFuse writes what hands a bound call to the Fusion, and otherwise what run writes.
func (t *task) runOrFuse(out *code, run func()) {
	f := t.fusing
	if f == nil {
		run()
		return
	}
	r, index := t.caller.withNames(t.names.Nested()), f.Index(t.loop)
	if index > 0 {
		out.line("if %s.Add(%s) {", f.name, t.call)
	} else {
		var conditions []string
		for _, pointer := range f.NotNil {
			conditions = append(conditions, r.names.NotNil(pointer.Name()))
		}
		lists := r.names.Builtin(fmt.Sprint(len(f.Rows) > 0 && f.RowsHold == nil))
		out.line("if %s {", allOf(append(conditions, fmt.Sprintf("%s.Begin(%s, %s)", f.name, t.call, lists))...))
		r.requireRowsApart(out, t.counted)
	}
	if f.Members[index].MustNotPanic {
		safe := r.names.Fresh("cannot panic")
		out.line("var %s %s", safe, r.names.Builtin("bool"))
		out.add(cuda.CannotPanic(t.loop.Device.Kernels, t.loop.Device.Constants, r.site(t.counted), safe))
		out.line("%s.Require(%s)", f.name, safe)
	}
	r.listUses(out, t.counted, f.Members[index])
	out.line("} else {")
	run()
	out.line("}")

	pin := t.text.Pin(t.loop.Header.Stmt.Pos())
	if t.merges.Len() == 0 {
		f.endings.line("%s%s.Next().End()", pin, f.name)
	} else {
		f.endings.line("{\n%s := %s.Next()\n%s%s%s%[1]s.End()\n}", t.call, f.name, t.resultCells, t.merges.String(), pin)
	}
}

func (r *renderer) requireRowsApart(out *code, c *counting) {
	f := r.fusing
	switch {
	case f.rowsChecked != "":
		out.when("!"+f.rowsChecked, func() { out.line("%s = %s", f.rowsChecked, r.checkRows(out, c, f.name, f.Rows)) })
		out.line("%s.Require(%s)", f.name, f.rowsChecked)
	case len(f.Rows) > 0:
		out.line("%s.Require(%s)", f.name, r.checkRows(out, c, f.name, f.Rows))
	}
}

// listUses tells the runtime what a member shares with the others. If that cannot be computed, the loops run unfused.
func (r *renderer) listUses(out *code, c *counting, m *plan.Member) {
	s, fusion := r.speller(c), r.fusing.name
	var uses code
	for _, use := range m.Uses {
		memory := ""
		if use.Memory != nil {
			memory, _ = s.Memory(*use.Memory, nil)
		}
		for _, p := range use.Provided {
			uses.line("%s.Require(%s >= 0)", fusion, s.Int(p))
		}
		uses.line("%s.%s(%d, %s)", fusion, verbOf(use.Write), use.Class, r.span(s, memory, use.Box))
	}
	if len(s.Conditions) == 0 {
		out.add(uses.String())
		return
	}
	out.line("if %s {\n%s} else {\n%s.Require(%s)\n}", s.Condition(), uses.String(), fusion, r.names.Builtin("false"))
}

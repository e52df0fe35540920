package goroutine

import (
	"fmt"
	"go/ast"
	"slices"
)

// In a wavefront the runtime tells each row which of its columns to run. Where rows run in tiles, it calls the task once
// for each tile, when the tiles that this needs are complete:
//
//	for k := task.Lo; k < task.Hi; k++ {
//		task.Row(k)
//		i := first + k
//		from, to := task.Tile(count)
//		for c := from; c < to; c++ { j := 1 + c; .. }
//	}
//
// A row that carries values along its columns is a task of its own, and waits for the row before it as it goes:
//
//	for from, to := task.Strip(0, count); from < to; from, to = task.Strip(to, count) {
//		for c := from; c < to; c++ { j := 1 + c; .. }
//	}
//	if !task.Follows() { return }

// startWavefront writes what tells the runtime of the nest's shape.
func (r *renderer) startWavefront(out *code, c *counting, call string) {
	w, s := r.loop.Wavefront, r.speller(c)
	width := s.Int(w.Width)
	if len(s.Conditions) > 0 {
		name := r.names.Fresh("width")
		out.line("%s := 0\nif %s {\n%[1]s = %[3]s\n}", name, s.Condition(), width)
		width = name
	}
	out.line("%s.Wavefront(%s, %d, %d, %s)", call, width, w.Skew, w.Margin, r.names.Builtin(fmt.Sprint(w.NoBands == nil)))
}

// followWavefront makes the task's inner loop run the columns that the runtime gives it.
func (t *task) followWavefront(how iterating) iterating {
	w := t.loop.Wavefront
	t.replaced[w.Columns.Statement()] = (*renderer).columns
	if w.NoBands == nil {
		how.head = func(out *code, k string) { out.line("%s.Row(%s)", t.task, k) }
	}
	return how
}

func (r *renderer) columns() string {
	w := r.loop.Wavefront
	r = r.nested()
	var out code
	out.line("{")
	c, count := r.begin(&out, w.Columns, r.names.Fresh("count"))
	out.line("%s := %s", c.count, count)
	for _, induction := range outerInductions(c) {
		first := r.names.Fresh("first " + induction.Var.Name())
		out.line("%s := %s", first, c.first[induction.Var])
		c.first[induction.Var] = first
	}
	from, to := r.names.Fresh("from"), r.names.Fresh("to")
	how := iterating{from: from, to: to, label: r.relabel(c.Jumps.Continues, "next column", false)}
	if w.NoBands == nil {
		out.line("%s, %s := %s.Tile(%s)", from, to, r.task, c.count)
		r.someColumns(&out, c, how)
		return out.String() + "}"
	}
	if label := r.relabel(c.Jumps.Breaks, "strips", true); label != "" {
		out.line("%s:", label)
	}
	out.line("for %s, %s := %s.Strip(0, %s); %[1]s < %[2]s; %[1]s, %[2]s = %[3]s.Strip(%[2]s, %[4]s) {", from, to, r.task, c.count)
	r.someColumns(&out, c, how)
	for _, induction := range outerInductions(c) {
		out.line("%s = %s", r.variable(induction.Var), r.valueAt(c, induction.Var, to))
	}
	out.line("}\nif !%s.Follows() {\nreturn\n}", r.task)
	return out.String() + "}"
}

func (r *renderer) someColumns(out *code, c *counting, how iterating) {
	if c.Kernel != nil {
		how.from += " + " + r.kernel(out, c, run{first: how.from, count: how.to + " - " + how.from, guard: r.guard(c)})
	}
	r.iterate(out, c, how)
}

// relabel gives a new label to the jumps that have one, or to all. It returns "" if there are none.
func (r *renderer) relabel(jumps []*ast.BranchStmt, hint string, all bool) (label string) {
	jumps = slices.DeleteFunc(slices.Clone(jumps), func(jump *ast.BranchStmt) bool { return !all && jump.Label == nil })
	if len(jumps) > 0 {
		label = r.names.Fresh(hint)
	}
	for _, jump := range jumps {
		r.replace(jump, jump.Tok.String()+" "+label)
	}
	return label
}

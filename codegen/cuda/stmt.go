package cuda

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gopar/gopar/internal/ir"
	"github.com/gopar/gopar/internal/kernel"
)

// printer prints the program of one kernel.
type printer struct {
	*kernel.Kernel
	scope
	types     typeTable
	functions functionTable
	rows      map[string]string // the variables that hold rows, by the text that looks them up
	totals    []*total
	sums      []*orderedSum
	running   []running

	out *strings.Builder
	// atomically is set in the function whose threads share their copies of arrays.
	atomically bool
	crew       crew
	sharing    *sharing // nil outside a loop that a team shares
	boardSlots int      // how many values each member of a team posts at once
	// unchecked is set in the function for tiles, which run only where no check can fail.
	unchecked bool
	// checked holds the checks that the current statement has made.
	checked []string
}

// line prints lines. The program is indented as a whole, afterwards.
func (p *printer) line(format string, args ...any) { fmt.Fprintf(p.out, format+"\n", args...) }

// collect returns what print prints. Its checks do not count for what follows.
func (p *printer) collect(write func()) string {
	outer, checked := p.out, slices.Clone(p.checked)
	p.out = &strings.Builder{}
	write()
	inner := p.out.String()
	p.out, p.checked = outer, checked
	return inner
}

// check prints a check, unless it is in a function, where none can fail.
func (p *printer) check(condition code) {
	if p.function == nil && !p.unchecked && !slices.Contains(p.checked, condition.text) {
		p.checked = append(p.checked, condition.text)
		p.line("%s", p.failUnless(condition.text))
	}
}

func (p *printer) failUnless(condition string) string {
	if p.sharing == nil || p.crew != wholeTeam {
		return "CHECK(" + condition + ")"
	}
	p.sharing.mayFail = true
	return fmt.Sprintf("CHECK_MEMBER(%s, %s)", condition, p.sharing.giveUp)
}

func (p *printer) newLabel(prefix string) string {
	p.labelCount++
	return prefix + strconv.Itoa(p.labelCount)
}

func (p *printer) variable(v *ir.Var) string {
	if p.variables[v] == "" {
		p.variables[v] = p.names.fresh(v.Name)
	}
	return p.variables[v]
}

func (p *printer) declare(v *ir.Var, value string) {
	p.line("%s %s = %s;", p.types.name(v.Type, p.IsLocal(v.Ref())), p.variable(v), value)
}

func (p *printer) list(list []ir.Stmt) {
	for _, s := range list {
		if p.checked = nil; p.crew == threadInOrder || !p.Team.LaneKeeping[s] {
			p.stmt(s)
		}
	}
	p.checked = nil
}

func (p *printer) stmt(s ir.Stmt) {
	switch s := s.(type) {
	case *ir.Declare:
		if value := p.initialiser(s.Value); p.used[s.Var] {
			p.declare(s.Var, value)
		}
	case *ir.Assign:
		p.assign(s)
	case *ir.If:
		p.line("if (%s) {", p.expr(s.Cond).text)
		if p.list(s.Then); len(s.Else) > 0 {
			p.line("} else {")
			p.list(s.Else)
		}
		p.line("}")
	case *ir.Loop:
		p.loop(s)
	case *ir.Block:
		p.labels[s] = p.newLabel("end")
		p.line("{")
		p.list(s.Body)
		p.line("}\n%s:;", p.labels[s])
	case *ir.Exit:
		if p.function != nil && s.Block == p.function.End {
			p.returnResult()
		} else {
			p.line("goto %s;", p.labels[s.Block])
		}
	case *kernel.Call:
		p.callFunction(s)
	case *ir.Reduce:
		p.reduce(s)
	case *ir.Panic:
		p.line("%s // a call of panic", p.failUnless("0"))
	}
}

func (p *printer) assign(s *ir.Assign) {
	if own := p.sharedCopy(s.Targets[0]); own != nil {
		p.updateAtomically(p.copied(own), s.Targets[0], p.expr(s.Values[0]))
		return
	}
	if p.leaveTerms(s) {
		return
	}
	targets, values := make([]code, len(s.Targets)), make([]code, len(s.Targets))
	for i, target := range s.Targets {
		value := s.Values[i]
		switch {
		case value.Op == ir.Composite && !value.Kind().IsAggregate() && target.Op == ir.Ref:
			nothing := &ir.Var{Name: "nil", Type: value.Type}
			p.line("%s %s = %s;", p.types.name(value.Type, p.IsLocal(target)), p.variable(nothing), p.initialiser(value))
			values[i] = p.expr(nothing.Ref())
		case len(s.Targets) == 1:
			values[i] = p.expr(value)
		default:
			values[i] = p.temporary(value)
		}
		if len(s.Targets) == 1 || target.Op == ir.Ref || p.holder(target) != "" {
			targets[i] = p.expr(target)
		} else {
			targets[i] = unary("*", p.temporary(target.Pointer()))
		}
	}
	p.store(s, targets, values)
}

func (p *printer) loop(s *ir.Loop) {
	p.lookUpRows(s)
	defer clear(p.rows)
	for depth, level := range p.Levels {
		if at := slices.IndexFunc(level.Loops, func(l *kernel.Loop) bool { return l.Stmt == s }); at >= 0 {
			p.sharedLoop(depth, level.Loops[at])
			return
		}
	}
	if l := p.sharedBy(s); l != nil {
		p.teamLoop(l)
		return
	}
	var cond code
	checks := p.collect(func() { cond = p.expr(s.Cond) })
	post := p.collect(func() { p.list(s.Post) })
	header, simplePost := cond.text, ""
	if checks != "" {
		header = ""
	}
	if strings.Count(post, "\n") == 1 && endsIn[*ir.Assign](s.Post) {
		simplePost, post = strings.TrimSuffix(post, ";\n"), ""
	}
	p.line("for (; %s; %s) {", header, simplePost)
	if checks != "" {
		p.line("%sif (!(%s)) break;", checks, cond.text)
	}
	p.list(s.Body)
	p.line("%s}", post)
}

func endsIn[S ir.Stmt](list []ir.Stmt) bool {
	if len(list) == 0 {
		return false
	}
	_, ok := list[len(list)-1].(S)
	return ok
}

// lookUpRows finds, before a loop, the rows that do not change in it. They are checked where they are used.
func (p *printer) lookUpRows(s *ir.Loop) {
	for _, row := range p.FixedRows[s] {
		var lookup code
		if p.collect(func() { lookup = p.expr(row) }); strings.HasSuffix(lookup.text, ")") { // or else it has a name already
			p.rows[lookup.text] = p.names.fresh("row")
			p.line("const %s %s = %s;", p.types.name(row.Type, false), p.rows[lookup.text], lookup.text)
		}
	}
}

// sharedLoop prints an inner loop of which the thread runs every threads-th iteration.
func (p *printer) sharedLoop(depth int, l *kernel.Loop) {
	p.share(depth, p.countIterations(l), func() {
		p.line("%s = %[1]sfirst + k%d;", p.variable(l.Counter), depth)
		p.list(l.Stmt.Body)
	})
}

// countIterations declares the first value of l's counter and the number of iterations, and names the latter.
func (p *printer) countIterations(l *kernel.Loop) string {
	kind, counter := l.Counter.Type.Kind, atom(p.variable(l.Counter))
	bound := p.expr(l.Bound)
	trips := p.apply(ir.Sub, kind, bound, counter)
	p.line("const u64 %sfirst = %[1]s, %[1]scount = %s ? %s : 0;", counter.text, p.apply(ir.Lt, kind, counter, bound).text, trips.text)
	return counter.text + "count"
}

// share prints a loop over the thread's own of a level's count iterations, in ascending order.
func (p *printer) share(depth int, count string, body func()) {
	if depth != p.Adjacent || !p.Unrolled {
		p.line("for (u64 k%d = thread%[1]d; k%[1]d < %s; k%[1]d += threads%[1]d) {\n%[3]s}", depth, count, p.collect(body))
		return
	}
	iteration := p.collect(body)
	p.line("// A whole warp takes 128 iterations at a time, so that each thread has four loads under way.")
	p.line("const u32 reach = !checked && threads%d %% 32 == 0 ? 96 : 0;", depth)
	p.line("for (u64 group = thread%d + thread%[1]d / 32 * reach; group < %s; group += threads%[1]d + threads%[1]d / 32 * reach) {", depth, count)
	p.line("if (reach != 0 && group + 96 < %s) {\n#pragma unroll", count)
	p.line("for (u32 ahead = 0; ahead <= 96; ahead += 32) {\nconst u64 k%d = group + ahead;\n%s}", depth, iteration)
	p.line("} else {\n#pragma unroll 1")
	p.line("for (u64 k%d = group; k%[1]d <= group + reach && k%[1]d < %s; k%[1]d += 32) {\n%[3]s}\n}\n}", depth, count, iteration)
}

// indent gives each line a tab for each brace that is open.
func indent(text string) string {
	var out strings.Builder
	depth := 0
	for line := range strings.Lines(text) {
		line = strings.TrimLeft(line, "\t")
		if strings.HasPrefix(line, "}") {
			depth--
		}
		if line != "\n" {
			out.WriteString(strings.Repeat("\t", depth))
		}
		if out.WriteString(line); strings.HasSuffix(line, "{\n") {
			depth++
		}
	}
	return out.String()
}

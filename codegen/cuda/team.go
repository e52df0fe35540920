package cuda

// This file prints the loop for teams. A team has a power of two of neighbouring threads, its members, which run
//
//	s := 0.0
//	for j := range n { s += a[i*n+j] * x[j] }
//	y[i] = s
//
// as, in outline:
//
//	if (n <= 32) {
//		each member computes a term, and all add the posted terms from left to right
//	} else {
//		for (u64 step = member; step < n; step += 32) lane += a[i*n+step] * x[step];
//		for (u32 span = 16; span > 0; span /= 2) lane += POSTED(lane, member ^ span);
//		s += POSTED(lane, 0);
//	}
//	if (member == 0) y[i] = s;
//
// A team of fewer than 32 makes the lanes in several passes along the row, in the order in which the fold pairs
// them: with 8 members lanes 0 to 7, then 16 to 23, 8 to 15 and 24 to 31. So it keeps at most 5 sums waiting.
// A thread on its own does the same, and needs no array.
//
// Outside the shared loops all members have the same values, and so take the same branches and fail the same
// checks. That lets them meet anywhere. One that fails a check inside goes on to the loop's end, and tells the others.

import (
	"fmt"
	"slices"

	"github.com/gopar/gopar/internal/ir"
	"github.com/gopar/gopar/internal/kernel"
)

// A crew says who runs an iteration, in the function being printed.
type crew int

const (
	threadInOrder  crew = iota // one thread, in source order
	threadInPasses             // one thread, which makes lanes as a team does
	wholeTeam
)

// sharing is the state of the printer inside a loop that a team shares.
type sharing struct {
	*kernel.TeamLoop
	sums    []accumulator // the ordered ones
	exact   []accumulator
	held    []heldElement
	count   string
	terms   map[*ir.Assign][]string // where updates leave their terms, unless they make them themselves
	giveUp  string                  // the label that a failed check goes to
	mayFail bool
}

// teamProgram prints the loop once more, and its entry point, for teams of at least two threads.
func (p *printer) teamProgram(entry string) {
	p.crew = wholeTeam
	p.iterations("teamIterations", ", LOCAL u64 *board")
	p.crew = threadInOrder
	qualifier := "RESTRICT"
	if p.Team.Waits { // a compiler would take it that no other member stores
		qualifier = ""
	}
	p.line("\nKERNEL void %s(PARAMETERS(%s)) {\nTEAM_BOARD(%d)", entry, qualifier, max(p.boardSlots, 1))
	p.runIterations(fmt.Sprintf("teamIterations(ARGUMENTS, board, %t)", p.Unhoisted))
	p.line("}")
}

// once returns what makes only the first member of a team run the statement after it, where all would.
func (p *printer) once() string {
	if p.crew == wholeTeam && p.sharing == nil {
		return "if (member == 0) "
	}
	return ""
}

// meet prints the point that no member passes until the others' loads and stores before it are done.
func (p *printer) meet() {
	if p.once() != "" && p.Team.Waits {
		p.line("MEET;")
	}
}

// store prints the last step of an assignment, after its checks.
func (p *printer) store(s *ir.Assign, targets, values []code) {
	if slices.ContainsFunc(s.Targets, p.IsShared) {
		p.meet()
		defer p.meet()
	}
	for i, target := range targets {
		once := ""
		if p.IsShared(s.Targets[i]) {
			once = p.once()
		}
		p.line("%s%s = %s;", once, target.text, values[i].text)
		p.noteWinner(s.Targets[i])
	}
}

// post prints what lets the other members read x. It returns the function that spells a member's.
func (p *printer) post(slot int, k ir.Kind, x string) (postedBy func(member string) code) {
	p.boardSlots = max(p.boardSlots, slot+1)
	args := fmt.Sprintf("%s, %d, %s", p.types.scalar(k), slot, x)
	p.line("POST(%s)", args)
	return func(member string) code { return atom("POSTED(" + args + ", " + member + ")") }
}

// sharedBy returns the plan of s if the function being printed does not simply run it in order.
func (p *printer) sharedBy(s *ir.Loop) *kernel.TeamLoop {
	if p.crew == threadInOrder {
		return nil
	}
	if l := p.Team.Loops[s]; l != nil && (p.crew == wholeTeam || l.InLanes) {
		return l
	}
	return nil
}

func (p *printer) teamLoop(l *kernel.TeamLoop) {
	p.line("{")
	s := &sharing{TeamLoop: l, count: p.countIterations(l.Loop)}
	if l.Stores {
		p.meet()
	}
	for _, e := range l.Held {
		s.held = append(s.held, p.hold(e))
	}
	p.sharing, p.checked = s, nil
	for _, a := range l.Accumulators {
		if own := p.newAccumulator(a); a.IsOrdered() {
			s.sums = append(s.sums, own)
		} else {
			s.exact = append(s.exact, own)
			p.startExact(own)
		}
	}
	loop := p.collect(func() {
		if len(s.sums) == 0 || !l.InLanes {
			p.leftToRight()
			return
		}
		p.line("if (%s <= 32) {\n%s} else {\n%s}", s.count, p.collect(p.leftToRight), p.collect(p.inLanes))
	})
	p.sharing = nil
	if s.mayFail {
		p.line("u32 stopped = 0;\n%sif (checked) { TELL_TEAM(stopped) }\nCHECK(!stopped)", loop)
	} else {
		p.out.WriteString(loop)
	}
	for _, own := range s.exact {
		p.finishExact(own)
	}
	if len(s.held) > 0 {
		p.meet()
	}
	for _, h := range s.held {
		p.putBack(h)
	}
	if l.Stores || len(s.held) > 0 {
		p.meet()
	}
	p.line("}")
}

// step prints the iteration of the shared loop whose number is in the variable step.
func (p *printer) step() {
	s := p.sharing
	p.line("%s = %[1]sfirst + step;", p.variable(s.Counter))
	if p.crew != wholeTeam {
		p.list(s.Stmt.Body)
		return
	}
	s.giveUp = p.newLabel("stop")
	p.line("{\n%s}\n%s:;", p.collect(func() { p.list(s.Stmt.Body) }), s.giveUp)
}

// steps prints a loop over every stride-th iteration, with the lines before and after around each.
func (p *printer) steps(first, stride, before, after string) {
	if p.crew == wholeTeam && !p.Unhoisted {
		p.line("#pragma unroll 4")
	}
	p.line("for (u64 step = %s; step < %s; step += %s) {\n%s%s%s}", first, p.sharing.count, stride, before, p.collect(p.step), after)
}

// leftToRight prints the shared loop with its float sums, if it has any, in source order.
func (p *printer) leftToRight() {
	s := p.sharing
	defer p.inOwnShare()()
	if len(s.Updates) == 0 || p.crew != wholeTeam {
		p.steps("member", "team", "", "")
		return
	}
	p.line("for (u64 batch = 0; batch < %s; batch += team) {\nconst u64 step = batch + member;", s.count)
	s.terms = map[*ir.Assign][]string{}
	for _, u := range s.Updates {
		for range u.Terms {
			term, kind := p.names.fresh("term"), u.Into.Value.Kind()
			s.terms[u.Stmt] = append(s.terms[u.Stmt], term)
			p.line("%s %s = %s;", p.types.scalar(kind), term, p.constant(identity(u.Into.Source.Form, kind)).text)
		}
	}
	p.line("if (step < %s) {\n%s}", s.count, p.collect(p.step))
	var additions []string
	for _, u := range s.Updates {
		for _, term := range s.terms[u.Stmt] {
			total, kind := p.expr(u.Into.Value), u.Into.Value.Kind()
			posted := p.post(len(additions), kind, term)("from")
			additions = append(additions, total.text+" = "+p.combine(u.Into.Source.Form, kind, total, posted).text+";")
		}
	}
	s.terms = nil
	p.line("for (u32 from = 0, end = (u32)minU64(team, %s - batch); from < end; from++) {", s.count)
	for _, addition := range additions {
		p.line("%s", addition)
	}
	p.line("}\n}")
}

// leaveTerms prints an update that only computes its terms, and reports whether s is one.
func (p *printer) leaveTerms(s *ir.Assign) bool {
	if p.sharing == nil || p.sharing.terms[s] == nil {
		return false
	}
	update := p.sharing.Updates[slices.IndexFunc(p.sharing.Updates, func(u *kernel.Update) bool { return u.Stmt == s })]
	for i, term := range update.Terms {
		p.line("%s = %s;", p.sharing.terms[s][i], p.expr(term).text)
	}
	return true
}

// inLanes prints the shared loop with its float sums in 32 lanes. In an iteration a sum's own variable holds the term.
func (p *printer) inLanes() {
	s := p.sharing
	var startLanes, startTerms, addTerms, foldPass string
	for _, a := range s.sums {
		none, lane := p.constant(a.identity()).text, atom(a.name+"lane")
		p.line("const %s %sstart = %s;\nPASS_SUMS(%[1]s, %[4]s)", a.scalar, a.name, a.value.text, lane.text)
		startLanes += fmt.Sprintf("%s = %s;\n", lane.text, none)
		startTerms += fmt.Sprintf("%s = %s;\n", a.value.text, none)
		addTerms += fmt.Sprintf("%s = %s;\n", lane.text, p.accumulate(a, lane, a.value).text)
		foldPass += fmt.Sprintf("FOLD_PASS(%s, %s)\n", lane.text, formOps[a.Source.Form])
	}
	p.line("#pragma unroll 1\nfor (u32 pass = 0; pass * team < 32; pass++) {")
	keep := p.inOwnShare()
	p.out.WriteString(startLanes)
	p.steps("FIRST_LANE(pass) + member", "32", startTerms, addTerms)
	keep()
	p.line("%s}", foldPass)
	for _, a := range s.sums {
		p.line("%s = %s;", a.value.text, p.accumulate(a, atom(a.name+"start"), p.foldTeam(a, a.name+"lane")).text)
	}
}

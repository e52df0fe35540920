package actualize

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/gopar/gopar/annotate"
	"github.com/gopar/gopar/internal/nest"
)

func (p *placer) loop(n ast.Stmt, pos token.Pos) {
	replaced, isReplaced := p.loops[n]
	if replaced.Device {
		p.deviceLoop(n, pos)
		return
	}
	s := p.newScan()
	s.stmt(n)
	p.results(s, n)
	if isReplaced || !p.holdsDevice(n) && !slices.ContainsFunc(s.launches, func(l launch) bool { return l.likely }) {
		p.hoist(s, n, pos)
		p.passBy(n)
		return
	}
	switch n := n.(type) {
	case *ast.ForStmt:
		p.forLoop(n, pos)
	case *ast.RangeStmt:
		p.rangeLoop(n, pos)
	}
}

// hoist places one guard for all of a scanned loop, whose calls must then leave nothing on a device.
func (p *placer) hoist(s *scan, loop ast.Stmt, pos token.Pos) {
	for _, l := range s.launches {
		s.unseen(l.call)
	}
	guard := s.guard(pos)
	guard.Surrender = guard.Flush != "" && slices.ContainsFunc(p.program.directivesOf(p.file).inRegions, func(l ast.Stmt) bool { return nest.Within(l.Pos(), loop) })
	p.add(Site{Pos: pos, Guard: guard})
}

// passBy handles what a quiet loop may do later or elsewhere: its deferred calls, and its jumps to guarded labels.
func (p *placer) passBy(loop ast.Stmt) {
	jumps := nest.FindJumps(p.file.Package.Info, loop, nil)
	for _, deferral := range jumps.Defers {
		p.add(Site{Kind: Deferred, Pos: deferral.End(), Guard: Guard{Flush: "the deferred call may look"}})
	}
	for _, exit := range jumps.Exits {
		if jump, ok := exit.(*ast.BranchStmt); ok && jump.Tok == token.GOTO {
			p.gotos = append(p.gotos, jump)
		}
	}
}

// holdsDevice reports whether a loop has a launch or a mark in it.
func (p *placer) holdsDevice(loop ast.Stmt) bool {
	for n, l := range p.loops {
		if l.Device && nest.Within(n.Pos(), loop) {
			return true
		}
	}
	return slices.ContainsFunc(p.marks, func(m *annotate.Mark) bool { return nest.Within(m.Pos, loop) })
}

// deviceLoop guards what the host does around a launch: it counts the iterations, checks
// for overlaps, and merges reductions. Of the body, that can only read single places.
func (p *placer) deviceLoop(n ast.Stmt, pos token.Pos) {
	s := p.newScan()
	s.loopHeader(n)
	if loop, ok := n.(*ast.RangeStmt); ok && !nest.IsArray(s.typeOf(loop.X)) { // an array is copied first
		s.accesses = slices.DeleteFunc(s.accesses, func(a Access) bool { return a.Use == Read && !a.Path.single() })
	}
	header, opaque, launches := len(s.accesses), s.opaque, s.launches
	s.stmt(nest.Body(n))
	// Should the loop run on the CPU after all, its callees must leave nothing on the device.
	p.add(Site{Pos: pos, Guard: Guard{Indirect: len(s.launches) > len(launches) || s.opaque != ""}})
	inBody := slices.DeleteFunc(slices.Clone(s.accesses[header:]), func(a Access) bool {
		return a.Use != Read || !a.Path.single() || !nest.IsInteger(a.Path.Type())
	})
	s.accesses, s.opaque, s.launches = append(s.accesses[:header], inBody...), opaque, launches
	// The iterations are independent, so none changes what these places are computed from.
	s.written = 0
	p.hoist(s, n, pos)
	if p.yielding {
		p.add(Site{Kind: After, Pos: n.End(), Guard: Guard{Flush: "the iterator may look"}})
	}
}

func (p *placer) forLoop(n *ast.ForStmt, pos token.Pos) {
	if n.Init != nil {
		s := p.newScan()
		s.last(n.Init)
		p.meet(s, Site{Pos: pos}, n.Init)
	}
	if n.Cond != nil {
		s := p.newScan()
		s.eval(n.Cond)
		p.meet(s, Site{Kind: Condition, Node: n.Cond}, n.Cond)
	}
	if n.Post != nil {
		s := p.newScan()
		s.last(n.Post)
		p.meet(s, Site{Kind: Post, Node: n.Post}, n.Post)
	}
	p.list(n.Body.List)
}

// rangeLoop guards a range loop whose body may reach a device. What the loop does between
// iterations is guarded before the first, and wherever the body goes on to the next.
func (p *placer) rangeLoop(n *ast.RangeStmt, pos token.Pos) {
	s := p.newScan()
	s.rangeHeader(n)
	p.meet(s, Site{Pos: pos}, n.X)

	t, wasYielding := s.typeOf(n.X), p.yielding
	between := Guard{Flush: whyOpaqueRange(t)}
	switch {
	case between.Flush != "" && between.Flush != synchronises:
		p.yielding, between = true, Guard{}
	case between.Flush != "":
	case slices.ContainsFunc(s.accesses, func(a Access) bool { return a.Use == Write }):
		between.Flush = "the loop assigns to memory"
	case !readsElements(n) || nest.Element(t) == nil || nest.IsArray(t) || !s.sequence(n.X).all.copyable():
	case nest.IsSlice(t):
		between.Ranged = n.X
	default:
		between.Flush = "the loop reads its next element"
	}
	p.list(n.Body.List)
	p.yielding = wasYielding

	for _, jump := range nest.FindJumps(s.frame.info, n, p.labelOf(n)).Continues {
		p.atJump(jump, between)
	}
	if body := n.Body.List; len(body) > 0 && !isJump(body[len(body)-1]) {
		p.add(Site{Kind: After, Pos: body[len(body)-1].End(), Guard: between})
	}
}

// atJump places a guard before a jump, or before the replaced loop that it leaves.
func (p *placer) atJump(jump ast.Node, guard Guard) {
	for n, l := range p.loops {
		if !nest.Within(jump.Pos(), n) {
			continue
		}
		if jump = n; l.Directive.Label != nil {
			jump = l.Directive.Label
		}
	}
	p.add(Site{Pos: jump.Pos(), Guard: guard})
}

func (p *placer) labelOf(stmt ast.Stmt) *ast.LabeledStmt {
	for n := range ast.Preorder(p.body) {
		if labeled, ok := n.(*ast.LabeledStmt); ok && labeled.Stmt == stmt {
			return labeled
		}
	}
	return nil
}

func isJump(n ast.Stmt) bool {
	switch n.(type) {
	case *ast.ReturnStmt, *ast.BranchStmt:
		return true
	}
	return false
}

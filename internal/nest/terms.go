package nest

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// Scans is the scans of one loop, with the part of its body that makes their terms. For
//
//	v := weight(x[i])
//	if v > 0 {
//		out[n] = x[i]
//		n++
//	}
//
// that part is "v := weight(x[i]); if v > 0 { n++ }". It is a loop body in which each scan is a plain reduction.
type Scans struct {
	All []*Scan
	// Terms shares its expressions with the source, and also every statement that it has whole.
	Terms *ast.BlockStmt
	// Sliced maps each statement of the source that Terms has only a part of to that part.
	Sliced map[ast.Stmt]ast.Stmt
	// Obstacle, if set, says why Terms cannot run ahead of the body.
	Obstacle *Problem

	positions map[token.Pos]bool
	// ranked lists the comparing updates on whose outcome a term depends.
	ranked []*Update
}

// List returns All, or nothing for a loop without scans.
func (s *Scans) List() []*Scan {
	if s == nil {
		return nil
	}
	return s.All
}

// InTerms reports whether Terms has the expression or statement that starts at pos, or goes on to read the same element.
func (s *Scans) InTerms(pos token.Pos) bool { return s != nil && s.positions[pos] }

// Reductions returns the scans as the reductions that they are in Terms.
func (s *Scans) Reductions() (reductions []*Reduction) {
	for _, scan := range s.List() {
		reductions = append(reductions, scan.Reduction)
	}
	return reductions
}

// SliceTerms finds what the updates of scans depend on. A term that depends on a running value is a Problem.
func SliceTerms(info *types.Info, h *Header, label *ast.LabeledStmt, scans []*Scan, private []*types.Var) (*Scans, *Problem) {
	s := newSlicer(info, h, scans, private)
	s.label = label
	s.settle()
	if problem := s.runningUse(); problem != nil {
		return nil, problem
	}
	// What merely may change a term's memory is no proof of an error.
	s.doubts = true
	s.settle()
	if problem := s.runningUse(); problem != nil {
		s.obstruct(problem.Pos, "a term may depend on this use of a running value, through the iteration's own memory")
	}
	for _, scan := range scans {
		if scan.Array {
			s.obstruct(scan.Target.Pos, scan.Target.Text+" has a running value for each of its elements")
		}
	}
	s.result.positions = map[token.Pos]bool{}
	for n := range ast.Preorder(s.result.Terms) {
		s.result.positions[n.Pos()] = true
	}
	s.addRepeats()
	return s.result, nil
}

// runningUse finds a use of a scan in Terms that is no part of that scan's own update.
func (s *slicer) runningUse() *Problem {
	isRanked := func(e ast.Expr) bool {
		return slices.ContainsFunc(s.result.ranked, func(u *Update) bool { return slices.Contains(u.Uses, e) })
	}
	for n := range ast.Preorder(s.result.Terms) {
		e, _ := n.(ast.Expr)
		if at := slices.IndexFunc(s.result.All, func(scan *Scan) bool { return scan.isMention(e) && (!scan.inUpdate(e) || isRanked(e)) }); at >= 0 {
			return problemf(e, "a term of the scan depends on the running value of %s, so each iteration needs the one before; "+
				"make the terms, and the conditions around the updates, from the iteration's own data", Spelling(e))
		}
	}
	return nil
}

// addRepeats counts as a part of the terms each subscripting that they repeat later, such as the first count[i] in
// "for j := 0; j < count[i]; j++ { out[n+j] = v }; n += count[i]". Both are then known to have one value.
func (s *slicer) addRepeats() {
	var later []ast.Expr
	for n := range ast.Preorder(s.result.Terms) {
		if e, ok := n.(*ast.IndexExpr); ok && Repeatable(s.info, e) {
			later = append(later, e)
		}
	}
	assigned := map[token.Pos]bool{}
	for n := range ast.Preorder(s.header.Body) {
		for _, target := range Targets(n) {
			assigned[ast.Unparen(target).Pos()] = true
		}
		e, ok := n.(*ast.IndexExpr)
		if ok && !assigned[e.Pos()] && IsInteger(s.typeOf(e)) && slices.ContainsFunc(later, func(other ast.Expr) bool { return other.Pos() > e.Pos() && Same(s.info, e, other) }) {
			s.result.positions[e.Pos()] = true
		}
	}
}

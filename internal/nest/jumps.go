package nest

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// Jumps lists the statements of a loop's body that concern the loop itself.
// Those inside function literals, and jumps that stay within the body, are left out.
type Jumps struct {
	Continues []*ast.BranchStmt // to the loop's next iteration
	Breaks    []*ast.BranchStmt // to the statement after the loop
	Exits     []ast.Stmt        // returns, and jumps to labels further out
	Defers    []*ast.DeferStmt
}

// FindJumps examines loop, whose label may be nil.
func FindJumps(info *types.Info, loop ast.Stmt, label *ast.LabeledStmt) Jumps {
	var jumps Jumps
	body := Body(loop)
	ast.PreorderStack(body, nil, func(n ast.Node, enclosing []ast.Node) bool {
		switch s := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.DeferStmt:
			jumps.Defers = append(jumps.Defers, s)
		case *ast.ReturnStmt:
			jumps.Exits = append(jumps.Exits, s)
		case *ast.BranchStmt:
			own := s.Label == nil && !capturedBy(s, enclosing) ||
				s.Label != nil && label != nil && info.Uses[s.Label] == info.Defs[label.Label]
			switch {
			case own && s.Tok == token.CONTINUE:
				jumps.Continues = append(jumps.Continues, s)
			case own && s.Tok == token.BREAK:
				jumps.Breaks = append(jumps.Breaks, s)
			case s.Label != nil && !Within(info.Uses[s.Label].Pos(), body):
				jumps.Exits = append(jumps.Exits, s)
			}
		}
		return true
	})
	return jumps
}

// capturedBy reports whether an unlabelled jump belongs to one of the enclosing statements.
func capturedBy(jump *ast.BranchStmt, enclosing []ast.Node) bool {
	return slices.ContainsFunc(enclosing, func(n ast.Node) bool {
		switch n.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			return true
		case *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
			return jump.Tok != token.CONTINUE
		}
		return false
	})
}

// Leaving lists the breaks and exits together.
func (j Jumps) Leaving() []ast.Stmt {
	leaving := slices.Clone(j.Exits)
	for _, jump := range j.Breaks {
		leaving = append(leaving, jump)
	}
	return leaving
}

// IsGotoTarget reports whether a goto within scope names label.
func IsGotoTarget(info *types.Info, scope ast.Node, label *ast.LabeledStmt) bool {
	for n := range ast.Preorder(scope) {
		if jump, ok := n.(*ast.BranchStmt); ok && jump.Tok == token.GOTO && info.Uses[jump.Label] == info.Defs[label.Label] {
			return true
		}
	}
	return false
}

package plan

import (
	"go/ast"
	"maps"

	"github.com/gopar/gopar/internal/nest"
)

// mulAdds returns what the fma clauses of loop, and of the annotated loops inside it, fuse.
// The updates of declared reductions are left alone: their terms are added in lanes.
func (p *planner) mulAdds(loop ast.Stmt) nest.MulAdds {
	var updates []ast.Stmt
	var bodies []*ast.BlockStmt
	for n := range ast.Preorder(loop) {
		stmt, _ := n.(ast.Stmt)
		d := p.directives[stmt]
		if d == nil {
			continue
		}
		if d.FMA {
			bodies = append(bodies, nest.Body(stmt))
		}
		for _, declared := range d.Scans {
			if s, problem := nest.MatchScan(p.info, nest.Body(stmt), declared); problem == nil {
				for _, u := range s.Updates {
					updates = append(updates, u.Statement())
				}
			}
		}
		for _, declared := range d.Reductions {
			if r, problem := nest.Match(p.info, nest.Body(stmt), declared); problem == nil {
				for _, u := range r.Updates {
					updates = append(updates, u.Stmt)
				}
			}
		}
	}
	fused := nest.MulAdds{}
	for _, body := range bodies {
		maps.Copy(fused, nest.FindMulAdds(p.info, body, updates))
	}
	return fused
}

package plan

import (
	"github.com/gopar/gopar/internal/actualize"
	"github.com/gopar/gopar/internal/diag"
)

// PlanHost completes f with the plan of its host code. Files of one program can share callees.
func (f *File) PlanHost(callees *actualize.Program) (diags diag.List) {
	var replaced []actualize.Loop
	for _, l := range f.Loops {
		if l.InOrder == nil {
			replaced = append(replaced, actualize.Loop{Directive: l.Directive, Device: l.Device != nil})
		}
	}
	f.Host, diags = callees.Plan(f.Source, replaced)
	return diags
}

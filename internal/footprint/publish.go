package footprint

import (
	"go/ast"
	"go/types"

	"github.com/gopar/gopar/internal/nest"
)

// publish is called for a value that outlives the iteration, or goes to code that is not followed.
// All that it leads to counts as used, and must not be a variable that each worker has its own copy of.
func (in *interpreter) publish(v value) value {
	v = in.use(v)
	in.notePublished(v)
	switch v := v.(type) {
	case pointer:
		in.publishObject(v.to.object)
	case slice:
		in.publishObject(v.base.object)
	case function:
		for _, variable := range freeVariables(v) {
			o := in.outer[variable]
			for f := v.env; f != nil && o == nil; f = f.lexical {
				o = f.vars[variable]
			}
			if o != nil && (o.outer == nil || !nest.Within(variable.Pos(), in.header.Stmt)) {
				in.publishObject(o)
			}
		}
	}
	return mapParts(v, in.publish)
}

func (in *interpreter) publishObject(o *object) {
	if o == nil || o.publishing {
		return
	}
	if o.outer != nil && !nest.Within(o.outer.variable.Pos(), in.header.Stmt) {
		in.problem(in.header.Stmt, "a reference to %[1]s outlives the iteration, and every iteration assigns %[1]s; declare %[1]s inside the loop's body", o.outer.variable.Name())
	}
	o.published, o.publishing = true, true
	if held := in.state.cells[o]; held != nil {
		in.state.cells[o] = in.publish(held)
	}
	o.publishing = false
}

// notePublished records the outer variables that v itself refers to.
func (in *interpreter) notePublished(v value) {
	switch v := v.(type) {
	case pointer:
		in.published[v.to.Root] = in.published[v.to.Root] || v.to.Hops() == 0
	case slice:
		in.published[v.base.Root] = in.published[v.base.Root] || v.kind == Index && v.base.Hops() == 0
	case function:
		for _, variable := range freeVariables(v) {
			in.published[variable] = true
		}
	}
}

// freeVariables lists the variables that a function literal uses and does not declare.
func freeVariables(f function) (free []*types.Var) {
	if f.literal == nil {
		return nil
	}
	for n := range ast.Preorder(f.literal) {
		if name, ok := n.(*ast.Ident); ok {
			if v := nest.Variable(f.env.info, name); v != nil && !nest.Within(v.Pos(), f.literal) {
				free = append(free, v)
			}
		}
	}
	return free
}

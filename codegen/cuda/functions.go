package cuda

import (
	"fmt"
	"strings"

	"github.com/gopar/gopar/internal/ir"
	"github.com/gopar/gopar/internal/kernel"
)

// functionTable holds the device functions of one program, each after those that it calls.
type functionTable struct {
	definitions strings.Builder
	taken       namer
	names       map[string]string // by the helper's name and its text
}

// scope is what each C function has to itself, so that a helper has the same text wherever it is called.
type scope struct {
	names      namer
	variables  map[*ir.Var]string
	used       map[*ir.Var]bool
	labels     map[*ir.Block]string
	labelCount int
	function   *kernel.Function // nil in the loop itself
}

func newScope(body []ir.Stmt) scope {
	s := scope{names: namer{}, variables: map[*ir.Var]string{}, used: map[*ir.Var]bool{}, labels: map[*ir.Block]string{}}
	ir.Inspect(body, s.noteUse)
	return s
}

func (s *scope) noteUse(e *ir.Expr) { s.used[e.Var] = true }

func (p *printer) callFunction(c *kernel.Call) {
	args := make([]code, len(c.Args))
	for i, arg := range c.Args {
		args[i] = p.expr(arg)
	}
	p.declare(c.Var, call(p.define(c.Function), args...).text)
}

// define returns the name of f, which it prints unless an earlier call has.
func (p *printer) define(f *kernel.Function) string {
	defer func(caller scope) { p.scope = caller }(p.scope)
	p.scope = newScope(f.Body)
	p.function = f
	f.Result.Inspect(p.noteUse)
	params := make([]string, len(f.Params))
	for i, v := range f.Params {
		params[i] = p.types.name(v.Type, false) + " " + p.variable(v)
	}
	if len(params) == 0 {
		params = []string{"void"}
	}
	body := p.collect(func() {
		if p.list(f.Body); !endsIn[*ir.Exit](f.Body) {
			p.returnResult()
		}
	})
	result, rest := p.types.name(f.Result.Type, false), fmt.Sprintf("(%s) {\n%s}\n", strings.Join(params, ", "), body)
	table, key := &p.functions, f.Name+" "+result+rest
	if table.names[key] == "" {
		table.names[key] = table.taken.fresh(f.Name) + "func" // no variable ends like this, so none hides it
		fmt.Fprintf(&table.definitions, "\nDEVICE %s %s%s", result, table.names[key], rest)
	}
	return table.names[key]
}

func (p *printer) returnResult() { p.line("return %s;", p.expr(p.function.Result).text) }

// Package passes improves the loop IR, in ways that suit every target and change no result.
//
// Go's math functions take float64, so float32 code is full of round trips, and
// numerical code divides where it could multiply:
//
//	eps <- float32(abs(float64(d)))    =>    eps <- abs(d)
//	b[j] = sum / 4                     =>    b[j] = sum * 0.25
//
// Each pass is a rule on expressions, in a file of its own that says why the bits stay the same.
package passes

import (
	"fmt"
	"slices"

	"github.com/gopar/gopar/internal/ir"
)

type pass struct {
	name string
	run  func(*ir.Nest)
}

// passes is the pipeline.
var passes = []pass{
	{"fold", func(n *ir.Nest) { n.Rewrite(ir.Fold) }},
	{"narrow", func(n *ir.Nest) { n.Rewrite(narrow) }},
	{"reciprocal", func(n *ir.Nest) { n.Rewrite(reciprocal) }},
}

// order lists the passes that must precede others.
var order = []struct{ first, then string }{
	{"fold", "narrow"},     // narrowing takes a constant for a float32 operand
	{"fold", "reciprocal"}, // a divisor such as T(2)*2 is no constant until it is folded
}

func init() {
	position := func(name string) int { return slices.IndexFunc(passes, func(p pass) bool { return p.name == name }) }
	for _, o := range order {
		if first := position(o.first); first < 0 || first >= position(o.then) {
			panic("passes: " + o.first + " must precede " + o.then)
		}
	}
}

// Run applies every pass to n. It checks n before and after each; an error is a bug in gopar.
func Run(n *ir.Nest) error {
	if err := n.Check(); err != nil {
		return fmt.Errorf("after lowering: %w", err)
	}
	for _, p := range passes {
		p.run(n)
		if err := n.Check(); err != nil {
			return fmt.Errorf("after the pass %s: %w", p.name, err)
		}
	}
	return nil
}

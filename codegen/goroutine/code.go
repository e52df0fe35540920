package goroutine

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"

	"github.com/gopar/gopar/internal/splice"
)

// code accumulates lines of Go. The twin is formatted as a whole, so nothing is indented here.
type code struct{ strings.Builder }

func (c *code) line(format string, args ...any) { fmt.Fprintf(c, format+"\n", args...) }

// add appends finished text, which may be empty.
func (c *code) add(text string) {
	if text != "" {
		c.WriteString(strings.TrimSuffix(text, "\n") + "\n")
	}
}

// when appends what body writes, under condition unless that is empty.
func (c *code) when(condition string, body func()) {
	if condition == "" {
		body()
		return
	}
	c.line("if %s {", condition)
	body()
	c.line("}")
}

// allOf joins the conditions that are not empty. None may have || at its top.
func allOf(conditions ...string) string {
	var parts []string
	for _, condition := range conditions {
		for _, part := range conjuncts(condition) {
			if part != "" && !slices.Contains(parts, part) { // go vet rejects a repeated one
				parts = append(parts, part)
			}
		}
	}
	return strings.Join(parts, " && ")
}

// conjuncts takes apart a chain of &&.
func conjuncts(condition string) []string {
	e, err := parser.ParseExpr(condition)
	chain, ok := e.(*ast.BinaryExpr)
	if err != nil || !ok || chain.Op != token.LAND {
		return []string{condition}
	}
	at := int(chain.OpPos) - 1 // positions count from 1
	return append(conjuncts(strings.TrimSpace(condition[:at])), strings.TrimSpace(condition[at+len("&&"):]))
}

func list(items []string) string { return strings.Join(items, ", ") }

// oneLine makes text safe inside a // comment.
func oneLine(text string) string { return strings.Join(strings.Fields(splice.Plain(text)), " ") }

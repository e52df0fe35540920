package goroutine

import (
	"fmt"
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
		if condition != "" {
			parts = append(parts, condition)
		}
	}
	return strings.Join(parts, " && ")
}

func list(items []string) string { return strings.Join(items, ", ") }

// oneLine makes text safe inside a // comment.
func oneLine(text string) string { return strings.Join(strings.Fields(splice.Plain(text)), " ") }

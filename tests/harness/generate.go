package harness

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// Diagnostic is one finding that gopar printed.
type Diagnostic struct {
	File         string // with slashes, from the module's root
	Line, Column int
	Warning      bool
	Message      string
}

// String returns the finding as gopar prints it.
func (d Diagnostic) String() string {
	severity := ""
	if d.Warning {
		severity = "warning: "
	}
	return fmt.Sprintf("%s:%d:%d: %s%s", d.File, d.Line, d.Column, severity, d.Message)
}

// Generation is the outcome of "gopar generate".
type Generation struct {
	Result
	Diagnostics []Diagnostic
}

var diagnosticLine = regexp.MustCompile(`(?m)^(.+?\.go):(\d+):(\d+): (warning: )?(.*)$`)

// Generate runs "gopar generate" on the packages that match patterns, or on all if there are none.
func (m *Module) Generate(t testing.TB, patterns ...string) Generation {
	t.Helper()
	if len(patterns) == 0 {
		patterns = []string{"./..."}
	}
	generation := Generation{Result: m.Gopar(t, append([]string{"generate"}, patterns...)...)}
	relative := strings.ReplaceAll(generation.Stderr, m.Dir+string(filepath.Separator), "")
	for _, match := range diagnosticLine.FindAllStringSubmatch(relative, -1) {
		generation.Diagnostics = append(generation.Diagnostics, Diagnostic{
			File:    filepath.ToSlash(filepath.Clean(match[1])),
			Line:    number(t, match[2]),
			Column:  number(t, match[3]),
			Warning: match[4] != "",
			Message: match[5],
		})
	}
	return generation
}

func number(t testing.TB, digits string) int {
	t.Helper()
	n, err := strconv.Atoi(digits)
	check(t, err)
	return n
}

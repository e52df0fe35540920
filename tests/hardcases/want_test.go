package hardcases

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gopar/gopar/tests/harness"
)

// want is a diagnostic that a comment expects between two lines of a file.
type want struct {
	file     string
	from, to int
	warning  bool
	patterns []*regexp.Regexp
}

var (
	wantComment = regexp.MustCompile("\\bwant( \\+1)?((?: `[^`]+`)+)$")
	wantPattern = regexp.MustCompile("`[^`]+`")
)

// parseWant reads a comment as the expectation of an error.
func parseWant(comment harness.Comment) (w want, ok bool) {
	match := wantComment.FindStringSubmatch(comment.Text)
	if match == nil {
		return want{}, false
	}
	line := comment.Line
	if match[1] != "" {
		line++
	}
	w = want{file: comment.File, from: line, to: line}
	for _, quoted := range wantPattern.FindAllString(match[2], -1) {
		w.patterns = append(w.patterns, regexp.MustCompile(strings.Trim(quoted, "`")))
	}
	return w, true
}

func wantedErrors(comments []harness.Comment) []want {
	var wants []want
	for _, comment := range comments {
		if w, ok := parseWant(comment); ok {
			wants = append(wants, w)
		}
	}
	return wants
}

func wantedWarnings(loops []harness.Loop) []want {
	var wants []want
	for _, loop := range loops {
		if w, ok := parseWant(harness.Comment{File: loop.File, Text: loop.Comment}); ok {
			w.from, w.to, w.warning = loop.From, loop.To, true
			wants = append(wants, w)
		}
	}
	return wants
}

func (w want) matches(d harness.Diagnostic) bool {
	misses := func(pattern *regexp.Regexp) bool { return !pattern.MatchString(d.Message) }
	return d.File == w.file && w.from <= d.Line && d.Line <= w.to && d.Warning == w.warning &&
		!slices.ContainsFunc(w.patterns, misses)
}

// checkDiagnostics pairs each want with one diagnostic, and reports what is left of either.
func checkDiagnostics(t *testing.T, wants []want, diagnostics []harness.Diagnostic) {
	t.Helper()
	surplus := slices.Clone(diagnostics)
	for _, w := range wants {
		if i := slices.IndexFunc(surplus, w.matches); i >= 0 {
			surplus = slices.Delete(surplus, i, i+1)
		} else {
			t.Errorf("%s:%d: no diagnostic matches %v", w.file, w.from, w.patterns)
		}
	}
	for _, d := range surplus {
		t.Errorf("unexpected: %s", d)
	}
}

package diag

import (
	"cmp"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
)

// Format returns the findings one a line, as file:line:col: message, in the order
// of their positions and without repeats. Paths are relative to dir.
func (l List) Format(fset *token.FileSet, dir string) string {
	type entry struct {
		at   token.Position
		text string
	}
	entries := make([]entry, len(l))
	for i, d := range l {
		e := entry{token.Position{Filename: d.Path}, d.Message}
		if d.Pos.IsValid() {
			e.at = fset.Position(d.Pos)
		}
		e.at.Filename = Relative(dir, e.at.Filename)
		if d.Severity == Warning {
			e.text = "warning: " + e.text
		}
		entries[i] = e
	}
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(
			cmp.Compare(a.at.Filename, b.at.Filename),
			cmp.Compare(a.at.Line, b.at.Line),
			cmp.Compare(a.at.Column, b.at.Column),
			cmp.Compare(a.text, b.text))
	})
	var out strings.Builder
	for _, e := range slices.Compact(entries) {
		where := e.at.String()
		if e.at.Filename == "" {
			where = "gopar"
		}
		out.WriteString(where + ": " + e.text + "\n")
	}
	return out.String()
}

// Relative returns path as seen from dir, or unchanged if there is no such form.
func Relative(dir, path string) string {
	if rel, err := filepath.Rel(dir, path); err == nil && path != "" {
		return rel
	}
	return path
}

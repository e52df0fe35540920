// Package splice builds a twin from the user's text and a list of edits.
//
// Emitters compose plain strings. [File.Text] hands them pieces of the source,
// wrapped in invisible markers that say where each came from:
//
//	body := f.Text(loop.Body.Lbrace, loop.Body.End())
//	edit := Edit{loop.Pos(), loop.End(), f.Pin(loop.Pos()) + "run(func(i int) " + body + ")"}
//
// [File.Twin] removes the markers, formats the result, and only then adds a //line
// directive wherever a line would report another position than its origin's. So an
// emitter need not indent, count lines or care how gofmt breaks them.
package splice

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"
	"sort"
	"strings"

	"github.com/gopar/gopar/internal/buildtag"
	"github.com/gopar/gopar/internal/source"
)

// Edit replaces a range of the source. With From == To it inserts: insertions at one
// position keep their order, and come before a replacement that starts there.
type Edit struct {
	From, To token.Pos
	Text     string // may hold results of Text and Pin
}

// File renders one source file.
type File struct {
	source     *source.File
	tokens     *token.File
	constraint buildtag.Constraint
	omitted    []buildtag.Span // what a twin never repeats, in source order
}

// New prepares to render f.
func New(f *source.File) *File {
	file := &File{
		source:     f,
		tokens:     f.Package.Program.Fset.File(f.Syntax.FileStart),
		constraint: buildtag.Read(f.Content),
	}
	file.omitted = file.omissions()
	return file
}

// Text returns the user's text from one position to another, with those edits applied
// that lie inside the range or at its ends. It panics if edits overlap each other or
// straddle an end. A range may be rendered any number of times.
func (f *File) Text(from, to token.Pos, edits ...Edit) string {
	var inside []Edit
	for _, edit := range edits {
		switch {
		case edit.From > edit.To:
			panic(fmt.Sprintf("splice: the edit at %v ends before it starts", f.tokens.Position(edit.From)))
		case from <= edit.From && edit.To <= to:
			inside = append(inside, edit)
		case edit.From <= from && to <= edit.To: // it replaces something that encloses the range
		case edit.From < to && from < edit.To:
			panic(fmt.Sprintf("splice: the edit at %v straddles the range", f.tokens.Position(edit.From)))
		}
	}
	slices.SortStableFunc(inside, func(a, b Edit) int {
		return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To))
	})

	var out strings.Builder
	at := from
	for _, edit := range inside {
		if edit.From < at {
			panic(fmt.Sprintf("splice: edits overlap at %v", f.tokens.Position(edit.From)))
		}
		f.copy(&out, f.tokens.Offset(at), f.tokens.Offset(edit.From))
		out.WriteString(edit.Text)
		at = edit.To
	}
	f.copy(&out, f.tokens.Offset(at), f.tokens.Offset(to))
	return out.String()
}

// Pin returns a marker that makes the generated line on which it stands report the line of pos.
func (f *File) Pin(pos token.Pos) string { return marker(pinMarker, f.tokens.Offset(pos)) }

// copy writes the source between two offsets, less the omissions.
func (f *File) copy(out *strings.Builder, from, to int) {
	first := sort.Search(len(f.omitted), func(i int) bool { return f.omitted[i].To > from })
	for _, skip := range f.omitted[first:] {
		if skip.From >= to {
			break
		}
		f.quote(out, from, skip.From)
		from = skip.To
	}
	f.quote(out, from, to)
}

func (f *File) quote(out *strings.Builder, from, to int) {
	if from < to {
		out.WriteString(marker(sourceMarker, from))
		out.Write(f.source.Content[from:to])
		out.WriteString(marker(endMarker, 0))
	}
}

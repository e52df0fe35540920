package splice

import (
	"bytes"
	"errors"
	"fmt"
	"go/format"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strings"

	"github.com/gopar/gopar/internal/buildtag"
	"github.com/gopar/gopar/internal/generated"
)

// Twin returns the whole file with the edits applied, under gopar's header and the
// opposite build constraint. Of imports, which maps paths to local names, it adds
// those that the text uses. It fails if the edits do not yield valid syntax.
func (f *File) Twin(edits []Edit, imports map[string]string) ([]byte, error) {
	header := fmt.Sprintf("%s\n\n//go:build %s\n\n", generated.Header, f.constraint.Twin())
	d := parseMarkers(header + f.Text(f.source.Syntax.FileStart, f.source.Syntax.FileEnd, edits...))

	fset := token.NewFileSet()
	syntax, err := parser.ParseFile(fset, "twin", d.text, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil, syntaxError(d.text, err)
	}
	words := scanWords(d.text)
	f.fixImports(fset, syntax, d, words, imports)

	var printed bytes.Buffer
	if err := format.Node(&printed, fset, syntax); err != nil {
		return nil, err
	}
	return f.addLineDirectives(printed.Bytes(), d, words)
}

// syntaxError quotes the offending line, since the text is never written anywhere.
func syntaxError(text []byte, err error) error {
	list, ok := errors.AsType[scanner.ErrorList](err)
	if !ok {
		return err
	}
	offset := min(list[0].Pos.Offset, len(text))
	line, _, _ := bytes.Cut(text[lineStart(text, offset):], []byte("\n"))
	return fmt.Errorf("generated code does not parse: %s, in %q", list[0].Msg, bytes.TrimSpace(line))
}

func lineStart(text []byte, offset int) int { return bytes.LastIndexByte(text[:offset], '\n') + 1 }

// omissions finds the byte order mark and the comments that must not reach the twin.
// The user's line directives are among them: their effect is in the positions that
// the twin's own directives name.
func (f *File) omissions() []buildtag.Span {
	content := f.source.Content
	var spans []buildtag.Span
	if mark := "\uFEFF"; bytes.HasPrefix(content, []byte(mark)) {
		spans = append(spans, buildtag.Span{To: len(mark)})
	}
	for _, group := range f.source.Syntax.Comments {
		for _, comment := range group.List {
			from := f.tokens.Offset(comment.Slash)
			startsLine := from == 0 || content[from-1] == '\n' || len(spans) == 1 && spans[0].To == from
			switch text := comment.Text; {
			case strings.HasPrefix(text, "/*line ") && strings.Contains(text, ":"):
				spans = append(spans, buildtag.Span{From: from, To: from + bytes.Index(content[from:], []byte("*/")) + len("*/")})
			case slices.ContainsFunc(f.constraint.Lines, func(s buildtag.Span) bool { return s.From == from }),
				startsLine && strings.HasPrefix(text, "//line ") && strings.Contains(text, ":"),
				startsLine && (strings.HasPrefix(text, "//go:generate ") || strings.HasPrefix(text, "//go:generate\t")):
				line, _, _ := bytes.Cut(content[from:], []byte("\n"))
				spans = append(spans, buildtag.Span{From: from, To: min(from+len(line)+1, len(content))})
			}
		}
	}
	return spans
}

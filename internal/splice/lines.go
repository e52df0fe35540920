package splice

import (
	"bytes"
	"errors"
	"fmt"
	"go/format"
	"go/token"
	"path/filepath"
)

// maxRounds bounds the alternation of formatting and adding directives. The second
// round only realigns what a directive has split, so the third finds nothing to do.
const maxRounds = 5

// place is a line of one of the user's files. The zero value means that any will do.
type place struct {
	file string
	line int
}

// addLineDirectives formats text, whose words are those of the draft, and makes
// each line report the origin of its first word that has one.
func (f *File) addLineDirectives(text []byte, d *draft, draftWords []word) ([]byte, error) {
	wanted := f.places(d, draftWords)
	for range maxRounds {
		formatted, err := format.Source(text)
		if err != nil {
			return nil, syntaxError(text, err)
		}
		words := scanWords(formatted)
		if len(words) != len(wanted) {
			return nil, errors.New("formatting changed the tokens of the generated code")
		}
		directed := direct(formatted, words, wanted)
		if bytes.Equal(directed, text) {
			return text, nil
		}
		text = directed
	}
	return nil, errors.New("the line directives of the generated code do not settle under gofmt")
}

// places returns the line that each word of the draft should report.
func (f *File) places(d *draft, words []word) []place {
	names := map[string]string{}
	places := make([]place, len(words))
	for i, w := range words {
		origin, pinned := d.pins[w.line]
		if !pinned {
			origin = d.origin(w.offset)
		}
		if origin == generatedText {
			continue
		}
		at := f.tokens.Position(f.tokens.Pos(origin))
		if _, ok := names[at.Filename]; !ok {
			names[at.Filename] = f.directiveName(at)
		}
		places[i] = place{names[at.Filename], at.Line}
	}
	return places
}

// directiveName spells a file name relative to the twin, unless the user's own directive has it absolute.
func (f *File) directiveName(at token.Position) string {
	name := at.Filename
	if !bytes.Contains(f.source.Content, []byte("line "+name+":")) {
		if rel, err := filepath.Rel(filepath.Dir(f.source.Path), name); err == nil {
			name = rel
		}
	}
	return filepath.ToSlash(name)
}

// direct inserts a directive above each line that reports another place than it should.
func direct(text []byte, words []word, wanted []place) []byte {
	var (
		out     []byte
		copied  int
		settled int // the last line that has been decided
		// The last inserted directive overrides the count that was in force, until the count changes.
		overridden, inserted count
	)
	for i, w := range words {
		if wanted[i] == (place{}) || w.line == settled || w.continued {
			continue
		}
		settled = w.line
		existing := count{filepath.ToSlash(w.reported.Filename), w.reported.Line - w.line}
		if existing != overridden {
			overridden, inserted = existing, existing
		}
		if need := (count{wanted[i].file, wanted[i].line - w.line}); need != inserted {
			start := lineStart(text, w.offset)
			out = fmt.Appendf(append(out, text[copied:start]...), "//line %s:%d\n", wanted[i].file, wanted[i].line)
			copied, inserted = start, need
		}
	}
	return append(out, text[copied:]...)
}

// count is a way of numbering lines: the physical line n is line n+shift of file.
type count struct {
	file  string
	shift int
}

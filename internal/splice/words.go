package splice

import (
	"go/scanner"
	"go/token"
	"strings"
)

// word is a token that gofmt neither adds, drops nor moves. So the n-th word of a
// draft is the n-th word of its formatted form.
type word struct {
	tok      token.Token
	text     string
	offset   int
	line     int            // the physical line
	reported token.Position // as line directives have it
	// continued is set if the line starts inside a raw string or a comment,
	// so that no directive can stand above it.
	continued bool
}

// scanWords returns the words of a valid Go file that follow its imports, which gofmt sorts.
func scanWords(text []byte) []word {
	file := token.NewFileSet().AddFile("", -1, len(text))
	var s scanner.Scanner
	s.Init(file, text, nil, scanner.ScanComments)

	var words []word
	continuedLine := 0
	for {
		pos, tok, lit := s.Scan()
		line := file.PositionFor(pos, false).Line
		switch tok {
		case token.EOF:
			return words
		case token.COMMENT, token.SEMICOLON, token.COMMA, token.LPAREN, token.RPAREN:
		default:
			if len(words) > 0 || tok == token.CONST || tok == token.FUNC || tok == token.TYPE || tok == token.VAR {
				words = append(words, word{tok, lit, file.Offset(pos), line, file.Position(pos), line == continuedLine})
			}
		}
		if tok == token.COMMENT || tok == token.STRING {
			if breaks := strings.Count(lit, "\n"); breaks > 0 {
				continuedLine = line + breaks
			}
		}
	}
}

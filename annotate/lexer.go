package annotate

import (
	"go/scanner"
	"go/token"
)

// phrase is a stretch of a directive's text.
type phrase struct {
	text string
	pos  token.Pos
}

// lexeme is a Go token inside a directive.
type lexeme struct {
	phrase
	tok token.Token
}

func (l lexeme) end() token.Pos { return l.pos + token.Pos(len(l.text)) }

func (l lexeme) isWord() bool { return l.tok == token.IDENT || l.tok.IsKeyword() }

// lex splits a directive into Go tokens. A comment after it is dropped, and an
// illegal token is left for the parser to reject.
func lex(line phrase) []lexeme {
	file := token.NewFileSet().AddFile("", int(line.pos), len(line.text))
	var s scanner.Scanner
	s.Init(file, []byte(line.text), nil, 0)
	var lexemes []lexeme
	for {
		pos, tok, text := s.Scan()
		switch {
		case tok == token.EOF:
			return lexemes
		case tok == token.SEMICOLON && text == "\n":
			continue
		case text == "":
			text = tok.String()
		case tok == token.ILLEGAL: // text may be U+FFFD, which is longer than the byte it stands for
			text = text[:min(len(text), len(line.text)-file.Offset(pos))]
		}
		lexemes = append(lexemes, lexeme{phrase{text, pos}, tok})
	}
}

// nesting returns how a token changes the depth of brackets.
func nesting(tok token.Token) int {
	switch tok {
	case token.LPAREN, token.LBRACK, token.LBRACE:
		return 1
	case token.RPAREN, token.RBRACK, token.RBRACE:
		return -1
	}
	return 0
}

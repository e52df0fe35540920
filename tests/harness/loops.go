package harness

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Source is the Go files of a tree, parsed without gopar's help.
type Source struct {
	Loops    []Loop    // in the order of file names and lines
	Comments []Comment // likewise
}

// Loop is a for statement under a directive that makes it parallel.
type Loop struct {
	File     string // with slashes, from the tree's root
	Func     string // the declaration that holds it
	Line     int    // of the for
	From, To int    // the lines of its first directive and its closing brace
	Nested   bool   // lexically inside another Loop
	Comment  string // what follows "//" on the line of the for
}

// Name returns the name of the loop's events in a trace.
func (l Loop) Name() string { return fmt.Sprintf("%s:%d", path.Base(l.File), l.Line) }

// Comment is a "//" comment.
type Comment struct {
	File string
	Line int
	Text string // without the slashes
}

var parallelDirective = regexp.MustCompile(`^par:(parallel|reduction|scan)\b`)

// ParseSource finds the annotated loops and the comments of the Go files under dir.
func ParseSource(t testing.TB, dir string) Source {
	t.Helper()
	var source Source
	files := ReadTree(t, dir)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if !strings.HasSuffix(name, ".go") {
			continue
		}
		fset := token.NewFileSet()
		syntax, err := parser.ParseFile(fset, name, files[name], parser.ParseComments|parser.SkipObjectResolution)
		check(t, err)
		file := sourceFile{name: name, fset: fset, comments: map[int]string{}, labels: map[int]bool{}}
		source.Comments = append(source.Comments, file.readComments(syntax)...)
		for _, decl := range syntax.Decls {
			if function, ok := decl.(*ast.FuncDecl); ok {
				source.Loops = append(source.Loops, file.loopsIn(function)...)
			}
		}
	}
	return source
}

type sourceFile struct {
	name     string
	fset     *token.FileSet
	comments map[int]string // by line
	labels   map[int]bool   // likewise
}

func (f sourceFile) line(pos token.Pos) int { return f.fset.Position(pos).Line }

func (f sourceFile) readComments(syntax *ast.File) []Comment {
	var comments []Comment
	for _, group := range syntax.Comments {
		for _, comment := range group.List {
			if text, ok := strings.CutPrefix(comment.Text, "//"); ok {
				line := f.line(comment.Pos())
				f.comments[line] = text
				comments = append(comments, Comment{File: f.name, Line: line, Text: text})
			}
		}
	}
	return comments
}

func (f sourceFile) loopsIn(function *ast.FuncDecl) []Loop {
	var loops []Loop
	outermostEnd := 0
	for node := range ast.Preorder(function) {
		switch node.(type) {
		case *ast.LabeledStmt:
			f.labels[f.line(node.Pos())] = true
		case *ast.ForStmt, *ast.RangeStmt:
			line, end := f.line(node.Pos()), f.line(node.End())
			if from, parallel := f.directivesAbove(line); parallel {
				loops = append(loops, Loop{
					File: f.name, Func: function.Name.Name, Line: line, From: from, To: end,
					Nested: line < outermostEnd, Comment: f.comments[line],
				})
				outermostEnd = max(outermostEnd, end)
			}
		}
	}
	return loops
}

// directivesAbove climbs the directives and labels that stand directly above a line.
func (f sourceFile) directivesAbove(line int) (from int, parallel bool) {
	for from = line; f.labels[from-1] || strings.HasPrefix(f.comments[from-1], "par:"); from-- {
		parallel = parallel || parallelDirective.MatchString(f.comments[from-1])
	}
	return from, parallel
}

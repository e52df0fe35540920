package hardcases

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"strings"
	"testing"

	"github.com/gopar/gopar/tests/harness"
)

// Compiling twins takes most of a test's time, so what is not going to run is left as plain Go.

var withoutDirectives = strings.NewReplacer("//par:", "//    ")

// writePlain writes a file that may have lost its last directive, and then needs no twin.
func writePlain(t *testing.T, module *harness.Module, name, text string) {
	t.Helper()
	if !strings.Contains(text, "//par:") {
		text = strings.Replace(text, "//go:build !gopar", "", 1)
	}
	module.Write(t, name, text)
}

// translateOnly takes the directives out of the functions of a package that the given ones do not lead to.
func translateOnly(t *testing.T, module *harness.Module, folder string, wanted []string) {
	t.Helper()
	texts, files, functions := module.Files(t, folder), map[string]*ast.File{}, map[string][]*ast.FuncDecl{}
	for name, text := range texts {
		if path.Dir(name) != "." || path.Ext(name) != ".go" {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ParseComments|parser.SkipObjectResolution)
		if files[name] = file; err != nil {
			t.Fatal(err)
		}
		for _, decl := range file.Decls {
			if f, ok := decl.(*ast.FuncDecl); ok {
				functions[f.Name.Name] = append(functions[f.Name.Name], f)
			}
		}
	}
	reached := map[string]bool{}
	var reach func(name string)
	reach = func(name string) {
		if reached[name] {
			return
		}
		reached[name] = true
		for _, f := range functions[name] {
			for n := range ast.Preorder(f) {
				if mentioned, ok := n.(*ast.Ident); ok {
					reach(mentioned.Name)
				}
			}
		}
	}
	for _, name := range wanted {
		reach(name)
	}
	for name, file := range files {
		text := texts[name]
		for _, decl := range file.Decls {
			if f, ok := decl.(*ast.FuncDecl); ok && !reached[f.Name.Name] {
				from, to := f.Pos()-file.FileStart, f.End()-file.FileStart
				if f.Doc != nil {
					from = f.Doc.Pos() - file.FileStart
				}
				text = text[:from] + withoutDirectives.Replace(text[from:to]) + text[to:]
			}
		}
		if text != texts[name] {
			writePlain(t, module, path.Join(folder, name), text)
		}
	}
}

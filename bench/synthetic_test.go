package main

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"testing"
)

func TestSyntheticPackageCompiles(t *testing.T) {
	const loops = 100
	text := syntheticPackage(loops)["loops.go"]
	if got := bytes.Count(text, []byte("//par:")); got != loops {
		t.Errorf("%d directives, want %d", got, loops)
	}
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "loops.go", text, 0)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := new(types.Config).Check("synthetic", fset, []*ast.File{file}, nil); err != nil {
		t.Error(err)
	}
}

package source

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"strings"
	"sync"

	"github.com/gopar/gopar/internal/names"
)

// Names returns a new scope for generated identifiers. It avoids the names in all
// the sources of the package's folder, whatever their constraints, so the names
// it hands out are the same for every platform and for the test packages.
func (p *Package) Names() *names.Scope {
	folder := p.folder
	if folder == nil {
		folder = &Folder{}
		for _, file := range p.Files {
			folder.Sources = append(folder.Sources, Text{file.Path, file.Content})
		}
	}
	v := &folder.vocabulary
	v.once.Do(func() { v.collect(folder.Sources) })
	return names.NewScope(v.used, v.shadowed)
}

// vocabulary is the set of identifiers in a folder.
type vocabulary struct {
	once     sync.Once
	used     map[string]bool
	shadowed map[string]bool // the predeclared names that are declared anew, in any scope
}

func (v *vocabulary) collect(sources []Text) {
	v.used, v.shadowed = map[string]bool{}, map[string]bool{}
	for _, text := range sources {
		// A file for another platform may be broken; what parses of it still counts.
		file, _ := parser.ParseFile(token.NewFileSet(), text.Path, text.Content, parser.SkipObjectResolution)
		for node := range ast.Preorder(file) {
			v.visit(node)
		}
	}
}

func (v *vocabulary) visit(node ast.Node) {
	switch node := node.(type) {
	case *ast.Ident:
		v.used[node.Name] = true
	case *ast.ImportSpec:
		if node.Name != nil {
			v.declare(node.Name)
		} else {
			v.declare(ast.NewIdent(path.Base(strings.Trim(node.Path.Value, "\"`"))))
		}
	case *ast.ValueSpec:
		for _, name := range node.Names {
			v.declare(name)
		}
	case *ast.TypeSpec:
		v.declare(node.Name)
		v.declareFields(node.TypeParams)
	case *ast.FuncType:
		v.declareFields(node.TypeParams, node.Params, node.Results)
	case *ast.FuncDecl:
		if node.Recv == nil {
			v.declare(node.Name)
			break
		}
		for part := range ast.Preorder(node.Recv) { // the receiver and its type parameters
			v.declare(part)
		}
	case *ast.AssignStmt:
		if node.Tok == token.DEFINE {
			for _, name := range node.Lhs {
				v.declare(name)
			}
		}
	case *ast.RangeStmt:
		if node.Tok == token.DEFINE {
			v.declare(node.Key)
			v.declare(node.Value)
		}
	}
}

func (v *vocabulary) declareFields(lists ...*ast.FieldList) {
	for _, list := range lists {
		if list == nil {
			continue
		}
		for _, field := range list.List {
			for _, name := range field.Names {
				v.declare(name)
			}
		}
	}
}

func (v *vocabulary) declare(node ast.Node) {
	if id, ok := node.(*ast.Ident); ok && types.Universe.Lookup(id.Name) != nil {
		v.shadowed[id.Name] = true
	}
}

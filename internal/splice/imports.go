package splice

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ast/astutil"
)

// fixImports adds to the twin those of the offered imports that its words use, and
// blanks the user's imports that they no longer use, which keeps their initialisation.
func (f *File) fixImports(fset *token.FileSet, twin *ast.File, d *draft, words []word, offered map[string]string) {
	used := f.usedImports(d, words)
	for _, spec := range twin.Imports {
		name := f.importAt(d.origin(fset.Position(spec.Path.Pos()).Offset))
		switch {
		case name == nil, name.Name() == "_", name.Imported().Path() == "C":
		case name.Name() == "." && used.dotted[name.Imported()], used.qualifiers[name.Name()]:
		default:
			spec.Name = &ast.Ident{NamePos: spec.Pos(), Name: "_"}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(offered)) {
		if used.qualifiers[offered[path]] {
			astutil.AddNamedImport(fset, twin, offered[path], path)
		}
	}
}

// importAt returns the import whose path stands at a source offset, or nil.
func (f *File) importAt(offset int) *types.PkgName {
	for _, spec := range f.source.Syntax.Imports {
		if f.tokens.Offset(spec.Path.Pos()) == offset {
			return f.source.Package.Info.PkgNameOf(spec)
		}
	}
	return nil
}

// importUses is what a twin needs of its imports.
type importUses struct {
	qualifiers map[string]bool         // the p of each p.Name
	dotted     map[*types.Package]bool // the packages of unqualified names
}

// usedImports resolves the user's identifiers by type, and generated ones by spelling.
func (f *File) usedImports(d *draft, words []word) importUses {
	info := f.source.Package.Info
	objects := map[int]types.Object{}
	for node := range ast.Preorder(f.source.Syntax) {
		if id, ok := node.(*ast.Ident); ok {
			objects[f.tokens.Offset(id.Pos())] = info.ObjectOf(id)
		}
	}

	used := importUses{map[string]bool{}, map[*types.Package]bool{}}
	for i, w := range words {
		if w.tok != token.IDENT || words[i-1].tok == token.PERIOD { // the first word is a keyword
			continue
		}
		object, fromSource := objects[d.origin(w.offset)]
		if !fromSource {
			object = info.Scopes[f.source.Syntax].Lookup(w.text)
		}
		_, isPackage := object.(*types.PkgName)
		if (isPackage || object == nil) && i+1 < len(words) && words[i+1].tok == token.PERIOD {
			used.qualifiers[w.text] = true
		} else if object != nil && object.Pkg() != nil && object.Parent() == object.Pkg().Scope() {
			used.dotted[object.Pkg()] = true
		}
	}
	return used
}

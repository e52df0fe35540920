package source

import (
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"os"

	"golang.org/x/tools/go/packages"
)

// Standard loads packages of the standard library for linux/amd64.
func Standard(paths ...string) (*Program, error) {
	platform := basePlatform(nil)
	c := newChecker(token.NewFileSet(), platform, nil)
	if len(paths) > 0 {
		roots, err := packages.Load(platform.listing(os.TempDir(), nil), paths...)
		if err != nil {
			return nil, err
		}
		for _, root := range roots {
			c.start(root)
		}
	}
	c.finish() // the standard library yields no findings
	return c.program, nil
}

// With type-checks a package of one file that imports only packages of p.
// The file belongs to a copy of p, so p may be shared.
func (p *Program) With(module string, text Text) (*File, error) {
	program := &Program{Fset: p.Fset, Sizes: p.Sizes, Packages: maps.Clone(p.Packages), funcs: maps.Clone(p.funcs)}
	pkg := &Package{Program: program, Info: newInfo(), Module: module}
	diags := pkg.parse(text, true)
	if len(diags) == 0 {
		diags = pkg.check(module, types.Config{Importer: loadedImporter{p}})
	}
	if len(diags) > 0 {
		return nil, errors.New(diags.Format(p.Fset, ""))
	}
	program.add(pkg)
	return pkg.Files[0], nil
}

type loadedImporter struct{ program *Program }

func (l loadedImporter) Import(path string) (*types.Package, error) {
	for pkg := range l.program.Packages {
		if pkg.Path() == path {
			return pkg, nil
		}
	}
	return nil, fmt.Errorf("%s is not loaded", path)
}

package actualize

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/gopar/gopar/annotate"
	"github.com/gopar/gopar/internal/buildtag"
	"github.com/gopar/gopar/internal/nest"
	"github.com/gopar/gopar/internal/source"
)

// Program remembers which functions of a source.Program are aware.
// It examines a package when it first meets one of its functions.
type Program struct {
	source     *source.Program
	functions  map[ast.Node]*function // by *ast.FuncDecl or *ast.FuncLit
	inFile     map[*source.File][]*function
	directives map[*source.File]*directives
	indexed    map[*source.Package]bool
	reaches    map[*source.Package]bool
	inLoops    map[*function]bool // those that the annotated loops of their package call
}

// NewProgram returns a Program that has examined nothing yet.
func NewProgram(program *source.Program) *Program {
	return &Program{
		source: program, functions: map[ast.Node]*function{}, inFile: map[*source.File][]*function{},
		directives: map[*source.File]*directives{}, indexed: map[*source.Package]bool{}, reaches: map[*source.Package]bool{},
		inLoops: map[*function]bool{},
	}
}

// function is a declaration or a literal.
type function struct {
	file      *source.File
	node      ast.Node
	object    *types.Func // nil for a literal
	signature *types.Signature
	body      *ast.BlockStmt
	usage     *usage
	// editable is set when a twin has the function, outside any annotated loop.
	editable bool
	aware    bool
}

// directives indexes those of one file.
type directives struct {
	*annotate.File
	loops map[ast.Node]*annotate.Loop
	// inRegions lists the annotated loops that some region holds.
	inRegions []ast.Stmt
	twin      bool
}

func (p *Program) directivesOf(file *source.File) *directives {
	if d := p.directives[file]; d != nil {
		return d
	}
	d := &directives{File: &annotate.File{}, loops: map[ast.Node]*annotate.Loop{}, twin: buildtag.Read(file.Content).Mode() != buildtag.Unpaired}
	if annotate.Detect(file.Content) == annotate.Present {
		d.File, _ = annotate.Parse(file) // its errors are reported when the file is translated
		d.twin = true
	}
	for _, l := range d.Loops {
		d.loops[l.Stmt] = l
		if slices.ContainsFunc(d.Regions, func(r *annotate.Region) bool { return nest.Within(l.Stmt.Pos(), r.Node) }) {
			d.inRegions = append(d.inRegions, l.Stmt)
		}
	}
	p.directives[file] = d
	return d
}

func (p *Program) isStandard(object types.Object) bool {
	pkg := p.source.Packages[object.Pkg()]
	return pkg == nil || pkg.Module == ""
}

// declared returns the declaration of fn, or nil if it has no body in Go.
func (p *Program) declared(fn *types.Func) *function {
	found := p.source.Func(fn)
	if found == nil || p.isStandard(fn) {
		return nil
	}
	p.index(found.File.Package)
	return p.functions[found.Decl]
}

// index lists the functions of pkg, and decides which are aware.
func (p *Program) index(pkg *source.Package) {
	if p.indexed[pkg] {
		return
	}
	p.indexed[pkg] = true
	var editable []*function
	for _, file := range pkg.Files {
		for _, decl := range file.Syntax.Decls {
			p.indexDeclaration(file, decl)
		}
		editable = append(editable, slices.DeleteFunc(slices.Clone(p.inFile[file]), func(f *function) bool { return !f.editable })...)
	}
	if !p.reachesDevice(pkg) {
		return
	}
	for _, file := range pkg.Files {
		for _, f := range p.inFile[file] {
			f.aware = p.holdsDirective(f)
		}
	}
	maps.Copy(p.inLoops, p.calledInLoops(pkg))
	for changed := true; changed; {
		changed = false
		for _, f := range editable {
			if !f.aware && p.deserves(f, p.inLoops[f]) {
				f.aware, changed = true, true
			}
		}
	}
}

func (p *Program) indexDeclaration(file *source.File, decl ast.Decl) {
	d, info := p.directivesOf(file), file.Package.Info
	annotated := func(n ast.Node) bool { return d.loops[n] != nil }
	u := newUsage(info, decl, annotated)
	ast.PreorderStack(decl, nil, func(n ast.Node, enclosing []ast.Node) bool {
		f := &function{file: file, node: n, usage: u, editable: d.twin && !slices.ContainsFunc(enclosing, annotated)}
		switch n := n.(type) {
		case *ast.FuncDecl:
			if f.object, _ = info.Defs[n.Name].(*types.Func); f.object != nil {
				f.body, f.signature = n.Body, f.object.Signature()
			}
		case *ast.FuncLit:
			f.body = n.Body
			f.signature, _ = info.TypeOf(n).(*types.Signature)
		}
		if f.body != nil && f.signature != nil {
			p.functions[n], p.inFile[file] = f, append(p.inFile[file], f)
		}
		return true
	})
}

// reachesDevice reports whether pkg, or something that it imports, has a region or a mark.
func (p *Program) reachesDevice(pkg *source.Package) bool {
	if pkg == nil || pkg.Module == "" {
		return false
	}
	reaches, known := p.reaches[pkg]
	if !known {
		reaches = slices.ContainsFunc(pkg.Files, func(file *source.File) bool {
			d := p.directivesOf(file)
			return len(d.Regions)+len(d.Marks) > 0
		}) || slices.ContainsFunc(pkg.Types.Imports(), func(imported *types.Package) bool { return p.reachesDevice(p.source.Packages[imported]) })
		p.reaches[pkg] = reaches
	}
	return reaches
}

// calledInLoops returns the functions of pkg that its annotated loops call, however indirectly.
func (p *Program) calledInLoops(pkg *source.Package) map[*function]bool {
	called := map[*function]bool{}
	var visit func(ast.Node, *usage)
	visit = func(code ast.Node, u *usage) {
		for n := range ast.Preorder(code) {
			name, _ := n.(*ast.Ident)
			var f *function
			switch object := pkg.Info.Uses[name].(type) {
			case *types.Func:
				if object.Pkg() == pkg.Types {
					f = p.declared(object)
				}
			case *types.Var:
				f = p.functions[u.literals[object]]
			}
			if f != nil && !called[f] {
				called[f] = true
				visit(f.body, f.usage)
			}
		}
	}
	for _, file := range pkg.Files {
		for _, f := range p.inFile[file] {
			for _, l := range p.directivesOf(file).Loops {
				if f.owns(p, l.Stmt.Pos()) {
					visit(l.Stmt, f.usage)
				}
			}
		}
	}
	return called
}

// owns reports whether pos is in f, and in none of its literals.
func (f *function) owns(p *Program, pos token.Pos) bool {
	return nest.Within(pos, f.node) && !slices.ContainsFunc(p.inFile[f.file], func(g *function) bool {
		return g != f && nest.Within(pos, g.node) && nest.Within(g.node.Pos(), f.node)
	})
}

// deserves reports whether f, which holds no directive, is to be aware. That has a cost in each
// call, which the helpers of parallel loops are spared unless they certainly lead to a region.
func (p *Program) deserves(f *function, inLoops bool) bool {
	s := p.scanBody(f)
	if slices.ContainsFunc(s.launches, func(l launch) bool { return l.callee == nil || l.callee.Name != "" || l.likely && !inLoops }) {
		return true
	}
	// Callers see through a plain function, but not through an interface or a function value.
	reachedBlindly := f.signature.Recv() != nil || f.object == nil
	return reachedBlindly && !inLoops && s.bulk && s.opaque == "" && len(s.accesses) > 0
}

// holdsDirective reports whether f itself has a region, a mark, or a parallel loop of some region.
func (p *Program) holdsDirective(f *function) bool {
	d := p.directivesOf(f.file)
	return slices.ContainsFunc(d.Marks, func(m *annotate.Mark) bool { return f.owns(p, m.Pos) }) ||
		slices.ContainsFunc(d.Regions, func(r *annotate.Region) bool { return f.owns(p, r.Node.Pos()) }) ||
		slices.ContainsFunc(d.inRegions, func(l ast.Stmt) bool { return f.owns(p, l.Pos()) })
}

func (p *Program) scanBody(f *function) *scan {
	s := p.newScan(f.file, f.usage)
	s.stmt(f.body)
	return s
}

// isHarmless reports whether f can be called whatever a device holds.
func (p *Program) isHarmless(f *function) bool {
	s := p.scanBody(f)
	return s.opaque == "" && len(s.accesses)+len(s.launches) == 0
}

// symbolOf returns what qualifies the names of pkg's functions in a running program.
func symbolOf(pkg *types.Package) string {
	if pkg.Name() == "main" {
		return "main"
	}
	return pkg.Path()
}

func (f *function) symbol() string { return symbolOf(f.file.Package.Types) + "." + f.name(false) }

// name spells a declaration as tracebacks do, less any type arguments.
// With byPointer it names the wrapper through which a pointer calls a value's method.
func (f *function) name(byPointer bool) string {
	if f.signature.Recv() == nil {
		return f.object.Name()
	}
	named, isPointer := f.receiverType()
	if isPointer || byPointer {
		return "(*" + named.Obj().Name() + ")." + f.object.Name()
	}
	return named.Obj().Name() + "." + f.object.Name()
}

func (f *function) receiverType() (named *types.Named, isPointer bool) {
	t := types.Unalias(f.signature.Recv().Type())
	if pointer, ok := t.(*types.Pointer); ok {
		t, isPointer = types.Unalias(pointer.Elem()), true
	}
	return t.(*types.Named), isPointer
}

package source

import (
	"cmp"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/gopar/gopar/internal/buildtag"
	"github.com/gopar/gopar/internal/diag"
	"github.com/gopar/gopar/internal/generated"
)

// checker parses and type-checks a graph of listed packages, each in its own goroutine.
type checker struct {
	program *Program
	folders map[string]*Folder
	jobs    map[string]*job // by package ID
}

// job is the work on one package. Its results may be read once done is closed.
type job struct {
	listed  *packages.Package
	imports map[string]*job
	done    chan struct{}

	pkg    *Package
	diags  diag.List
	broken bool // it has errors, or something that it imports has
}

func newChecker(fset *token.FileSet, p platform, folders map[string]*Folder) *checker {
	program := &Program{
		Fset:     fset,
		Sizes:    types.SizesFor("gc", p.arch),
		Packages: map[*types.Package]*Package{},
		funcs:    map[*types.Func]*Func{},
	}
	return &checker{program: program, folders: folders, jobs: map[string]*job{}}
}

// start begins to check a package and its imports. go/packages has already cut any cycle.
func (c *checker) start(listed *packages.Package) *job {
	if j := c.jobs[listed.ID]; j != nil {
		return j
	}
	j := &job{listed: listed, imports: map[string]*job{}, done: make(chan struct{})}
	j.pkg = &Package{Program: c.program, Info: newInfo(), folder: c.folders[listed.Dir]}
	c.jobs[listed.ID] = j
	for path, imported := range listed.Imports {
		j.imports[path] = c.start(imported)
	}
	go j.run()
	return j
}

// finish waits for every package and completes the program.
func (c *checker) finish() (diags diag.List) {
	for _, j := range c.jobs {
		<-j.done
		diags = append(diags, j.diags...)
		if j.pkg.Types != nil {
			c.program.add(j.pkg)
		}
	}
	return diags
}

// file returns a file of a finished package, or nil if the package is broken.
func (c *checker) file(listed *packages.Package, path string) *File {
	j := c.jobs[listed.ID]
	i := slices.IndexFunc(j.pkg.Files, func(f *File) bool { return f.Path == path })
	if j.broken || i < 0 {
		return nil
	}
	return j.pkg.Files[i]
}

func (p *Program) add(pkg *Package) {
	p.Packages[pkg.Types] = pkg
	for _, file := range pkg.Files {
		for _, decl := range file.Syntax.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && decl.Body != nil {
				if fn, ok := pkg.Info.Defs[decl.Name].(*types.Func); ok {
					p.funcs[fn] = &Func{File: file, Decl: decl}
				}
			}
		}
	}
}

func newInfo() *types.Info {
	return &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Instances:    map[*ast.Ident]types.Instance{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		Scopes:       map[ast.Node]*types.Scope{},
		FileVersions: map[*ast.File]string{},
	}
}

func (j *job) run() {
	defer close(j.done)
	if j.listed.PkgPath == "unsafe" {
		j.pkg.Types = types.Unsafe
		return
	}
	if len(j.listed.GoFiles) == 0 {
		j.broken = true // reported at each import
		return
	}
	if j.listed.Module != nil {
		j.pkg.Module = j.listed.Module.Path
	}
	j.parse()
	for _, imported := range j.imports {
		<-imported.done
		j.broken = j.broken || imported.broken
	}
	// After a syntax error, type errors are mostly noise.
	if len(j.diags) == 0 {
		j.check()
	}
	if j.isStandard() {
		j.diags = nil // nothing that the user could mend
	} else if len(j.diags) == 0 && j.pkg.folder != nil {
		for _, err := range j.listed.Errors {
			j.diags.ErrorAtPath(j.listed.Dir, "%s", err.Msg)
		}
	}
	j.broken = j.broken || len(j.diags) > 0
}

func (j *job) isStandard() bool { return j.listed.Module == nil && j.pkg.folder == nil }

func (j *job) keepsBodies() bool { return !j.isStandard() || isAnalysed(j.listed.PkgPath) }

// isAnalysed reports whether loop bodies call a standard package often enough
// that its functions are worth type-checking.
func isAnalysed(path string) bool {
	switch path {
	case "bytes", "cmp", "encoding/binary", "errors", "hash", "image", "image/color", "image/draw",
		"iter", "maps", "math", "math/bits", "math/cmplx", "math/rand", "math/rand/v2", "slices", "sort",
		"strconv", "strings", "time", "unicode", "unicode/utf16", "unicode/utf8",
		// What those hand their work to.
		"image/internal/imageutil", "internal/bytealg", "internal/byteorder", "internal/strconv", "internal/stringslite":
		return true
	}
	return strings.HasPrefix(path, "container/") || strings.HasPrefix(path, "hash/")
}

func (j *job) parse() {
	for _, path := range slices.Sorted(slices.Values(j.listed.GoFiles)) {
		content, err := j.read(path)
		if err != nil {
			j.diags.ErrorAtPath(path, "%v", err)
			continue
		}
		if !generated.Is(filepath.Base(path), content) {
			j.diags = append(j.diags, j.pkg.parse(Text{path, content}, j.keepsBodies())...)
		}
	}
	if folder := j.pkg.folder; folder != nil {
		j.pkg.Cgo = slices.ContainsFunc(folder.Sources, Text.usesCgo)
	}
}

func (j *job) read(path string) ([]byte, error) {
	if folder := j.pkg.folder; folder != nil {
		if i := slices.IndexFunc(folder.Sources, func(t Text) bool { return t.Path == path }); i >= 0 {
			return folder.Sources[i].Content, nil
		}
	}
	return os.ReadFile(path)
}

// parse adds a file to the package, or returns its syntax errors.
func (p *Package) parse(text Text, keepBodies bool) (diags diag.List) {
	mode := parser.SkipObjectResolution
	if keepBodies {
		mode |= parser.ParseComments
	}
	syntax, err := parser.ParseFile(p.Program.Fset, text.Path, text.Content, mode)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		for _, e := range list {
			diags.Errorf(syntax.FileStart+token.Pos(e.Pos.Offset), "%s", e.Msg)
		}
		return diags
	}
	for _, decl := range syntax.Decls {
		if decl, ok := decl.(*ast.FuncDecl); ok && !keepBodies {
			decl.Body = nil
		}
	}
	cgo := slices.ContainsFunc(syntax.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` })
	constraint := buildtag.Read(text.Content)
	p.Cgo = p.Cgo || cgo
	p.Files = append(p.Files, &File{
		Package:     p,
		Path:        text.Path,
		Content:     text.Content,
		Syntax:      syntax,
		Constrained: cgo || constraint.Others() != nil || hasPlatformSuffix(text.Path),
		Library:     constraint.Mode() == buildtag.Library,
	})
	return nil
}

func (j *job) check() {
	config := types.Config{Importer: j, IgnoreFuncBodies: !j.keepsBodies()}
	if module := j.listed.Module; module != nil && module.GoVersion != "" {
		config.GoVersion = "go" + module.GoVersion
	}
	j.diags = j.pkg.check(j.listed.PkgPath, config)
}

// Import implements types.Importer.
func (j *job) Import(path string) (*types.Package, error) {
	imported := j.imports[path]
	switch {
	case imported == nil:
		return nil, errors.New(cmp.Or(firstError(j.listed), "import cycle"))
	case imported.pkg.Types == nil:
		return nil, errors.New(cmp.Or(firstError(imported.listed), "it has errors"))
	}
	return imported.pkg.Types, nil
}

func firstError(listed *packages.Package) string {
	if len(listed.Errors) == 0 {
		return ""
	}
	return strings.Join(strings.Fields(listed.Errors[0].Msg), " ")
}

// check type-checks the package's files.
func (p *Package) check(path string, config types.Config) (diags diag.List) {
	config.Sizes = p.Program.Sizes
	config.FakeImportC = true
	config.Error = func(err error) {
		e, _ := errors.AsType[types.Error](err) // the only kind that it reports
		switch {
		case p.Cgo && (e.Soft || strings.Contains(e.Msg, "invalid type") || strings.Contains(e.Msg, "invalid operand")):
			// C's names have no types here, which makes sound code look wrong.
		case strings.HasPrefix(e.Msg, "\t") && len(diags) > 0: // continues the previous error
			diags[len(diags)-1].Related = e.Pos
		default:
			diags.Errorf(e.Pos, "%s", e.Msg)
		}
	}
	syntax := make([]*ast.File, len(p.Files))
	for i, file := range p.Files {
		syntax[i] = file.Syntax
	}
	p.Types, _ = config.Check(path, p.Program.Fset, syntax, p.Info) // config.Error has seen every error
	return diags
}

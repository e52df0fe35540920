package source

import (
	"errors"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/gopar/gopar/internal/diag"
)

// Config says how the go command finds packages.
type Config struct {
	Dir   string   // the absolute working directory
	Tags  []string // the user's build tags; gopar's own are overridden
	Flags []string // other flags that affect module loading, such as -mod
}

// Request asks for one source of a folder.
type Request struct {
	Folder *Folder
	Text   Text
}

// batch is what one run of the go command can list.
type batch struct {
	moduleRoot string
	platform   platform
}

// Load type-checks the requested files with their packages and everything those import,
// and returns them by path. Each is loaded for linux/amd64 if it is built there, and
// otherwise for the first platform that builds it. A file that no platform builds is
// left out, and so is one whose package has errors, which are in the list.
//
// The content in a request's Folder counts, not what is on disk.
func Load(fset *token.FileSet, config Config, requests []Request) (map[string]*File, diag.List) {
	var order []batch
	batches := map[batch][]Request{}
	for _, request := range requests {
		platform, ok := platformFor(request.Text, config.Tags)
		if !ok {
			continue
		}
		b := batch{request.Folder.ModuleRoot(), platform}
		if batches[b] == nil {
			order = append(order, b)
		}
		batches[b] = append(batches[b], request)
	}

	files := map[string]*File{}
	var diags diag.List
	for _, b := range order {
		diags = append(diags, b.load(fset, config, batches[b], files)...)
	}
	return files, diags
}

func (b batch) load(fset *token.FileSet, config Config, requests []Request, files map[string]*File) (diags diag.List) {
	folders := map[string]*Folder{}
	var dirs []string
	listing := b.platform.listing(b.moduleRoot, config.Flags)
	listing.Overlay = map[string][]byte{}
	for _, request := range requests {
		listing.Tests = listing.Tests || strings.HasSuffix(request.Text.Path, "_test.go")
		if folder := request.Folder; folders[folder.Dir] == nil {
			folders[folder.Dir] = folder
			dirs = append(dirs, folder.Dir)
			for _, text := range folder.Generated { // hidden, so that a broken twin does no harm
				listing.Overlay[text.Path] = []byte("//go:build ignore\n\npackage ignore\n")
			}
		}
	}
	roots, err := packages.Load(listing, dirs...)
	if err != nil {
		diags.ErrorAtPath(b.moduleRoot, "%s", goError(err))
		return diags
	}

	owners := owners(roots)
	c := newChecker(fset, b.platform, folders)
	for _, request := range requests {
		if owner := owners[request.Text.Path]; owner != nil {
			c.start(owner)
		}
	}
	diags = c.finish()
	for _, request := range requests {
		path := request.Text.Path
		if owner := owners[path]; owner == nil {
			diags.ErrorAtPath(path, "cannot load this file for %s/%s: %s", b.platform.os, b.platform.arch, whyUnlisted(roots, path))
		} else if file := c.file(owner, path); file != nil {
			files[path] = file
		}
	}
	return diags
}

// listing configures go/packages to report files and imports only. Asked for syntax,
// it would run cgo, which needs a C compiler for the platform and replaces the user's files.
func (p platform) listing(dir string, flags []string) *packages.Config {
	return &packages.Config{
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps |
			packages.NeedModule | packages.NeedForTest,
		Dir:        dir,
		Env:        p.environ(),
		BuildFlags: append(slices.Clone(flags), "-tags="+p.tags),
	}
}

// owners maps each file to its package. It prefers a package to its test variant,
// so that test files have no effect on how the others are translated.
func owners(roots []*packages.Package) map[string]*packages.Package {
	owners := map[string]*packages.Package{}
	for _, pkg := range roots {
		for _, path := range pkg.GoFiles {
			if owners[path] == nil || pkg.ForTest == "" {
				owners[path] = pkg
			}
		}
	}
	return owners
}

func whyUnlisted(roots []*packages.Package, path string) string {
	for _, pkg := range roots {
		if len(pkg.Errors) > 0 && (pkg.Dir == "" || pkg.Dir == filepath.Dir(path)) {
			return pkg.Errors[0].Msg
		}
	}
	return "the go command does not list it in any package; check that it belongs to a module (go mod init)"
}

// goError returns what the go command said, without the wrapping that go/packages adds.
func goError(err error) string {
	message := err.Error()
	if _, stderr, ok := strings.Cut(message, "stderr: "); ok {
		message = stderr
	}
	return strings.TrimSpace(message)
}

// CheckImport returns the reason why code in the folder cannot import path, or nil if it can.
func (f *Folder) CheckImport(config Config, path string) error {
	roots, err := packages.Load(basePlatform(config.Tags).listing(f.Dir, config.Flags), path)
	if err != nil {
		return errors.New(goError(err))
	}
	for pkg := range packages.Postorder(roots) {
		if len(pkg.Errors) > 0 {
			reason, _, _ := strings.Cut(pkg.Errors[0].Msg, ";")
			return errors.New(reason)
		}
	}
	return nil
}

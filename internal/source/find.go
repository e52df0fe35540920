package source

import (
	"errors"
	"fmt"
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/tools/go/packages"
)

// Find returns the folders that a package pattern matches. A file stands for its folder.
//
// Unlike the go command, it also matches a folder whose files are all left out of
// the current build: those may be sources for another platform, or orphans.
func Find(config Config, pattern string) ([]string, error) {
	isFile := strings.HasSuffix(pattern, ".go")
	if !isFile && !build.IsLocalImport(filepath.ToSlash(pattern)) && !filepath.IsAbs(pattern) {
		return findByImportPath(config, pattern)
	}
	path := filepath.Clean(pattern)
	if !filepath.IsAbs(path) {
		path = filepath.Join(config.Dir, path)
	}
	if strings.Contains(pattern, "...") {
		return walk(path, pattern)
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s does not exist", pattern)
	case err != nil:
		return nil, err
	case !info.IsDir():
		path = filepath.Dir(path)
	}
	return []string{path}, nil
}

// walk matches an absolute path with "..." wildcards by the go command's rules.
func walk(path, pattern string) ([]string, error) {
	fixed, _, _ := strings.Cut(path, "...")
	root := filepath.Dir(fixed)
	expr := strings.ReplaceAll(regexp.QuoteMeta(filepath.ToSlash(path)), `\.\.\.`, `.*`)
	if parent, ok := strings.CutSuffix(expr, `/.*`); ok {
		expr = parent + `(/.*)?`
	}
	match, err := regexp.Compile("^" + expr + "$")
	if err != nil {
		return nil, err
	}

	var dirs []string
	// The separator makes WalkDir follow root if it is a link.
	err = filepath.WalkDir(root+string(filepath.Separator), func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		dir = filepath.Clean(dir)
		if name := entry.Name(); dir != root && (hidden(name) || name == "testdata" || name == "vendor" || isNestedModule(dir, root)) {
			return filepath.SkipDir
		}
		if match.MatchString(filepath.ToSlash(dir)) {
			dirs = append(dirs, dir)
		}
		return nil
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s matches no folder", pattern)
	}
	return dirs, err
}

// isNestedModule reports whether dir starts a module inside the one that holds root.
// From outside any module, as at the top of a workspace, a wildcard enters them all.
func isNestedModule(dir, root string) bool {
	return isModuleRoot(dir) && isModuleRoot(moduleRoot(root))
}

func findByImportPath(config Config, pattern string) ([]string, error) {
	listing := config.hostListing()
	listing.Mode = packages.NeedName | packages.NeedFiles | packages.NeedModule
	roots, err := packages.Load(listing, pattern)
	if err != nil {
		return nil, errors.New(goError(err))
	}
	var dirs []string
	for _, pkg := range roots {
		switch {
		case pkg.Dir == "" || len(pkg.GoFiles)+len(pkg.IgnoredFiles) == 0 && len(pkg.Errors) > 0:
			return nil, fmt.Errorf("%s (to name a folder, start with ./)", firstError(pkg))
		case pkg.Module != nil && pkg.Module.Main:
			dirs = append(dirs, pkg.Dir)
		}
	}
	return dirs, nil // other modules ship their own twins
}

// Imported returns the folders of the main modules that the packages in dirs need
// on the user's platform. With tests, it follows the imports of test files too.
func Imported(config Config, dirs []string, tests bool) ([]string, error) {
	listing := config.hostListing()
	listing.Tests = tests
	roots, err := packages.Load(listing, dirs...)
	if err != nil {
		return nil, errors.New(goError(err))
	}
	var imported []string
	for pkg := range packages.Postorder(roots) {
		if pkg.Module != nil && pkg.Module.Main && pkg.Dir != "" {
			imported = append(imported, pkg.Dir)
		}
	}
	return imported, nil
}

// hostListing lists the sources that a go command with the user's own environment would build.
func (c Config) hostListing() *packages.Config {
	listing := basePlatform(c.Tags).listing(c.Dir, c.Flags)
	listing.Env = append(os.Environ(), "GOPACKAGESDRIVER=off")
	return listing
}

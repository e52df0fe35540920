package source

import (
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gopar/gopar/internal/generated"
)

// Folder is the content of one package folder, for every platform and before any parsing.
type Folder struct {
	Dir       string // absolute
	Sources   []Text // the Go files that gopar did not write, sorted by name
	Generated []Text // the files of any language that it did write, sorted by name

	vocabulary vocabulary
}

// Text is the content of a file.
type Text struct {
	Path    string
	Content []byte
}

// ReadFolder reads the Go sources and the generated files in the absolute path dir.
func ReadFolder(dir string) (*Folder, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	folder := &Folder{Dir: dir}
	for _, entry := range entries {
		name := entry.Name()
		isGo := strings.HasSuffix(name, ".go")
		if entry.IsDir() || hidden(name) || !isGo && !generated.HasName(name) {
			continue
		}
		text := Text{Path: filepath.Join(dir, name)}
		if text.Content, err = os.ReadFile(text.Path); err != nil {
			return nil, err
		}
		switch {
		case generated.Is(name, text.Content) && (isGo || !isBackup(name)):
			folder.Generated = append(folder.Generated, text)
		case isGo:
			folder.Sources = append(folder.Sources, text)
		}
	}
	return folder, nil
}

// hidden reports whether the go command skips a file or folder of this name.
func hidden(name string) bool { return name[0] == '.' || name[0] == '_' }

// isBackup recognises the copies that editors and merge tools leave, such as x.gopar.go~ and x.gopar.go.orig.
func isBackup(name string) bool {
	_, suffix, _ := strings.Cut(name, ".gopar")
	return strings.Count(suffix, ".") > 1 || strings.HasSuffix(name, "~")
}

// Imports returns the paths that the file imports, as far as it parses.
func (t Text) Imports() []string {
	// A syntax error is reported when the file is loaded.
	file, _ := parser.ParseFile(token.NewFileSet(), t.Path, t.Content, parser.ImportsOnly)
	var paths []string
	for _, spec := range file.Imports {
		if path, err := strconv.Unquote(spec.Path.Value); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}

func (t Text) usesCgo() bool { return slices.Contains(t.Imports(), "C") }

// ModuleRoot returns the folder of the go.mod file that governs f, or f's own if there is none.
func (f *Folder) ModuleRoot() string { return moduleRoot(f.Dir) }

func moduleRoot(start string) string {
	for dir := start; ; dir = filepath.Dir(dir) {
		if isModuleRoot(dir) {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return start
		}
	}
}

func isModuleRoot(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "go.mod"))
	return err == nil
}

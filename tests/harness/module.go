package harness

import (
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"testing"
)

// ModulePath is the import path of every Module's root.
const ModulePath = "example.com/user"

const goparPath = "github.com/gopar/gopar"

// Module is a user's module that depends on this copy of gopar. It lasts as long as the test binary.
type Module struct {
	Dir string
	// NoInlining makes Build take a third of the time, for a package of very many loops.
	NoInlining bool

	mu     sync.Mutex
	builds map[buildKey]*cachedBuild
}

// NewModule makes a module without packages. It takes over gopar's own
// requirements and checksums, so that building it needs no network.
func NewModule(t testing.TB) *Module {
	t.Helper()
	m := &Module{Dir: newDir(t, "module"), builds: map[buildKey]*cachedBuild{}}
	root := Root(t)
	for _, name := range []string{"go.mod", "go.sum"} {
		content, err := os.ReadFile(filepath.Join(root, name))
		check(t, err)
		m.Write(t, name, string(content))
	}
	m.Go(t, "mod", "edit", "-module", ModulePath,
		"-require", goparPath+"@v0.0.0", "-replace", goparPath+"="+root).MustSucceed(t)
	return m
}

// Write writes a file, named with slashes from the module's root.
func (m *Module) Write(t testing.TB, name, content string) {
	t.Helper()
	path := filepath.Join(m.Dir, filepath.FromSlash(name))
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, []byte(content), 0o644))
}

// Copy copies the tree at source into the module's folder dir.
func (m *Module) Copy(t testing.TB, source, dir string) {
	t.Helper()
	check(t, os.CopyFS(filepath.Join(m.Dir, filepath.FromSlash(dir)), os.DirFS(source)))
}

// Files returns the content of every file under the module's folder dir, by its name from there.
func (m *Module) Files(t testing.TB, dir string) map[string]string {
	t.Helper()
	return ReadTree(t, filepath.Join(m.Dir, filepath.FromSlash(dir)))
}

// Go runs the go command at the module's root.
func (m *Module) Go(t testing.TB, args ...string) Result {
	t.Helper()
	return execute(t, m.Dir, nil, append([]string{"go"}, args...)...)
}

// Gopar runs the gopar command at the module's root.
func (m *Module) Gopar(t testing.TB, args ...string) Result {
	t.Helper()
	gopar, err := buildGopar()
	check(t, err)
	return execute(t, m.Dir, nil, append([]string{gopar}, args...)...)
}

// ReadTree returns the content of every file under dir, by its name with slashes from there.
func ReadTree(t testing.TB, dir string) map[string]string {
	t.Helper()
	_, err := os.Stat(dir) // for an error that names dir
	check(t, err)
	tree, files := os.DirFS(dir), map[string]string{}
	check(t, fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(tree, name)
		files[name] = string(content)
		return err
	}))
	return files
}

// Package sourcetest type-checks source text for unit tests.
package sourcetest

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gopar/gopar/internal/source"
)

// libraries holds a func() (*source.Program, error) for each set of imports, which loads it once.
var libraries sync.Map

// Load type-checks src as x.go, the only file of the package and module example.com/x.
// It may import the standard library. Load fails the test if src does not compile.
func Load(t testing.TB, src string) *source.File {
	t.Helper()
	text := source.Text{Path: "x.go", Content: []byte(src)}
	imports := slices.DeleteFunc(text.Imports(), func(path string) bool { return path == "C" })
	slices.Sort(imports)
	load, _ := libraries.LoadOrStore(strings.Join(imports, " "), sync.OnceValues(func() (*source.Program, error) {
		return source.Standard(imports...)
	}))
	library, err := load.(func() (*source.Program, error))()
	if err != nil {
		t.Fatal(err)
	}
	file, err := library.With("example.com/x", text)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

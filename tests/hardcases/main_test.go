package hardcases

import (
	"flag"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/gopar/gopar/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

var onlyFiles = flag.String("files", "", "translate only the files whose names match this `regexp`")

// load copies a folder of testdata/hardcases into a new module, under the same name.
func load(t *testing.T, folder string) (*harness.Module, harness.Source) {
	t.Helper()
	module := harness.NewModule(t)
	module.Copy(t, harness.Testdata(t, "hardcases", folder), folder)
	chosen := regexp.MustCompile(*onlyFiles)
	for name, text := range module.Files(t, folder) {
		if !chosen.MatchString(name) && strings.Contains(text, "//par:") {
			writePlain(t, module, path.Join(folder, name), withoutDirectives.Replace(text))
		}
	}
	return module, harness.ParseSource(t, module.Dir)
}

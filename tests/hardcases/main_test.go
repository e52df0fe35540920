package hardcases

import (
	"testing"

	"github.com/gopar/gopar/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// load copies a folder of testdata/hardcases into a new module, under the same name.
func load(t *testing.T, folder string) (*harness.Module, harness.Source) {
	t.Helper()
	module := harness.NewModule(t)
	module.Copy(t, harness.Testdata(t, "hardcases", folder), folder)
	return module, harness.ParseSource(t, module.Dir)
}

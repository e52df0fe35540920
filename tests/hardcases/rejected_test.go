package hardcases

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestRejected(t *testing.T) {
	t.Parallel()
	module, source := load(t, "rejected")
	// The compiler's own errors would look like gopar's.
	module.Go(t, "build", "./rejected").MustSucceed(t)
	before := module.Files(t, ".")

	generation := module.Generate(t)
	if generation.ExitCode != 1 {
		t.Errorf("exit status %d, want 1\n%s", generation.ExitCode, generation.Stderr)
	}
	checkDiagnostics(t, wantedErrors(source.Comments), generation.Diagnostics)
	if diff := cmp.Diff(before, module.Files(t, ".")); diff != "" {
		t.Errorf("files changed in spite of errors (-before +after):\n%s", diff)
	}
}

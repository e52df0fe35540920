package codegen

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestFailedCommitChangesNothing(t *testing.T) {
	for want, last := range map[string]Change{
		"changed while gopar was running": {Update, "edited", []byte("what was loaded"), []byte("new")},
		"cannot write":                    {Create, "missing/twin", nil, []byte("new")},
		"the other changes were undone":   {Remove, "orphan", []byte("orphan"), nil}, // for the second time
	} {
		t.Run(want, func(t *testing.T) {
			t.Chdir(t.TempDir())
			before := map[string]string{"stale": "stale", "orphan": "orphan", "edited": "edited"}
			for name, content := range before {
				if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			result := &Result{Changes: []Change{
				{Create, "created", nil, []byte("new")},
				{Update, "stale", []byte("stale"), []byte("new")},
				{Remove, "orphan", []byte("orphan"), nil},
				last,
			}}
			if diags := result.Commit(); len(diags) != 1 || !strings.Contains(diags[0].Message, want) {
				t.Errorf("got %v", diags)
			}
			if diff := cmp.Diff(before, workingFolder(t)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func workingFolder(t *testing.T) map[string]string {
	names, err := filepath.Glob("*")
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, name := range names {
		content, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		files[name] = string(content)
	}
	return files
}

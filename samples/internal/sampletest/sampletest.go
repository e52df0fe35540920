// Package sampletest runs a sample as a command from its own tests. The test
// binary plays the sample, so the tests see the build that "go test" chose.
package sampletest

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const playSampleVariable = "SAMPLETEST_PLAY_SAMPLE"

var secondsLine = regexp.MustCompile(`(?m)^seconds=\d+\.\d+$`)

// Main is the body of a sample's TestMain.
func Main(m *testing.M, sampleMain func()) {
	if os.Getenv(playSampleVariable) != "" {
		sampleMain()
		return
	}
	m.Run()
}

// Output returns the lines that the sample prints. The test fails unless the
// sample succeeds and reports its time.
func Output(t *testing.T, args ...string) []string {
	t.Helper()
	stdout, stderr, status := Run(t, args...)
	if status != 0 || !secondsLine.MatchString(stderr) {
		t.Fatalf("%q: exit status %d, want 0 and a time; standard error:\n%s", args, status, stderr)
	}
	return strings.Split(strings.TrimSuffix(stdout, "\n"), "\n")
}

// WantUsageError checks that the sample refuses args with status 2, and that
// the first line of its message names the culprit.
func WantUsageError(t *testing.T, culprit string, args ...string) {
	t.Helper()
	stdout, stderr, status := Run(t, args...)
	message, _, _ := strings.Cut(stderr, "\n")
	if status != 2 || stdout != "" || !strings.Contains(message, culprit) {
		t.Errorf("%q: exit status %d, output %q, message %q; want 2, none, and a mention of %q",
			args, status, stdout, message, culprit)
	}
}

// WantBadInput checks that the sample refuses args with status 1 and no output,
// and that its message has all the given parts.
func WantBadInput(t *testing.T, parts []string, args ...string) {
	t.Helper()
	stdout, stderr, status := Run(t, args...)
	lacks := func(part string) bool { return !strings.Contains(stderr, part) }
	if status != 1 || stdout != "" || slices.ContainsFunc(parts, lacks) {
		t.Errorf("%q: exit status %d, output %q, message %q; want 1, none, and a mention of %q",
			args, status, stdout, stderr, parts)
	}
}

// WriteFile returns the path of a new temporary file with the given name and text.
func WriteFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// PublicTable reads a table of public data that is kept beside the repository,
// and returns its folder and its rows by the names of the columns. It skips the
// test if the table is absent.
func PublicTable(t *testing.T, name string) (dir string, rows []map[string]string) {
	t.Helper()
	path := filepath.Join("../../../shared/data", name)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		t.Skipf("the public data is absent: %v", err)
	} else if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	columns := strings.Split(lines[0], "\t")
	for _, line := range lines[1:] {
		row := map[string]string{}
		for i, cell := range strings.Split(line, "\t") {
			row[columns[i]] = cell
		}
		rows = append(rows, row)
	}
	return filepath.Dir(path), rows
}

// Run runs the sample, whatever comes of it.
func Run(t *testing.T, args ...string) (stdout, stderr string, status int) {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	var out, errOut strings.Builder
	cmd := exec.CommandContext(t.Context(), self, args...)
	cmd.Env = append(os.Environ(), playSampleVariable+"=1")
	cmd.Stdout, cmd.Stderr = &out, &errOut
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return out.String(), errOut.String(), cmd.ProcessState.ExitCode()
}

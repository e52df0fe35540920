// Package sampletest runs a sample as a command from its own tests. The test
// binary plays the sample, so the tests see the build that "go test" chose.
package sampletest

import (
	"os"
	"os/exec"
	"regexp"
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
	stdout, stderr, status := run(t, args)
	if status != 0 || !secondsLine.MatchString(stderr) {
		t.Fatalf("%q: exit status %d, want 0 and a time; standard error:\n%s", args, status, stderr)
	}
	return strings.Split(strings.TrimSuffix(stdout, "\n"), "\n")
}

// WantUsageError checks that the sample refuses args with status 2, and that
// the first line of its message names the culprit.
func WantUsageError(t *testing.T, culprit string, args ...string) {
	t.Helper()
	stdout, stderr, status := run(t, args)
	message, _, _ := strings.Cut(stderr, "\n")
	if status != 2 || stdout != "" || !strings.Contains(message, culprit) {
		t.Errorf("%q: exit status %d, output %q, message %q; want 2, none, and a mention of %q",
			args, status, stdout, message, culprit)
	}
}

func run(t *testing.T, args []string) (stdout, stderr string, status int) {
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

package harness

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// timeLimit turns a deadlock into a failure. It leaves room for a cold build on a busy machine.
const timeLimit = 5 * time.Minute

// Result is what a finished process left.
type Result struct {
	Stdout, Stderr string
	ExitCode       int
	CPUTime        time.Duration // user and system
}

// execute runs argv in dir. A non-zero exit status is a result, not a failure.
func execute(t testing.TB, dir string, env []string, argv ...string) Result {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), timeLimit)
	defer cancel()

	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	cmd.Env = slices.Concat(withoutSettings(cmd.Environ()), []string{"GOWORK=off"}, env)
	cmd.Cancel = func() error { return cmd.Process.Signal(stopSignal) }
	cmd.WaitDelay = 5 * time.Second

	err := cmd.Run()
	if ctx.Err() != nil {
		t.Fatalf("%s did not finish in %v\n%s", strings.Join(argv, " "), timeLimit, &stderr)
	}
	if exit := new(exec.ExitError); !errors.As(err, &exit) {
		check(t, err)
	}
	return Result{
		Stdout:   stdout.String(),
		Stderr:   stderr.String(),
		ExitCode: cmd.ProcessState.ExitCode(),
		CPUTime:  cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(),
	}
}

// stopSignal makes a Go program print its goroutines as it ends.
var stopSignal os.Signal = syscall.SIGQUIT

// withoutSettings drops the developer's own GOPAR_ variables, so that a test sees only those it sets.
func withoutSettings(env []string) []string {
	return slices.DeleteFunc(env, func(entry string) bool { return strings.HasPrefix(entry, "GOPAR_") })
}

// MustSucceed fails the test unless the process exited with status 0.
func (r Result) MustSucceed(t testing.TB) {
	t.Helper()
	if r.ExitCode != 0 {
		t.Fatalf("exit status %d\n%s", r.ExitCode, r.Stderr)
	}
}

package gocmd

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
)

// Command returns a command that shares gopar's standard streams.
func Command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd
}

// Exit is how a program ended.
type Exit struct {
	Status      int  // 128 plus the number of the signal that killed it, as in a shell
	Interrupted bool // gopar was told to stop meanwhile
}

// Run runs cmd to its end. Gopar outlives a signal until then, so that it can clean up.
func Run(cmd *exec.Cmd) (Exit, error) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(signals)
	if err := cmd.Start(); err != nil {
		return Exit{}, err
	}
	done := make(chan error)
	go func() { done <- cmd.Wait() }()

	var exit Exit
	for {
		select {
		case s := <-signals:
			exit.Interrupted = true
			if s != os.Interrupt { // the terminal has sent that to the program too
				_ = cmd.Process.Signal(s) // it may just have ended
			}
		case err := <-done:
			if _, failed := errors.AsType[*exec.ExitError](err); err != nil && !failed {
				return exit, err
			}
			exit.Status = cmd.ProcessState.ExitCode()
			if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
				exit.Status = 128 + int(status.Signal())
			}
			return exit, nil
		}
	}
}

// ErrBuild says that go build failed. It has printed why.
var ErrBuild = errors.New("go build failed")

// Build compiles one main package into the new folder dir, and returns the program's path.
func Build(dir string, flags []string, pkg string) (string, error) {
	if err := os.Mkdir(dir, 0o777); err != nil {
		return "", err
	}
	// Given a folder, go build names the program as usual and rejects a package that is not one.
	cmd := Command("go", slices.Concat([]string{"build", "-o", dir}, flags, []string{pkg})...)
	cmd.Stdin = nil
	exit, err := Run(cmd)
	if err != nil {
		return "", err
	}
	if exit.Status != 0 {
		return "", ErrBuild
	}
	programs, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	if len(programs) != 1 {
		return "", fmt.Errorf("%s yields %d programs; name one main package", pkg, len(programs))
	}
	return filepath.Join(dir, programs[0].Name()), nil
}

func withStderr(err error) error {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		return errors.New(string(bytes.TrimSpace(exit.Stderr)))
	}
	return err
}

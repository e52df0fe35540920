package main

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

// An outcome is what one successful run of a command left.
type outcome struct {
	stdout, stderr string
	elapsed        time.Duration
	state          *os.ProcessState
}

// execute runs a command in dir. A failure's error holds its messages.
func execute(dir, name string, args ...string) (outcome, error) {
	var stdout, stderr strings.Builder
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	// Such settings could hold OpenBLAS to an older CPU's kernels, or to fewer threads.
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(setting string) bool { return strings.HasPrefix(setting, "OPENBLAS_") })
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return outcome{}, fmt.Errorf("%s: %w\n%s", cmd, err, stderr.String())
	}
	return outcome{stdout.String(), stderr.String(), time.Since(start), cmd.ProcessState}, nil
}

// reported returns the number on the line "name=number" of standard error.
func (o outcome) reported(name string) (float64, error) {
	for line := range strings.Lines(o.stderr) {
		if number, ok := strings.CutPrefix(line, name+"="); ok {
			return strconv.ParseFloat(strings.TrimSpace(number), 64)
		}
	}
	return 0, fmt.Errorf("no line %s= on standard error: %q", name, o.stderr)
}

// outcomes are the runs of one program.
type outcomes []outcome

func (runs outcomes) reported(name string) ([]float64, error) {
	values := make([]float64, len(runs))
	for i, run := range runs {
		value, err := run.reported(name)
		if err != nil {
			return nil, err
		}
		values[i] = value
	}
	return values, nil
}

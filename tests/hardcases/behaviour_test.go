package hardcases

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gopar/gopar/tests/harness"
)

// behaviour is the translated program of testdata/hardcases/behaviour.
type behaviour struct {
	module *harness.Module
	source harness.Source
}

func TestBehaviour(t *testing.T) {
	t.Parallel()
	module, source := load(t, "behaviour")
	generation := module.Generate(t)
	checkDiagnostics(t, nil, generation.Diagnostics)
	generation.MustSucceed(t)

	b := behaviour{module, source}
	t.Run("check finds a wrong clause", b.checkFindsWrongClause)
	t.Run("check passes a right clause", b.checkPassesRightClause)
	t.Run("wrong settings", b.wrongSettings)
	t.Run("traceback", b.traceback)
	t.Run("trace survives exit", b.traceSurvivesExit)
	t.Run("workers enlisted", b.workersEnlisted)
	t.Run("short loops", b.shortLoops)
	t.Run("idle workers", b.idleWorkers)
}

func (b behaviour) program(t *testing.T, env ...string) harness.Program {
	t.Helper()
	return b.module.Build(t, "./behaviour", harness.Translated.With(env...))
}

// loopIn returns the position of a function's annotated loop.
func (b behaviour) loopIn(t *testing.T, function string) string {
	t.Helper()
	i := slices.IndexFunc(b.source.Loops, func(loop harness.Loop) bool { return loop.Func == function })
	if i < 0 {
		t.Fatalf("no annotated loop in %s", function)
	}
	return b.source.Loops[i].Name()
}

func (b behaviour) checkFindsWrongClause(t *testing.T) {
	for clause, function := range map[string]string{
		"independent": "wrongIndependent", "pure": "Tabulate", "private": "wrongPrivate",
	} {
		t.Run(clause, func(t *testing.T) {
			result := b.program(t, "GOPAR_CHECK=1", "GOPAR_WORKERS=4").Run(t, clause)
			if result.ExitCode == 0 || result.Stdout != "" {
				t.Fatalf("the program went on, with exit status %d\n%s%s", result.ExitCode, result.Stdout, result.Stderr)
			}
			if position := b.loopIn(t, function); !strings.Contains(result.Stderr, position) {
				t.Errorf("the message lacks %s:\n%s", position, result.Stderr)
			}
			if !showsIndexAndValues(result.Stderr) {
				t.Errorf("the message lacks the index or one of the values:\n%s", result.Stderr)
			}
		})
	}
}

// showsIndexAndValues looks for an index p, the right value base+p, and another value.
func showsIndexAndValues(message string) bool {
	const base = 1_000_000 // as in vouched.go
	var numbers []int
	for _, digits := range regexp.MustCompile(`\b\d+\b`).FindAllString(message, -1) {
		if n, err := strconv.Atoi(digits); err == nil {
			numbers = append(numbers, n)
		}
	}
	return slices.ContainsFunc(numbers, func(p int) bool {
		wrong := func(value int) bool { return value >= base && value != base+p }
		return p < base && slices.Contains(numbers, base+p) && slices.ContainsFunc(numbers, wrong)
	})
}

func (b behaviour) checkPassesRightClause(t *testing.T) {
	result := b.program(t, "GOPAR_CHECK=1", "GOPAR_WORKERS=4").Run(t, "honest")
	result.MustSucceed(t)
	// A loop in the numeric subset is never skipped, so there is nothing to say.
	if want := "7399999\n"; result.Stdout != want || result.Stderr != "" {
		t.Errorf("printed %q and %q, want only %q", result.Stdout, result.Stderr, want)
	}
}

func (b behaviour) wrongSettings(t *testing.T) {
	for setting, rightValues := range map[string][]string{
		"GOPAR_WORKERS=many": nil,
		"GOPAR_WORKERS=0":    nil,
		"GOPAR_WORKERS=-2":   nil,
		"GOPAR_SIMD=sse":     {"off", "avx2", "avx512"},
		"GOPAR_SPLIT=never":  {"auto", "always"},
		"GOPAR_DEVICE=tpu":   {"auto", "cpu", "cuda", "opencl"},
		"GOPAR_CHECK=maybe":  {"1"},

		"GOPAR_TRACE=" + b.module.Dir + "/missing/trace.json": nil,
	} {
		name, _, _ := strings.Cut(setting, "=")
		// This scene runs no loop, so only a check at start can stop it.
		result := b.program(t, setting).Run(t, "greet")
		if result.ExitCode == 0 || result.Stdout != "" {
			t.Errorf("%s did not stop the program", setting)
			continue
		}
		for _, word := range append(rightValues, name) {
			if !strings.Contains(result.Stderr, word) {
				t.Errorf("%s: the message lacks %q:\n%s", setting, word, result.Stderr)
			}
		}
	}
}

func (b behaviour) traceback(t *testing.T) {
	i := slices.IndexFunc(b.source.Comments, func(c harness.Comment) bool { return c.Text == " the failing statement" })
	frame := regexp.MustCompile(fmt.Sprintf(`(?m)^\t+(.*/)?ending\.go:%d\b`, b.source.Comments[i].Line))
	const message = "panic: runtime error: index out of range [1047576] with length 1047576"
	for _, workers := range []string{"1", "4"} {
		result := b.program(t, "GOPAR_WORKERS="+workers).Run(t, "crash")
		if result.ExitCode != 2 || !strings.Contains(result.Stderr, message) || !frame.MatchString(result.Stderr) {
			t.Errorf("%s workers: want exit status 2, %q and a frame that matches %s; got %d and\n%s",
				workers, message, frame, result.ExitCode, result.Stderr)
		}
	}
}

func (b behaviour) traceSurvivesExit(t *testing.T) {
	result, events := b.program(t).Trace(t, "exit")
	if result.ExitCode != 3 || len(events) != 1 {
		t.Fatalf("exit status %d and events %+v, want 3 and one event\n%s", result.ExitCode, events, result.Stderr)
	}
	if e := events[0]; e.Name != b.loopIn(t, "exit") || e.Category != harness.CPU || e.Phase != "X" || e.Args.Iterations != 1000 {
		t.Errorf("event %+v does not describe the loop", e)
	}
}

func (b behaviour) workersEnlisted(t *testing.T) {
	for _, test := range []struct {
		env     []string
		workers map[string]int // by function
	}{
		{[]string{"GOPAR_WORKERS=3"}, map[string]int{"longLoop": 3, "shortLoop": 1, "loopRefusedByIf": 1, "twoLongRows": 3}},
		{[]string{"GOPAR_WORKERS=3", "GOPAR_SPLIT=always"}, map[string]int{"shortLoop": 3, "loopRefusedByIf": 1}},
		{[]string{"GOMAXPROCS=5"}, map[string]int{"longLoop": 5}},
		{[]string{"GOMAXPROCS=5", "GOPAR_WORKERS=1"}, map[string]int{"longLoop": 1}},
	} {
		result, events := b.program(t, test.env...).Trace(t, "placement")
		result.MustSucceed(t)
		for function, want := range test.workers {
			got := harness.ByLoop(events)[b.loopIn(t, function)]
			if len(got) != 1 || got[0].Category != harness.CPU || got[0].Args.Workers != want {
				t.Errorf("%v: %s has events %+v, want one on %d workers", test.env, function, got, want)
			}
		}
	}
}

func (b behaviour) shortLoops(t *testing.T) {
	result := b.program(t, "GOPAR_WORKERS=4").Run(t, "short")
	result.MustSucceed(t)
	for line := range strings.SplitSeq(strings.TrimSpace(result.Stdout), "\n") {
		if !strings.HasSuffix(line, ": 0 allocations, 0 goroutines") {
			t.Errorf("a short loop is not free: %s", line)
		}
	}
}

func (b behaviour) idleWorkers(t *testing.T) {
	result := b.program(t, "GOPAR_WORKERS=4", "GOPAR_SPLIT=always").Run(t, "idle")
	result.MustSucceed(t)
	if result.CPUTime > 100*time.Millisecond {
		t.Errorf("a short loop and a second of sleep took %v of CPU time", result.CPUTime)
	}
}

package hardcases

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// result is what a case printed for one length.
type result struct{ length, text string }

// tolerance is the relative error allowed to a reordered sum. Most of it
// is the sequential float32 sum's own.
const tolerance = 1e-4

// addResults parses the program's output and returns its last line.
func (o *outcome) addResults(stdout string) (last string) {
	for line := range strings.Lines(stdout) {
		last = strings.TrimSpace(line)
		name, rest, _ := strings.Cut(last, " ")
		length, text, _ := strings.Cut(rest, " ")
		o.results[name] = append(o.results[name], result{length, text})
	}
	return last
}

// checkResults compares a case's results with the sequential ones, and those
// that may be reordered also with each other.
func checkResults(t *testing.T, name string, sequential outcome, translated []outcome) {
	t.Helper()
	want := sequential.results[name]
	for _, r := range want {
		if strings.HasPrefix(r.text, "panic ") {
			t.Fatalf("the case itself is wrong: at length %s it ends in a %s", r.length, r.text)
		}
	}
	var problems problems
	var first *outcome
	for _, o := range translated {
		got := o.results[name]
		if len(got) != len(want) {
			if !o.crashed { // which has been reported, and would fail every later case
				problems.add(o, "%d results, want %d", len(got), len(want))
			}
			continue
		}
		if difference := firstDifference(got, want, closeIfReordered); difference != "" {
			problems.add(o, "differs from the sequential build %s", difference)
		} else if first == nil {
			first = &o
		} else if difference := firstDifference(got, first.results[name], identical); difference != "" {
			problems.add(o, "rounds otherwise than %s %s", first.config, difference)
		}
	}
	problems.report(t)
}

func firstDifference(got, want []result, agree func(got, want string) bool) string {
	for i := range want {
		if !agree(got[i].text, want[i].text) {
			return fmt.Sprintf("at length %s:\n got %s\nwant %s", want[i].length, got[i].text, want[i].text)
		}
	}
	return ""
}

func identical(got, want string) bool { return got == want }

func closeIfReordered(got, want string) bool {
	if !strings.HasPrefix(want, "~") {
		return got == want
	}
	return slices.EqualFunc(strings.Fields(got), strings.Fields(want), func(got, want string) bool {
		x, errX := strconv.ParseFloat(got, 64)
		y, errY := strconv.ParseFloat(want, 64)
		return got == want || errX == nil && errY == nil && math.Abs(x-y) <= tolerance*math.Abs(y)
	})
}

// problems gathers failures, so that one that many configurations share is printed once.
type problems struct {
	messages []string
	configs  map[string][]string // by message
}

func (p *problems) add(o outcome, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if p.configs == nil {
		p.configs = map[string][]string{}
	}
	if p.configs[message] == nil {
		p.messages = append(p.messages, message)
	}
	p.configs[message] = append(p.configs[message], o.config.String())
}

func (p *problems) report(t *testing.T) {
	t.Helper()
	for _, message := range p.messages {
		configs := p.configs[message]
		t.Errorf("%s\nunder %s and %d more", message, configs[0], len(configs)-1)
	}
}

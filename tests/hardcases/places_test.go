package hardcases

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gopar/gopar/tests/harness"
)

// places is where a "runs:" comment says that a loop runs.
type places struct {
	required, allowed []harness.Category
	vector, wavefront bool
	// fused and tiled list whether a loop that is always split runs so, if the comment says.
	fused, tiled map[bool]bool
}

var runsComment = regexp.MustCompile(`^ runs: ([^;]+)`)

func parsePlaces(t *testing.T, loop harness.Loop) places {
	t.Helper()
	match := runsComment.FindStringSubmatch(loop.Comment)
	if match == nil {
		t.Fatalf(`%s lacks a "runs:" comment`, loop.Name())
	}
	p := places{fused: map[bool]bool{}, tiled: map[bool]bool{}}
	for word := range strings.FieldsSeq(match[1]) {
		word, optional := strings.CutSuffix(word, "?")
		category := harness.Category(word)
		switch word {
		case "nested":
			continue
		case "fused", "unfused":
			p.fused[word == "fused"], category = true, harness.CPU
		case "tiled", "untiled":
			p.tiled[word == "tiled"], category = true, harness.CPU
		case "wavefront":
			category, p.wavefront = harness.CPU, true
		case "vector":
			category, p.vector = harness.CPU, true
		case "cpu", "seq":
		default:
			t.Fatalf("%s: no such place as %q", loop.Name(), word)
		}
		p.allowed = append(p.allowed, category)
		if !optional {
			p.required = append(p.required, category)
		}
	}
	return p
}

// checkPlaces compares the traces of a loop with its comment. bestSIMD is the default level.
func checkPlaces(t *testing.T, loop harness.Loop, translated []outcome, bestSIMD string) {
	t.Helper()
	want, name := parsePlaces(t, loop), loop.Name()
	var problems problems
	for _, o := range translated {
		if o.crashed || o.config.Setting("GOPAR_CHECK") != "" { // a check runs loops twice
			continue
		}
		long, short := o.long[name], o.short[name]
		for _, category := range want.required {
			if !slices.Contains(categories(long), category) {
				problems.add(o, "%s never ran as %q at length %s", name, category, longLength)
			}
		}
		for _, category := range categories(long) {
			if !slices.Contains(want.allowed, category) {
				problems.add(o, "%s ran as %q at length %s", name, category, longLength)
			}
		}
		for _, category := range categories(short) {
			if category != harness.CPU && !slices.Contains(want.allowed, category) {
				problems.add(o, "%s ran as %q at a short length", name, category)
			}
		}

		simd := cmp.Or(o.config.Setting("GOPAR_SIMD"), bestSIMD)
		if o.config.Race {
			simd = "off"
		}
		if o.config.Setting("GOPAR_SPLIT") == "always" {
			if got := ways(long, func(a harness.EventArgs) bool { return a.Wavefront.Rows > 0 }); o.config.Setting("GOPAR_WORKERS") != "1" && got[true] != want.wavefront {
				problems.add(o, "%s ran as a wavefront: %v", name, got[true])
			}
			if got := ways(long, func(a harness.EventArgs) bool { return a.Fused > 0 }); len(want.fused) > 0 && !maps.Equal(got, want.fused) {
				problems.add(o, "%s ran fused: %v, unfused: %v", name, got[true], got[false])
			}
			if got := ways(long, func(a harness.EventArgs) bool { return a.Tiled }); len(want.tiled) > 0 && simd != "off" && !maps.Equal(got, want.tiled) {
				problems.add(o, "%s ran tiled: %v, untiled: %v", name, got[true], got[false])
			}
		}
		for _, event := range long {
			if event.Vectorised() && event.Args.SIMD != simd || want.vector && event.Category == harness.CPU && !event.Vectorised() && simd != "off" {
				problems.add(o, "%s ran with simd %q, want %q", name, event.Args.SIMD, simd)
				break
			}
		}
	}
	problems.report(t)
}

// ways returns the set of answers that the parallel runs among events give to a question.
func ways(events []harness.Event, question func(harness.EventArgs) bool) map[bool]bool {
	answers := map[bool]bool{}
	for _, event := range events {
		if event.Category == harness.CPU {
			answers[question(event.Args)] = true
		}
	}
	return answers
}

// categories returns each category that occurs in events, once.
func categories(events []harness.Event) []harness.Category {
	var found []harness.Category
	for _, event := range events {
		if !slices.Contains(found, event.Category) {
			found = append(found, event.Category)
		}
	}
	return found
}

// checkEventNames reports events that belong to no annotated loop.
func checkEventNames(t *testing.T, loops []harness.Loop, translated []outcome) {
	t.Helper()
	known := map[string]bool{}
	for _, loop := range loops {
		known[loop.Name()] = true
	}
	var problems problems
	for _, o := range translated {
		for name := range o.long {
			if !known[name] {
				problems.add(o, "the trace names %s, where no annotated loop starts", name)
			}
		}
	}
	problems.report(t)
}

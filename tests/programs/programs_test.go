// Package programs tests gopar on the whole programs of testdata/programs,
// which are written as their own users would write them.
package programs

import (
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gopar/gopar/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

const workers = 3

type program struct {
	name string
	// heavy names the functions that do most of the work. Each has a loop
	// that must get all the workers on its own merits.
	heavy []string
}

var programs = []program{
	{"filter", []string{"paint", "convolve", "histogram"}},
	{"particles", []string{"accelerate", "Energy"}},
	{"clustering", []string{"spreadCentres", "assign", "recentre"}},
	{"factorise", []string{"Factor", "Solve"}},
	{"network", []string{"Forward"}},
}

func TestPrograms(t *testing.T) {
	module := harness.NewModule(t)
	module.Copy(t, harness.Testdata(t, "programs"), ".")
	generation := module.Generate(t)
	generation.MustSucceed(t)
	for _, d := range generation.Diagnostics {
		t.Errorf("unexpected: %s", d)
	}

	for _, p := range programs {
		// Go fuses multiply and add on arm64, so each architecture has its own sequential answer.
		for name, goarch := range map[string]string{"native": "", "arm64": "arm64"} {
			t.Run(p.name+"/"+name, func(t *testing.T) {
				t.Parallel()
				p.test(t, module, goarch)
			})
		}
	}
}

func (p program) test(t *testing.T, module *harness.Module, goarch string) {
	t.Helper()
	want := module.Build(t, "./"+p.name, harness.Sequential.On(goarch)).Run(t)
	want.MustSucceed(t)

	config := harness.Translated.On(goarch).With("GOPAR_WORKERS=" + strconv.Itoa(workers))
	got, events := module.Build(t, "./"+p.name, config).Trace(t)
	got.MustSucceed(t)
	if diff := cmp.Diff(want.Stdout, got.Stdout); diff != "" {
		t.Errorf("output differs (-sequential +translated):\n%s", diff)
	}
	p.checkTrace(t, harness.ByLoop(events))
}

func (p program) checkTrace(t *testing.T, trace map[string][]harness.Event) {
	t.Helper()
	mostWorkers := map[string]int{} // by function
	for _, loop := range harness.ParseSource(t, harness.Testdata(t, "programs", p.name)).Loops {
		events := trace[loop.Name()]
		if len(events) == 0 && !loop.Nested {
			t.Errorf("%s is not in the trace", loop.Name())
		}
		if i := slices.IndexFunc(events, func(e harness.Event) bool { return e.Category != harness.CPU }); i >= 0 {
			t.Errorf("%s ran as %q in run %d of %d", loop.Name(), events[i].Category, i+1, len(events))
		}
		for _, event := range events {
			mostWorkers[loop.Func] = max(mostWorkers[loop.Func], event.Args.Workers)
		}
	}
	for _, function := range p.heavy {
		if mostWorkers[function] != workers {
			t.Errorf("%s ran on at most %d of %d workers", function, mostWorkers[function], workers)
		}
	}
}

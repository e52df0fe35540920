package randomnests

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/gopar/gopar/tests/harness"
	"github.com/gopar/gopar/tests/randomnests/nestgen"
)

// A configuration is a way to run the translated build, and the paths that its trace must show.
type configuration struct {
	harness.Config
	paths []codePath
}

// A codePath is a kind of generated code that the nests of some clean profiles should reach.
type codePath struct {
	name     string
	profiles []*nestgen.Profile
	taken    func(events []harness.Event) bool // given those of one nest
}

var parallelPath = codePath{
	name:     "the parallel code",
	profiles: []*nestgen.Profile{nestgen.General, nestgen.Vector},
	taken: func(events []harness.Event) bool {
		return slices.ContainsFunc(events, func(e harness.Event) bool { return e.Category == harness.CPU }) &&
			!slices.ContainsFunc(events, func(e harness.Event) bool { return e.Category == harness.Seq && e.Args.Iterations > 1 })
	},
}

func vectorPath(level string) codePath {
	return codePath{
		name:     level + " code",
		profiles: []*nestgen.Profile{nestgen.Vector},
		taken: func(events []harness.Event) bool {
			// Some rounds are too short for a vector.
			return slices.ContainsFunc(events, func(e harness.Event) bool { return e.Vectorised() && e.Args.SIMD == level })
		},
	}
}

// configurations starts with the plainest. Most have no paths, and so run
// without a trace, as users' programs do.
func configurations(t *testing.T) (configs []configuration) {
	for _, level := range harness.SIMDLevels(t) {
		base := harness.Translated.With("GOPAR_SIMD=" + level)
		for _, workers := range []int{1, 2, 3, 5} {
			config := configuration{Config: base.With("GOPAR_SPLIT=always", fmt.Sprint("GOPAR_WORKERS=", workers))}
			if workers == 2 {
				config.paths = []codePath{parallelPath}
				if level != "off" {
					config.paths = append(config.paths, vectorPath(level))
				}
			}
			configs = append(configs, config)
		}
		configs = append(configs, configuration{Config: base})
	}
	return configs
}

// A tally holds a share for each path under each configuration.
type tally map[string]*share

// A share counts the nests that should have a property, and lists those that lack it.
type share struct {
	total  int
	missed []int
}

func (s *share) add(n *nestgen.Nest, ok bool) {
	s.total++
	if !ok {
		s.missed = append(s.missed, n.Number)
	}
}

func (t tally) of(name string) *share {
	if t[name] == nil {
		t[name] = new(share)
	}
	return t[name]
}

func (t tally) count(config configuration, n *nestgen.Nest, events []harness.Event) {
	for _, path := range config.paths {
		if slices.Contains(path.profiles, n.Profile) {
			t.of(fmt.Sprintf("%s nests reach %s under %s", n.Profile.Name, path.name, config.Config)).add(n, path.taken(events))
		}
	}
}

const (
	requiredPercent = 90
	smallestSample  = 30 // a share of fewer nests is only logged
	maxListed       = 40
)

// judge fails the test for each share that is too low.
func (t tally) judge(test *testing.T) {
	test.Helper()
	for _, name := range slices.Sorted(maps.Keys(t)) {
		s := t[name]
		met := s.total - len(s.missed)
		summary := fmt.Sprintf("%d of %d %s", met, s.total, name)
		if len(s.missed) > 0 {
			summary += fmt.Sprintf("; with -seed %d, not %v", *seed, s.missed[:min(len(s.missed), maxListed)])
		}
		if s.total >= smallestSample && 100*met < requiredPercent*s.total {
			test.Errorf("only %s; want %d%%", summary, requiredPercent)
		} else {
			test.Log(summary)
		}
	}
}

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
	percent  int                               // of the nests, at least
}

// cleanProfiles lacks AnyProduct, some of whose nests overlap in ways that only a run-time check can refuse.
var cleanProfiles = []*nestgen.Profile{
	nestgen.General, nestgen.Vector, nestgen.Looping, nestgen.Memory, nestgen.RowSums,
	nestgen.Product, nestgen.Sequence, nestgen.AnySequence, nestgen.Pointwise, nestgen.Wave,
}

// sometimes makes a path of a test that one event must pass. Not all can: some
// rounds are empty, or too short for a vector or a tile.
func sometimes(name string, percent int, shows func(harness.Event) bool, profiles ...*nestgen.Profile) codePath {
	return codePath{name, profiles, func(events []harness.Event) bool { return slices.ContainsFunc(events, shows) }, percent}
}

func fusedPath(profile *nestgen.Profile) codePath {
	return sometimes("fused code", most, func(e harness.Event) bool { return e.Args.Fused > 1 }, profile)
}

var wavefrontPath = sometimes("a wavefront", nearlyAll, func(e harness.Event) bool { return e.Args.Wavefront.Rows > 0 }, nestgen.Wave)

// A scan whose term reads what its iteration has stored runs in source order.
var scanPath = sometimes("two workers", most, func(e harness.Event) bool { return e.Args.Workers > 1 }, nestgen.Scans)

var parallelPath = codePath{
	name:     "the parallel code",
	profiles: cleanProfiles,
	percent:  nearlyAll,
	taken: func(events []harness.Event) bool {
		return slices.ContainsFunc(events, func(e harness.Event) bool { return e.Category == harness.CPU }) &&
			!slices.ContainsFunc(events, func(e harness.Event) bool { return e.Category == harness.Seq && e.Args.Iterations > 1 })
	},
}

func vectorPaths(level string) []codePath {
	vectorised := func(e harness.Event) bool { return e.Vectorised() && e.Args.SIMD == level }
	return []codePath{
		sometimes(level+" code", nearlyAll, vectorised, nestgen.Vector, nestgen.Sequence),
		sometimes(level+" code", most, vectorised, nestgen.Looping, nestgen.Memory, nestgen.Scans),
		sometimes(level+" tiles", most, func(e harness.Event) bool { return vectorised(e) && e.Args.Tiled }, nestgen.Product),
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
				config.paths = []codePath{parallelPath, wavefrontPath, scanPath, fusedPath(nestgen.Sequence)}
				if level != "off" {
					config.paths = append(config.paths, vectorPaths(level)...)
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
	percent int // that must have it
	total   int
	missed  []int
}

func (s *share) add(n *nestgen.Nest, ok bool) {
	s.total++
	if !ok {
		s.missed = append(s.missed, n.Number)
	}
}

func (t tally) of(name string, percent int) *share {
	if t[name] == nil {
		t[name] = &share{percent: percent}
	}
	return t[name]
}

func (t tally) count(config configuration, n *nestgen.Nest, events []harness.Event) {
	for _, path := range config.paths {
		if slices.Contains(path.profiles, n.Profile) {
			t.of(fmt.Sprintf("%s nests reach %s under %s", n.Profile.Name, path.name, config.Config), path.percent).add(n, path.taken(events))
		}
	}
}

// The shares, in percent, that a path may ask for.
const (
	nearlyAll = 90
	most      = 60 // where a profile also draws what the pass is known to refuse
)

const (
	fairSample  = 30 // of fewer nests, half the share is asked
	leastSample = 4  // the share of fewer is only logged
	maxListed   = 40
)

// required is the percentage below which the share cannot be bad luck.
func (s *share) required() int {
	switch {
	case s.total >= fairSample:
		return s.percent
	case s.total >= leastSample:
		return s.percent / 2
	default:
		return 0
	}
}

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
		if 100*met < s.required()*s.total {
			test.Errorf("only %s; want %d%%", summary, s.required())
		} else {
			test.Log(summary)
		}
	}
}

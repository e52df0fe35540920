package randomnests

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/gopar/gopar/tests/harness"
	"github.com/gopar/gopar/tests/randomnests/nestgen"
	"github.com/gopar/gopar/tests/randomnests/probe"
)

// TestLabelsAreTrue checks the generator without gopar. A clean nest gives the
// same result backwards, a planted dependence does not, and a planted fault strikes.
func TestLabelsAreTrue(t *testing.T) {
	shares := tally{}
	inBatches(t, func(t *testing.T, nests []*nestgen.Nest) {
		b := newBatch(t, nests, nestgen.Annotated)
		forwards := b.run(t, harness.Sequential)
		b.compare(t, forwards, b.run(t, harness.Sequential), sameBits)

		reversible := slices.DeleteFunc(slices.Clone(nests), func(n *nestgen.Nest) bool {
			return n.Hazard != nil && !n.Dependent() || n.Profile == nestgen.Wave || n.Profile == nestgen.Scans
		})
		backwards := newBatch(t, reversible, nestgen.Reversed).run(t, harness.Sequential)
		for _, n := range nests {
			if problem := wrongEnding(n, forwards); problem != "" {
				b.report(t, n, func() string { return problem })
			}
		}
		for _, n := range reversible {
			m := firstMismatch(n, forwards, backwards, allowAnyOrder)
			switch {
			case n.Hazard == nil && m != nil:
				b.report(t, n, func() string { return fmt.Sprintf("backwards, round %d gives another result", m.trial.ID.Round) })
			case n.Hazard != nil && !n.Hazard.Commutes:
				// NaNs, or a loop that steps over the conflict, hide a few.
				shares.of("planted dependences change the result backwards", nearlyAll).add(n, m != nil)
			}
		}
	})
	shares.judge(t)
}

func allowAnyOrder(b probe.Buffer, want, got probe.Contents) bool {
	return b.OrderSensitive || allowRounding(b, want, got)
}

// wrongEnding says how the way that n's trials ended contradicts its label, or returns "".
func wrongEnding(n *nestgen.Nest, r *run) string {
	shouldPanic := n.Hazard != nil && n.Hazard.Effect == nestgen.Panic
	shouldStop := n.Hazard != nil && !n.Dependent()
	for i, trial := range n.Trials {
		outcome := r.outcomes[trial.ID]
		stops := slices.ContainsFunc(trial.Buffers, func(b probe.Buffer) bool { return len(b.Unspecified) > 0 })
		switch {
		case shouldStop && !stops && i == len(n.Trials)-1:
			return "no fault is planned for the last round"
		case (outcome.Panic != "") != (stops && shouldPanic),
			outcome.Returned != "" && (outcome.Returned != "-1") != stops:
			return fmt.Sprintf("round %d %s", trial.ID.Round, ending(outcome))
		}
	}
	return ""
}

func TestNestsDependOnlyOnSeedAndNumber(t *testing.T) {
	for number := range 200 {
		first, again := nestgen.Generate(*seed, number, nestgen.Profiles), nestgen.Generate(*seed, number, nestgen.Profiles)
		if first.Source(nestgen.Annotated) != again.Source(nestgen.Annotated) || !reflect.DeepEqual(first.Trials, again.Trials) {
			t.Errorf("-seed %d -nest %d differs when drawn again", *seed, number)
		}
		if other := nestgen.Generate(*seed+1, number, nestgen.Profiles); reflect.DeepEqual(first.Trials, other.Trials) {
			t.Errorf("nest %d is the same for seeds %d and %d", number, *seed, *seed+1)
		}
	}
}

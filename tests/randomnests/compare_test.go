package randomnests

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gopar/gopar/tests/randomnests/nestgen"
	"github.com/gopar/gopar/tests/randomnests/probe"
)

// An agreement says whether two contents of a buffer count as equal.
type agreement func(b probe.Buffer, want, got probe.Contents) bool

func sameBits(_ probe.Buffer, want, got probe.Contents) bool { return want.Digest == got.Digest }

// allowRounding lets a reordered reduction differ by what rounding explains.
// That could hide a lost term, which the reductions of exact data would show.
func allowRounding(b probe.Buffer, want, got probe.Contents) bool {
	if !b.Rounded {
		return sameBits(b, want, got)
	}
	tolerance := 1e-11
	if b.Kind == reflect.Float32 {
		tolerance = 1e-3
	}
	return slices.EqualFunc(want.Bits, got.Bits, func(want, got uint64) bool {
		x, y := probe.Float(b.Kind, want), probe.Float(b.Kind, got)
		return math.Abs(x-y) <= tolerance*math.Abs(x)
	})
}

// A mismatch is a trial on which two runs disagree.
type mismatch struct {
	trial   probe.Trial
	buffers []int // those that differ; none if only the ending does
}

// firstMismatch returns nil if the runs agree on all of n's trials.
func firstMismatch(n *nestgen.Nest, want, got *run, agree agreement) *mismatch {
	for _, trial := range n.Trials {
		m, want, got := &mismatch{trial: trial}, want.outcomes[trial.ID], got.outcomes[trial.ID]
		for i, buffer := range trial.Buffers {
			if !agree(buffer, want.Memory[i], got.Memory[i]) {
				m.buffers = append(m.buffers, i)
			}
		}
		if len(m.buffers) > 0 || ending(want) != ending(got) {
			return m
		}
	}
	return nil
}

func ending(o probe.Outcome) string {
	switch {
	case o.RuntimeError:
		return "panicked with the runtime.Error " + o.Panic
	case o.Panic != "":
		return "panicked with " + o.Panic
	default:
		return strings.TrimSpace("returned " + o.Returned)
	}
}

// compare reports each nest on which the runs disagree.
func (b *batch) compare(t *testing.T, want, got *run, agree agreement) {
	t.Helper()
	for _, n := range b.Nests {
		if m := firstMismatch(n, want, got, agree); m != nil {
			b.report(t, n, func() string { return b.describe(t, m, want, got) })
		}
	}
}

func (b *batch) describe(t *testing.T, m *mismatch, want, got *run) string {
	t.Helper()
	id := m.trial.ID
	var text strings.Builder
	fmt.Fprintf(&text, "results differ in round %d\n", id.Round)
	fmt.Fprintf(&text, "want (%s): %s\n", want.config, ending(want.outcomes[id]))
	fmt.Fprintf(&text, "got (%s): %s\n", got.config, ending(got.outcomes[id]))
	wantAgain, gotAgain := b.rerun(t, want.config, id), b.rerun(t, got.config, id)
	for _, i := range m.buffers {
		buffer := m.trial.Buffers[i]
		fmt.Fprintf(&text, "buffer %s: want digest %x, got %x", buffer.Name, want.outcomes[id].Memory[i].Digest, got.outcomes[id].Memory[i].Digest)
		if len(wantAgain.Memory) > 0 && len(gotAgain.Memory) > 0 {
			fmt.Fprintf(&text, "; in a rerun %s", elementDifference(buffer, wantAgain.Memory[i].Bits, gotAgain.Memory[i].Bits))
		}
		text.WriteString("\n")
	}
	fmt.Fprintf(&text, "arguments: %s", arguments(m.trial))
	return text.String()
}

func elementDifference(b probe.Buffer, want, got []uint64) string {
	var differing []int
	for i := range want {
		if want[i] != got[i] {
			differing = append(differing, i)
		}
	}
	if len(differing) == 0 {
		return "nothing differs, which suggests a race"
	}
	spell := func(bits uint64) string {
		if probe.IsFloat(b.Kind) {
			return fmt.Sprintf("%v (%#x)", probe.Float(b.Kind, bits), bits)
		}
		return fmt.Sprintf("%#x", bits)
	}
	first := differing[0]
	return fmt.Sprintf("%d of %d scalars differ, first at %d: want %s, got %s", len(differing), len(want), first, spell(want[first]), spell(got[first]))
}

// arguments spells a view as its buffer, its start there and its lengths.
func arguments(trial probe.Trial) string {
	var args []string
	for _, arg := range trial.Args {
		if v := arg.View; v != nil {
			args = append(args, strings.TrimSuffix(fmt.Sprintf("%s+%d%v", trial.Buffers[v.Buffer].Name, v.Start, v.Extents), "[]"))
		} else {
			args = append(args, fmt.Sprint(arg.Int))
		}
	}
	return strings.Join(args, ", ")
}

package randomnests

import (
	"testing"

	"github.com/gopar/gopar/tests/harness"
	"github.com/gopar/gopar/tests/randomnests/nestgen"
)

// TestBrokenGuardIsCaught shows that the suite can fail. A false "independent"
// drops the overlap check, and vector code then loads elements before the
// previous lane has stored them. With one worker that is no race, so the wrong
// result is the same every time.
func TestBrokenGuardIsCaught(t *testing.T) {
	levels := harness.SIMDLevels(t)
	if len(levels) == 1 {
		t.Skip("without vector instructions only a race would show the missing guard")
	}
	config := harness.Translated.With("GOPAR_WORKERS=1", "GOPAR_SIMD="+levels[len(levels)-1])
	profile := &nestgen.Profile{Name: "vector", Weight: 1, MaxDepth: 1, Hazards: []*nestgen.Hazard{nestgen.AdjacentOverlap}}
	nests := draw([]int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}, []*nestgen.Profile{profile})

	mismatches := func(variant nestgen.Variant) (count int) {
		b := translate(t, nests, variant)
		sequential, translated := b.run(t, harness.Sequential), b.run(t, config)
		for _, n := range b.Nests {
			if firstMismatch(n, sequential, translated, allowRounding) != nil {
				count++
			}
		}
		return count
	}
	if count := mismatches(nestgen.Annotated); count > 0 {
		t.Errorf("with the guard, %d of %d nests differ; want none", count, len(nests))
	}
	// A few may stay scalar, or drown the difference in NaNs.
	if count := mismatches(nestgen.Vouched); count <= len(nests)/2 {
		t.Errorf("without the guard, only %d of %d nests differ; want most", count, len(nests))
	}
}

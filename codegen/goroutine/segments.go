package goroutine

import (
	"fmt"
	"slices"

	"github.com/gopar/gopar/internal/plan"
)

// segmentsAreShort spells the test that a loop with plan.Segments is too short for other workers:
//
//	uint(lo) < uint(len(start)) && uint(lo+n) < uint(len(start)) && gopar.Few(3*n + 3*(start[lo+n]-start[lo]), 12000)
func (r *renderer) segmentsAreShort(c *counting) string {
	first, last := r.speller(c), r.speller(c)
	first.Iteration, last.Iteration = "0", "("+c.count+" - 1)"
	work := fmt.Sprintf("%d*%s", r.loop.Segments.Operations, c.count)
	for _, segment := range r.loop.Segments.Inner {
		lowest, highest := first, last
		if segment.Down {
			lowest, highest = last, first
		}
		work += fmt.Sprintf(" + %d*(%s - %s)", segment.Operations, highest.Int(segment.To), lowest.Int(segment.From))
	}
	return allOf(slices.Concat(first.Conditions, last.Conditions, []string{r.isFew(work, plan.ShortSegments)})...)
}

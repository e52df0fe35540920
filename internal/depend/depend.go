// Package depend decides whether the iterations of a loop touch each other's memory.
//
// It takes every write of the footprint with every access that its type lets it overlap.
//
// # One memory
//
// For a[i][j] = a[i][j-1] the subscripts of two different iterations are set equal, under the loops'
// bounds and the conditions around the accesses. No solution means independence. A solution that holds
// whatever the sizes are, as for a[i] = a[i-2], is a Conflict. What depends on a value known only at
// run time, as a[i] = a[i+k] and c[i*stride+j] do, becomes a Check on the two sets of subscripts.
//
// # Two memories
//
// For y[i] += x[i], a Check asks whether x and y are disjoint. If they are not, it compares the
// addresses of the accesses themselves, which lets y be x itself, or another part of one buffer.
//
// # Rows
//
// The rows of a slice of slices are as many memories. Reasoning on subscripts takes them to be
// distinct, and a list of RowGroups says which rows must be checked for that.
//
// # Wavefronts
//
// Under the across clause, accesses to one memory may meet if the distance between their iterations is bounded. See Wavefront.
//
// Whatever fits none of these, such as a[perm[i]] = x, is Unknown.
package depend

import (
	"fmt"
	"slices"

	"github.com/gopar/gopar/internal/footprint"
)

// MaxPairs limits the pairs of accesses that are tested in one loop.
const MaxPairs = 5000

// Result is the verdict on a loop's shared memory. With all lists empty, the iterations are independent.
type Result struct {
	Conflicts []Conflict
	Unknowns  []footprint.Unknown
	// The iterations are independent if all Checks pass, and the rows are distinct.
	Checks []*Check
	Rows   []*RowGroup
	// In a scan, the Cursors must also keep their directions, and the two of each of Stretches must not meet.
	Cursors   []*Cursor
	Stretches [][2]Stretch
}

// Conflict is a write that another iteration's access is proven to meet.
type Conflict struct {
	Write, Other *footprint.Access
	// Distance is how many iterations after the write the other access comes, or 0 if that is not fixed.
	Distance int64
}

type tester struct {
	*footprint.Footprint
	result Result
	wave   *Wavefront // nil unless the iterations may depend on each other

	// inRows holds the accesses whose memory the check of rows must cover, and inSegments
	// those that it must cover iteration by iteration.
	inRows, inSegments []*footprint.Access
}

// Test examines the footprint of a loop.
func Test(f *footprint.Footprint) Result { return (&tester{Footprint: f}).test() }

func (t *tester) test() Result {
	f, pairs := t.Footprint, 0
	for i, write := range f.Accesses {
		for j, other := range f.Accesses {
			if !write.Write || other.Write && j < i || !t.mayMeet(write, other) {
				continue
			}
			if pairs++; pairs > MaxPairs {
				reason := fmt.Sprintf("the loop is too large to analyse: more than %d pairs of its accesses could overlap", MaxPairs)
				return Result{Conflicts: t.result.Conflicts, Unknowns: []footprint.Unknown{{Pos: f.Header.Stmt.Pos(), Reason: reason}}}
			}
			t.pair(write, other)
		}
	}
	t.groupRows()
	return t.result
}

func (t *tester) mayMeet(write, other *footprint.Access) bool {
	if write == other {
		return write.Owner == ""
	}
	if write.Owner == "private" && other.Owner == "private" && write.Place.Root == other.Place.Root {
		return false
	}
	return t.Usage.MayAlias(write.Place, other.Place)
}

func (t *tester) pair(write, other *footprint.Access) {
	p, q := block(write.Place), block(other.Place)
	sameShape := p.Root != nil && p.Shape() == q.Shape()
	switch {
	case sameShape && sameBlock(p, q):
		t.withinFamily(write, other)
	case other.Place.Root == nil:
		t.unknown(other, "%s is read through a pointer that gopar cannot follow, and may be what %s writes", other, write)
	case p.Root != q.Root && (t.isHiddenTable(write) || t.isHiddenTable(other)):
	case p.Invariant() && q.Invariant():
		t.betweenMemories(write, other)
	default:
		t.inRows = append(t.inRows, write, other)
		if sameShape {
			t.withinFamily(write, other)
		}
	}
}

func (t *tester) isHiddenTable(a *footprint.Access) bool {
	return !t.CanName(a.Place) && t.Sealed(a.Place)
}

// block returns the path to p's block of memory: a variable, a slice's elements or a pointer's target.
func block(p footprint.Place) footprint.Place { return p.Prefix(p.Hops()).WithoutLastSubscript() }

func sameBlock(p, q footprint.Place) bool {
	return p.Invariant() && slices.EqualFunc(p.Steps, q.Steps, func(a, b footprint.Step) bool { return a.Index.Equal(b.Index) })
}

// withinFamily tests two accesses that meet only if all their subscripts are equal.
func (t *tester) withinFamily(write, other *footprint.Access) {
	if !footprint.Nested(write.Place, other.Place) {
		return
	}
	pair := t.newPair(write, other)
	if pair.independent() || t.byCursors(write, other) {
		return
	}
	if wraps := pair.assumeNoWrap(); len(wraps) > 0 && pair.independent() {
		if b := t.newBoxer(); b.unwrapAll(wraps) {
			t.addCheck(write, other, nil, nil, []Comparison{{Provided: b.provided}})
			return
		}
	}
	if t.wave != nil {
		if !t.ordersByWavefront(write, other) {
			t.explainNoWavefront(pair)
		}
		return
	}
	if distance, proven := pair.conflict(); proven {
		if !write.Locked && !other.Locked {
			t.result.Conflicts = append(t.result.Conflicts, Conflict{write, other, distance})
		}
		return
	}
	var comparisons []Comparison
	if provided := pair.independentWithinRows(); provided != nil {
		comparisons = append(comparisons, Comparison{Provided: provided})
	}
	if !pair.alwaysClose() {
		comparisons = append(comparisons, t.compareSubscripts(write, other)...)
	}
	if len(comparisons) > 0 {
		t.addCheck(write, other, nil, nil, comparisons)
		return
	}
	if t.isSegment(write) && t.isSegment(other) {
		t.inSegments = append(t.inSegments, write, other)
		return
	}
	if write == other {
		t.unknown(write, "cannot tell whether two iterations write the same element as %s", write)
	} else {
		t.unknown(write, "cannot tell whether one iteration writes as %s what another uses as %s", write, other)
	}
}

func (t *tester) unknown(at *footprint.Access, format string, args ...any) {
	t.result.Unknowns = append(t.result.Unknowns, footprint.Unknown{Pos: at.Pos(), Reason: fmt.Sprintf(format, args...)})
}

package runtime

import (
	"fmt"
	"os"
	"reflect"
	"sync/atomic"
)

// A checker carries out GOPAR_CHECK=1. It runs the loop three times from the same memory: in source
// order, with private variables carried from one iteration to the next; backwards, one iteration at
// a time, which shows an order that matters without relying on luck; and on the workers.
type checker struct {
	watched []watched
	pass    checkPass
}

type checkPass int

const (
	sourceOrder checkPass = iota + 1
	backwards
	onWorkers
)

// watched is a slice that the loop writes, with its elements before the loop and after it ran in source order.
type watched struct {
	name                   string
	first                  int // the subscript of its first element, or -1 for a single variable
	live, before, expected reflect.Value
}

// comparing counts the loops that are past their run in source order. Loops that they call are not checked again.
var comparing atomic.Int32

// maxCheckedUnits bounds the partial results that a check stores.
const maxCheckedUnits = 1 << 20

func (k *checker) inSourceOrder() bool { return k != nil && k.pass == sourceOrder }
func (k *checker) isBackwards() bool   { return k != nil && k.pass == backwards }
func (k *checker) isRehearsing() bool  { return k != nil && k.pass != onWorkers }

// Checking reports whether the twin is to call Watch for all that the loop writes, or else Skip.
func (c *Call) Checking() bool { return env.check && c.startChecking() }

func (c *Call) startChecking() bool {
	if comparing.Load() == 0 {
		c.check = new(checker)
	}
	return c.check != nil
}

// Skip says, once, why the loop cannot be run more than once.
func (c *Call) Skip(reason string) {
	c.check = nil
	c.site.skipped.Do(func() { fmt.Fprintf(os.Stderr, "gopar: %s: GOPAR_CHECK skips this loop: %s\n", c.name, reason) })
}

// Watch adds the memory m to the check. Like is a pointer to it, or a slice or array of the same
// elements, or the reflect.Value of one. Name is a format for the subscripts.
func (c *Call) Watch(m Memory, like any, name string, subscripts ...any) {
	t, first := reflect.TypeOf(like), m.lo
	if inspected, ok := like.(reflect.Value); ok {
		t = inspected.Type()
	}
	if t.Kind() == reflect.Pointer {
		first = -1
	}
	if m.start() != m.end() {
		live := reflect.SliceAt(t.Elem(), m.base, m.hi).Slice(m.lo, m.hi)
		c.check.watched = append(c.check.watched, watched{name: fmt.Sprintf(name, subscripts...), first: first, live: live, before: snapshot(live)})
	}
}

func snapshot(live reflect.Value) reflect.Value {
	return reflect.AppendSlice(reflect.MakeSlice(live.Type(), 0, live.Len()), live)
}

// rehearse makes the first two runs. It reports false if the loop ended early, which leaves nothing to compare.
func (k *checker) rehearse(c *Call) bool {
	alone := c.alone
	c.alone = true
	c.divide(c.work)
	c.alone = alone
	// Array reductions, float scans and long sums keep their own boundaries, on which their bits depend.
	if n := c.iterations; !c.roundedScan && (c.copies.elements == 0 || !c.copies.rounded) {
		c.byTerm = c.ordered && n <= maxCheckedUnits
		switch {
		case c.copies.elements > 0 && (c.byTerm || !c.ordered):
			c.grain = max(ceilDiv(n, min(maxCopies, max(maxCopiedBytes/max(c.copies.bytes, 1), 1))), 1)
		case c.ordered && !c.byTerm:
			c.grain = blockLength(n) * ceilDiv(maxBlocks, maxCopies)
		case c.hasParts:
			c.grain = max(ceilDiv(n, maxCheckedUnits), 1)
		default:
			c.grain = max(ceilDiv(n, maxUnits), 1)
		}
		c.units = ceilDiv(n, c.grain)
	}

	k.pass = sourceOrder
	c.prepare()
	for unit := 0; unit < c.units && !c.failure.happened(); unit++ {
		c.runAlone(unit, unit+1)
	}
	// The stores of a scan that has turned to source order may rightly meet.
	if c.failure.happened() || c.chain != nil && c.chain.broken.Load() {
		return false
	}
	expected := reductionResults(c)
	for i := range k.watched {
		k.watched[i].expected = snapshot(k.watched[i].live)
	}

	comparing.Add(1)
	if c.isWavefront { // its rows cannot run backwards
		k.restore(onWorkers)
		return true
	}
	k.restore(backwards)
	c.prepare()
	for unit := c.units - 1; unit >= 0; unit-- {
		c.runAlone(unit, unit+1)
	}
	k.compare(c)
	for i, got := range reductionResults(c) {
		if path, want, have, differ := firstDifference(expected[i].values, got.values, 0); differ {
			fail(c, fmt.Sprintf("the partial result %s%s", got.name, path), want, have)
		}
	}
	k.restore(onWorkers)
	return true
}

func (k *checker) restore(next checkPass) {
	for _, w := range k.watched {
		reflect.Copy(w.live, w.before)
	}
	k.pass = next
}

// conclude judges the run on the workers.
func (k *checker) conclude(c *Call) {
	k.compare(c)
	comparing.Add(-1)
}

func (k *checker) compare(c *Call) {
	if c.failure.happened() {
		fail(c, "the loop", "completes", fmt.Sprint("ends early: ", c.failure.stop.value))
	}
	for _, w := range k.watched {
		for i := range w.live.Len() {
			if path, want, have, differ := firstDifference(w.expected.Index(i), w.live.Index(i), 0); differ {
				if w.first >= 0 {
					path = fmt.Sprintf("[%d]%s", w.first+i, path)
				}
				fail(c, w.name+path, want, have)
			}
		}
	}
}

func fail(c *Call, what string, want, have any) {
	fatalf(1, "%s: GOPAR_CHECK: %s is %v in source order, but %v in parallel; "+
		"the iterations depend on each other, so check the loop's independent, pure and private clauses", c.name, what, want, have)
}

type reductionResult struct {
	name   string
	values reflect.Value
}

func reductionResults(c *Call) []reductionResult {
	var results []reductionResult
	for _, cell := range c.cells {
		if reduction, ok := cell.(interface{ results() (string, any) }); ok {
			if name, values := reduction.results(); name != "" {
				results = append(results, reductionResult{name, reflect.ValueOf(values)})
			}
		}
	}
	return results
}

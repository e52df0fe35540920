package device

import (
	"fmt"
	"hash/maphash"
	"runtime/metrics"
	"slices"
	"sync/atomic"
)

// residents is the memory that the user has declared resident, and its copies.
type residents struct {
	store
	claims []*claim // in order of address, and disjoint
	// exist says, without the lock, whether there are claims.
	exist atomic.Bool
	// version counts the changes to claims.
	version uint64
	// collections is the number of garbage collections when the store was last pruned.
	collections uint64
	sample      [1]metrics.Sample
	// lost is as in a ledger.
	lost map[uintptr]account
}

// A claim is a piece of resident memory. The store's segments all lie within claims.
type claim struct {
	piece
	// While it is sealed, Config.Check expects the memory to keep its hash.
	sealed bool
	hash   uint64
}

// Resident keeps the copy of m through Flush.
func (s *Session) Resident(m Memory) {
	if m.Lo >= m.Hi {
		return
	}
	e, r := s.engine, &s.engine.resident
	e.mu.Lock()
	defer e.mu.Unlock()
	if found := r.claimsOn(m.addresses()); len(found) == 1 && found[0].contains(m.addresses()) && found[0].bytes() != nil {
		return
	}
	e.refresh()
	c := &claim{piece: m.piece()}
	first, last := overlapping(r.claims, c.Range)
	if first < last {
		end := max(c.End, r.claims[last-1].End)
		if r.claims[first].Start < c.Start {
			c.piece = r.claims[first].piece
		}
		c.End = end
	}
	c.weaken()
	r.claims = slices.Replace(r.claims, first, last, c)
	r.version++
	r.exist.Store(true)
}

// refresh forgets the resident memory that has been collected. What the caller already
// points to is then safe to look up: it was allocated before, and cannot be collected.
func (e *Engine) refresh() {
	r := &e.resident
	r.sample[0].Name = "/gc/cycles/total:gc-cycles"
	metrics.Read(r.sample[:])
	if count := r.sample[0].Value.Uint64(); count != r.collections {
		r.collections = count
		before := len(r.claims)
		if r.claims = slices.DeleteFunc(r.claims, func(c *claim) bool { return c.bytes() == nil }); len(r.claims) < before {
			r.version++
		}
		e.prune(&r.store)
		r.exist.Store(len(r.claims) > 0)
	}
}

func (r *residents) claimsOn(within Range) []*claim {
	first, last := overlapping(r.claims, within)
	return r.claims[first:last]
}

func (r *residents) touches(within Range) bool { return len(r.claimsOn(within)) > 0 }

// A residency says whether an operand has bytes that are resident, and bytes that are not.
type residency uint8

const (
	someResident residency = 1 << iota
	someTransient
)

func (r *residents) residencyOf(within Range) residency {
	switch claims := r.claimsOn(within); {
	case within.empty():
		return 0
	case len(claims) == 0:
		return someTransient
	case claims[0].contains(within):
		return someResident
	}
	return someResident | someTransient
}

var hashSeed = maphash.MakeSeed()

// seal notes the state in which code that the runtime cannot see finds the memory.
func (r *residents) seal() {
	for _, c := range r.claims {
		if !c.sealed {
			c.sealed, c.hash = true, maphash.Bytes(hashSeed, c.bytes())
		}
	}
}

func (r *residents) unseal(written Range) {
	for _, c := range r.claimsOn(written) {
		c.sealed = false
	}
}

// verify ends the program if the loop would find a stale copy of used on a device.
func (e *Engine) verify(loop string, used Range) {
	for _, c := range e.resident.claimsOn(used) {
		if c.sealed && c.hash != maphash.Bytes(hashSeed, c.bytes()) {
			e.config.Fatal(fmt.Sprintf("%s: GOPAR_CHECK: the loop uses resident memory (%d bytes) that the host has changed; "+
				"put //par:actual after the host's write", loop, c.size()))
		}
	}
}

package amd64

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/mmcloughlin/avo/operand"
)

// span is a run of blocks, both ends included.
type span struct{ first, last int }

// life is what decides whether a virtual is pinned.
type life struct {
	span
	weight  int  // of all its uses
	hottest int  // the greatest weight of a block that uses it
	changes bool // it is set in the busiest such block, so that to spill it would delay the next round
}

// pin finds the shared virtuals. From the busiest down, it gives each a register that is free
// throughout its life, unless that leaves too few for the own virtuals of a block that is as busy.
func (a *allocator) pin(blocks []*block) {
	shared, lives := livesOf(blocks)
	for _, v := range shared {
		a.shared[v] = true
	}
	pressures := map[*block]map[*bank]int{}
	for _, b := range blocks {
		pressures[b] = a.pressure(b)
	}
	slices.SortStableFunc(shared, func(x, y *virtual) int { return cmp.Compare(lives[y].weight, lives[x].weight) })
	for _, v := range shared {
		bank, life := a.bank(v), lives[v]
		live, taken, fits := blocks[life.first:life.last+1], uint32(1)<<bank.first-1, true
		for _, b := range live {
			room := bank.least
			if b.weight >= life.hottest && !life.changes {
				room = max(room, min(pressures[b][bank], len(bank.holders)*3/4))
			}
			taken |= bank.pinned[b]
			fits = fits && len(bank.holders)-bank.first-bits.OnesCount32(bank.pinned[b]) > room
		}
		if number := bits.TrailingZeros32(^taken); fits && number < len(bank.holders) {
			a.pinned[v], a.register[v] = true, number
			for _, b := range live {
				bank.pinned[b] |= 1 << number
			}
		}
	}
}

// livesOf returns the virtuals that several blocks use, in the order of their second.
func livesOf(blocks []*block) (shared []*virtual, lives map[*virtual]*life) {
	lives = map[*virtual]*life{}
	for at, b := range blocks {
		for _, i := range b.code {
			for _, v := range append(i.reads(), i.result) {
				if lives[v] == nil {
					lives[v] = &life{span: span{at, at}}
				}
				l := lives[v]
				if v != nil && l.first == l.last && at > l.last {
					shared = append(shared, v)
				}
				l.changes = l.changes && b.weight <= l.hottest || v == i.result && b.weight >= l.hottest && at > l.first
				l.last, l.weight, l.hottest = at, l.weight+b.weight, max(l.hottest, b.weight)
				if v == i.result && at > l.first {
					l.weight += b.weight
				}
			}
		}
	}
	for _, loop := range loopsOf(blocks) {
		for _, v := range shared {
			if l := lives[v]; l.first < loop.first && loop.first <= l.last { // the next round needs it too
				l.last = max(l.last, loop.last)
			}
		}
	}
	return shared, lives
}

// loopsOf finds the jumps that go backwards.
func loopsOf(blocks []*block) (loops []span) {
	labelled := map[operand.LabelRef]int{}
	for at, b := range blocks {
		labelled[operand.LabelRef(b.label)] = at
		for _, i := range b.code {
			for _, source := range i.sources {
				if label, jumps := source.(operand.LabelRef); jumps {
					if head, seen := labelled[label]; seen {
						loops = append(loops, span{head, at})
					}
				}
			}
		}
	}
	return loops
}

// pressure returns how many of b's own virtuals are live at once, at most, and one to spare.
func (a *allocator) pressure(b *block) map[*bank]int {
	live, count, most := map[*virtual]bool{}, map[*bank]int{}, map[*bank]int{}
	spare := 1
	if b.tight {
		spare = 0
	}
	for _, i := range slices.Backward(b.code) {
		if live[i.result] {
			live[i.result] = false
			count[a.bank(i.result)]--
		}
		for _, v := range i.reads() {
			if bank := a.bank(v); !live[v] && !a.shared[v] {
				live[v] = true
				count[bank]++
				most[bank] = max(most[bank], count[bank]+spare)
			}
		}
	}
	return most
}

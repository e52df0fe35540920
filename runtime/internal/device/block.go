package device

import (
	"iter"
	"sort"

	"github.com/gopar/gopar/runtime/internal/driver"
)

// alignment is the modulus in which a segment's offset agrees with its address.
const alignment = 16

// A segment is a piece of the host's memory that has a place in a block.
type segment struct {
	piece
	block *block
	// place includes the padding that follows, so that whole segments in a row make one span.
	place span
}

// spanOf returns the place of as much of r as the segment has.
func (s *segment) spanOf(r Range) span {
	part := s.place
	if r.End < s.End {
		part.hi = s.place.lo + int(r.End-s.Start)
	}
	if r.Start > s.Start {
		part.lo += int(r.Start - s.Start)
	}
	return part
}

// A block is a buffer of the device that holds segments.
type block struct {
	store    *store
	buffer   allocation
	size     int
	segments []*segment // in order of address, and of place
	grids    []*grid

	valid, dirty spanSet
	// losses counts the times that valid or dirty has shrunk.
	losses uint64
	// mirror, if there is one, has what each byte was when it last crossed. Of the dirty
	// bytes, those that are overwritten never crossed, and are known to be the kernel's.
	mirror      []byte
	overwritten spanSet

	// loop is the position of the last loop that used the block, and used the number of that launch.
	loop string
	used uint64
	// hostReads and hostWrites count the host's separate accesses since then that changed valid or dirty.
	hostReads, hostWrites int
}

// newBlock lays out pieces, which are sorted and disjoint.
func newBlock(st *store, pieces []piece) *block {
	b := &block{store: st, segments: make([]*segment, len(pieces)), losses: 1}
	segments := make([]segment, len(pieces))
	for i, p := range pieces {
		at := b.size + int((p.Start-uintptr(b.size))%alignment)
		if i > 0 {
			segments[i-1].place.hi = at
		}
		b.size = at + p.size()
		segments[i] = segment{p, b, span{at, b.size}}
		b.segments[i] = &segments[i]
	}
	return b
}

func (b *block) whole() span { return span{b.segments[0].place.lo, b.size} }
func (b *block) freed() bool { return b.buffer.Buffer == driver.Buffer(0) }

// hostParts yields the host's bytes for s, segment by segment, each with its offset in the block.
func (b *block) hostParts(s span) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		first := sort.Search(len(b.segments), func(i int) bool { return b.segments[i].place.hi > s.lo })
		for _, seg := range b.segments[first:] {
			at := seg.place.lo
			if at >= s.hi {
				return
			}
			host := seg.bytes()
			if part := s.clip(span{at, at + len(host)}); part.size() > 0 && !yield(part.lo, host[part.lo-at:part.hi-at]) {
				return
			}
		}
	}
}

// contiguous returns the host's bytes for s if they can cross as they are, and otherwise nil.
func (b *block) contiguous(s span) []byte {
	for _, host := range b.hostParts(s) {
		if len(host) == s.size() && b.mirror == nil {
			return host
		}
		break
	}
	return nil
}

func (b *block) markClean(s span) {
	if b.dirty.remove(s) {
		b.overwritten.remove(s)
		b.losses++
	}
}

// invalidate reports whether any of s was valid. It discards what is dirty.
func (b *block) invalidate(s span) bool {
	b.markClean(s)
	if !b.valid.remove(s) {
		return false
	}
	b.losses++
	return true
}

// inherit takes over what is known of old, whose bytes have moved by shift.
func (b *block) inherit(old *segment, shift int) {
	from := span{old.place.lo, old.place.lo + old.size()}
	into := b.segments[sort.Search(len(b.segments), func(i int) bool { return b.segments[i].End > old.Start })]
	for _, sets := range [][2]*spanSet{{&old.block.valid, &b.valid}, {&old.block.dirty, &b.dirty}, {&old.block.overwritten, &b.overwritten}} {
		for s := range sets[0].within(from) {
			if s = (span{s.lo + shift, s.hi + shift}); s.hi == into.place.lo+into.size() {
				s.hi = into.place.hi
			}
			sets[1].add(s)
		}
	}
	if b.mirror != nil {
		copy(b.mirror[from.lo+shift:], old.block.mirror[from.lo:from.hi])
	}
}

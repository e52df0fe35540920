package device

import (
	"cmp"
	"runtime"
	"slices"
	"unsafe"
	"weak"
)

// A Range is the addresses from Start up to End. It keeps nothing alive.
type Range struct{ Start, End uintptr }

func (r Range) size() int             { return int(r.End - r.Start) }
func (r Range) empty() bool           { return r.Start >= r.End }
func (r Range) contains(o Range) bool { return r.Start <= o.Start && o.End <= r.End }
func (r Range) overlaps(o Range) bool { return r.Start < o.End && o.Start < r.End }

// Memory is the bytes from Lo up to Hi after Base, which is not on a stack.
type Memory struct {
	Base   unsafe.Pointer
	Lo, Hi int
}

func (m Memory) addresses() Range {
	return Range{uintptr(m.Base) + uintptr(m.Lo), uintptr(m.Base) + uintptr(m.Hi)}
}

// piece must not be called on empty memory, whose start may lie beyond its object.
func (m Memory) piece() piece { return piece{Range: m.addresses(), strong: unsafe.Add(m.Base, m.Lo)} }

// A Header is laid out as a slice is.
type Header struct {
	Data     unsafe.Pointer
	Len, Cap int
}

func (h Header) memory(elementSize int) Memory { return Memory{h.Data, 0, h.Len * elementSize} }

// A piece is a range within one object, and a pointer to its start: either strong or weak.
type piece struct {
	Range
	strong unsafe.Pointer
	weak   weak.Pointer[byte]
}

// bytes returns nil once the object has been collected.
func (p *piece) bytes() []byte {
	start := (*byte)(p.strong)
	if start == nil {
		if start = p.weak.Value(); start == nil {
			return nil
		}
	}
	return unsafe.Slice(start, p.size())
}

// weaken lets the object be collected.
func (p *piece) weaken() {
	if start := (*byte)(p.strong); start != nil && isGoMemory(start) {
		p.weak, p.strong = weak.Make(start), nil
	}
}

func (p *piece) strengthen() { p.strong = unsafe.Pointer(unsafe.SliceData(p.bytes())) }

// isGoMemory is false for a mapped file or C's memory, on which weak.Make is fatal but AddCleanup only panics.
func isGoMemory(p *byte) (ok bool) {
	defer func() { _ = recover() }()
	runtime.AddCleanup(p, func(int) {}, 0).Stop()
	return true
}

// union sorts pieces and joins those that overlap. Those that only touch may be different objects.
func union(pieces []piece) []piece {
	slices.SortFunc(pieces, func(a, b piece) int { return cmp.Compare(a.Start, b.Start) })
	joined := pieces[:0]
	for _, p := range pieces {
		if last := len(joined) - 1; last >= 0 && p.Start < joined[last].End {
			joined[last].End = max(joined[last].End, p.End)
		} else {
			joined = append(joined, p)
		}
	}
	return joined
}

func (r Range) bounds() Range { return r }

// overlapping returns the indices from which and up to which the items of a sorted, disjoint list overlap r.
func overlapping[T interface{ bounds() Range }](list []T, r Range) (first, last int) {
	if r.empty() {
		return 0, 0
	}
	for hi := len(list); first < hi; {
		if mid := (first + hi) / 2; list[mid].bounds().End > r.Start {
			hi = mid
		} else {
			first = mid + 1
		}
	}
	for last = first; last < len(list) && list[last].bounds().Start < r.End; {
		last++
	}
	return first, last
}

func asBytes[T any](s []T) []byte {
	var element T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(element)))
}

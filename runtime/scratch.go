package runtime

import "slices"

// Scratch is a private slice: each worker has its own copy of the elements.
type Scratch[S ~[]E, E any] struct {
	call     *Call
	original S
	reach    int // how many elements are copied
	copies   []scratchCopy[S]
	last     Partial[scratchResult[S]]
}

type scratchCopy[S any] struct {
	elements, saved S
	filled          bool
}

type scratchResult[S any] struct {
	elements, header S
	ownHeader        bool // header points into the worker's copy
}

// PrivateSlice gives each of c's workers a copy of s, up to its capacity if pastLen is set.
func PrivateSlice[S ~[]E, E any](c *Call, s S, pastLen bool) *Scratch[S, E] {
	p := cellOf[Scratch[S, E]](c)
	p.call, p.last.call, p.original, p.reach, c.hasParts = c, c, s, len(s), true
	c.privateSlices++
	if pastLen {
		p.reach = cap(s)
	}
	return p
}

func (p *Scratch[S, E]) prepare() {
	p.last.prepare()
	p.copies = grown(p.copies, p.call.participants)
	for i := range p.copies {
		p.copies[i].filled = false
	}
}

func (p *Scratch[S, E]) release() {
	p.original = nil
	p.last.release()
}

// Start returns t's copy of the slice.
func (p *Scratch[S, E]) Start(t *Task) S {
	own := &p.copies[t.index]
	if p.reach == 0 {
		return p.original[:0:0]
	}
	// The last task starts afresh, so that the result does not depend on what its worker ran before.
	if !own.filled || (t.Last() || p.call.check != nil) && !p.call.check.inSourceOrder() {
		// The spare capacity keeps two workers' short copies off one cache line.
		own.elements, own.filled = append(slices.Grow(own.elements[:0], p.reach+cacheLine), p.original[:p.reach]...), true
	}
	return own.elements[:len(p.original):p.reach]
}

// Keep records what t, a Last task, leaves in the slice variable and in the elements.
func (p *Scratch[S, E]) Keep(t *Task, s S) {
	own := &p.copies[t.index]
	if len(p.last.kept[t.index].parts) > 0 && !p.call.check.inSourceOrder() {
		own.saved = nil
	}
	own.saved = append(own.saved[:0], own.elements[:min(p.reach, len(own.elements))]...)
	inCopy := p.reach > 0 && cap(s) > 0 && &s[:cap(s)][cap(s)-1] == &own.elements[p.reach-1]
	if !inCopy && p.call.privateSlices > 1 {
		s = slices.Clone(s) // it may be another variable's copy, which later tasks will reuse
	}
	p.last.Keep(t, scratchResult[S]{own.saved, s, inCopy})
}

// Finish copies the last iteration's elements to the slice's own memory, and returns the variable's final value.
func (p *Scratch[S, E]) Finish() S {
	parts := p.last.Parts()
	if len(parts) == 0 {
		return p.original
	}
	result := parts[len(parts)-1]
	copy(p.original[:p.reach], result.elements)
	if !result.ownHeader {
		return result.header
	}
	start := p.reach - cap(result.header)
	return p.original[start : start+len(result.header)]
}

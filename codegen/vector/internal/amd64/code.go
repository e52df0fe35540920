package amd64

import (
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	"github.com/mmcloughlin/avo/x86"
)

// virtual is a register before allocation. Only one that is carried round a loop, or is computed again after a pause, is set twice.
type virtual struct {
	bytes int // 0 for a mask, and general for a general register
}

// general stands for the size of a virtual that is in a general register.
const general = -1

// low is the lower bytes of a virtual.
type low struct {
	*virtual
	bytes int
}

// pointer is an address that the kernel is given.
type pointer struct {
	parameter operand.Mem
	register  reg.Register // nil when there are too few, and it is fetched for each use
}

// memory is an operand relative to a pointer.
type memory struct {
	*pointer
	offset int
	index  reg.Register // or nil
	scale  int
	base   *virtual // takes the place of a nil pointer
}

// computed is an operand at an address that the kernel has computed.
type computed struct {
	base   *virtual
	offset int
	index  *virtual // or nil
	scale  int
}

// Asm implements operand.Op. The allocator replaces these operands before anything is printed.
func (*virtual) Asm() string { return "<virtual>" }
func (memory) Asm() string   { return "<memory>" }
func (computed) Asm() string { return "<computed>" }

// instruction is an instruction before allocation.
type instruction struct {
	opcode  opcode
	sources []operand.Op // those of a store or branch include its destination
	result  *virtual     // the last operand, or nil
	// flexible is the number, from 1, of a source that may be in memory as well as in a register.
	flexible int
	updates  bool // it reads its result too
	copies   bool // it does nothing if its source and result are the same register
	leaves   bool // it may jump out of its block
}

// reads lists the virtuals whose values the instruction needs.
func (i *instruction) reads() []*virtual {
	var read []*virtual
	for _, source := range i.sources {
		if v := virtualOf(source); v != nil {
			read = append(read, v)
		}
		read = append(read, addressing(source)...)
	}
	if i.updates {
		read = append(read, i.result)
	}
	return read
}

func virtualOf(o operand.Op) *virtual {
	switch o := o.(type) {
	case *virtual:
		return o
	case low:
		return o.virtual
	}
	return nil
}

// addressing lists the virtuals that make up the address of o.
func addressing(o operand.Op) []*virtual {
	switch o := o.(type) {
	case memory:
		if o.base != nil {
			return []*virtual{o.base}
		}
	case computed:
		if o.index != nil {
			return []*virtual{o.base, o.index}
		}
		return []*virtual{o.base}
	}
	return nil
}

// block is code that is entered only at the top.
type block struct {
	label  string // or "" if nothing jumps to it
	weight int    // how often it runs, roughly
	code   []*instruction
	tight  bool // it needs no register to spare, having been built to fit

	// These are set in a function's first block, if at all.
	spare []reg.Register // the general registers that virtuals may take
	frame reg.Register   // holds the stack pointer, rounded up by alignFrame
}

// alignFrame sets the register through which the frame is reached.
func (b *block) alignFrame(frame reg.Register) {
	b.emit(two(x86.LEAQ), operand.NewStackAddr(frameAlignment-1), frame)
	b.emit(two(x86.ANDQ), operand.I32(-frameAlignment), frame)
}

// emit appends an instruction that sets no virtual.
func (b *block) emit(op opcode, operands ...operand.Op) *instruction {
	b.code = append(b.code, &instruction{opcode: op, sources: operands})
	return b.code[len(b.code)-1]
}

// define appends an instruction that sets a new virtual.
func (b *block) define(bytes int, op opcode, sources ...operand.Op) *virtual {
	return b.defineFlexible(bytes, 0, op, sources...)
}

// defineFlexible is define for an instruction that can read one of its sources from memory.
func (b *block) defineFlexible(bytes, flexible int, op opcode, sources ...operand.Op) *virtual {
	result := &virtual{bytes}
	b.code = append(b.code, &instruction{opcode: op, sources: sources, result: result, flexible: flexible})
	return result
}

// move copies from, which may be a constant or in memory.
func (b *block) move(to *virtual, from operand.Op, move opcode) {
	b.code = append(b.code, &instruction{opcode: move, sources: []operand.Op{from}, result: to, flexible: 1, copies: true})
}

// copied returns a new virtual that equals v.
func (b *block) copied(v *virtual) *virtual {
	other := &virtual{v.bytes}
	b.move(other, v, spillMove(v))
	return other
}

// update appends an instruction that reads and sets result. Its first source may be in memory.
func (b *block) update(result *virtual, op opcode, sources ...operand.Op) {
	b.code = append(b.code, &instruction{opcode: op, sources: sources, result: result, flexible: 1, updates: true})
}

// assign makes to equal to from. If it can, it does so by computing from there in the first place.
func (b *block) assign(to, from *virtual, move opcode) {
	if to == from {
		return
	}
	born := slices.IndexFunc(b.code, func(i *instruction) bool { return i.result == from })
	if born < 0 || slices.ContainsFunc(b.code[born+1:], func(i *instruction) bool {
		return i.leaves || i.result == to || slices.Contains(i.reads(), to) || slices.ContainsFunc(i.sources, func(o operand.Op) bool {
			return slices.Contains(addressing(o), from)
		})
	}) {
		b.move(to, from, move)
		return
	}
	for _, i := range b.code[born:] {
		if i.result == from {
			i.result = to
		}
		for at, source := range i.sources {
			if part, ok := source.(low); ok && part.virtual == from {
				i.sources[at] = low{to, part.bytes}
			} else if virtualOf(source) == from {
				i.sources[at] = to
			}
		}
	}
}

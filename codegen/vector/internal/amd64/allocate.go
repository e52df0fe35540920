package amd64

import (
	"errors"
	"fmt"
	"math"
	"slices"

	avo "github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	"github.com/mmcloughlin/avo/x86"
)

// minFrame is the least frame for which the assembler gives a leaf function a stack
// check. That check is where a goroutine in a long run of kernels is preempted.
const minFrame = 128

// leastVectors registers are enough for any one instruction.
const leastVectors = 4

// frameAlignment is that of a cache line. Go aligns a frame only to a word, and a vector across two lines takes two loads.
const frameAlignment = 64

// allocator assigns registers in linear time, and never runs out.
//
// A virtual that several blocks use is shared. The busiest of those are pinned to a
// register for as long as they are live, and the rest live in the frame. The other registers
// are a cache within each block; when it is full, the value needed last is evicted.
type allocator struct {
	function                 *avo.Function
	isa                      *ISA
	vectors, masks, generals bank
	spareGenerals            []reg.Register
	shared                   map[*virtual]bool
	register                 map[*virtual]int // where a virtual is now
	pinned                   map[*virtual]bool
	slots                    map[*virtual]operand.Mem
	spare                    map[int][]operand.Mem // free slots, by size
	inFrame                  map[*virtual]bool     // its slot is up to date
	uses                     map[*virtual][]int    // its remaining reads in the current block
	frame                    reg.Register
	current                  *block
	workspace                *operand.Mem
	problems                 []error
}

// bank is the registers of one class.
type bank struct {
	first   int // the first that may be used
	least   int // this many are enough for any one instruction
	holders []*virtual
	pinned  map[*block]uint32 // the set of those that are pinned in each block
}

func newBank(first, count, least int) bank {
	return bank{first: first, least: least, holders: make([]*virtual, count), pinned: map[*block]uint32{}}
}

// allocate appends blocks to function, with physical registers.
func allocate(function *avo.Function, isa *ISA, blocks []*block) error {
	a := &allocator{
		function: function, isa: isa,
		vectors:  newBank(0, isa.registers, leastVectors),
		masks:    newBank(1, 8, 3), // K0 cannot mask
		generals: newBank(0, len(blocks[0].spare), 3), spareGenerals: blocks[0].spare, frame: blocks[0].frame,
		shared: map[*virtual]bool{}, register: map[*virtual]int{}, pinned: map[*virtual]bool{},
		slots: map[*virtual]operand.Mem{}, spare: map[int][]operand.Mem{}, inFrame: map[*virtual]bool{},
	}
	a.pin(blocks)
	for _, b := range blocks {
		a.block(b)
	}
	if a.frame != nil {
		function.AllocLocal(frameAlignment)
	}
	function.LocalSize = max(function.LocalSize, minFrame)
	return errors.Join(a.problems...)
}

func (a *allocator) bank(v *virtual) *bank {
	switch v.bytes {
	case 0:
		return &a.masks
	case general:
		return &a.generals
	}
	return &a.vectors
}

func (a *allocator) block(b *block) {
	if b.label != "" {
		a.function.AddLabel(avo.Label(b.label))
	}
	a.current, a.uses = b, map[*virtual][]int{}
	for at, i := range b.code {
		for _, v := range i.reads() {
			a.uses[v] = append(a.uses[v], at)
		}
	}
	for _, i := range b.code {
		a.instruction(i)
		for _, v := range i.reads() {
			if slot, has := a.slots[v]; has && !a.shared[v] && len(a.uses[v]) == 0 {
				a.spare[v.bytes] = append(a.spare[v.bytes], slot)
				delete(a.slots, v)
			}
		}
	}
}

func (a *allocator) instruction(i *instruction) {
	reads := i.reads()
	operands := slices.Clone(i.sources)
	for at, source := range i.sources {
		v := virtualOf(source)
		if _, inRegister := a.register[v]; v != nil && !inRegister && at+1 != i.flexible {
			a.fetch(v, reads)
		}
		for _, v := range addressing(source) {
			if _, inRegister := a.register[v]; !inRegister {
				a.fetch(v, reads)
			}
		}
	}
	if _, inRegister := a.register[i.result]; i.updates && !inRegister {
		a.fetch(i.result, reads)
	}
	for at, source := range i.sources {
		operands[at] = a.physical(source)
	}
	for _, v := range reads {
		a.uses[v] = a.uses[v][1:]
	}
	for _, v := range reads {
		if v != i.result {
			a.releaseIfDead(v)
		}
	}
	result := i.result
	if result == nil {
		a.add(i.opcode, operands...)
		return
	}
	if _, inRegister := a.register[result]; !inRegister {
		a.takeAfter(i, operands) // even a source's register will do, as that is read first
	}
	if place := a.physical(result); !i.copies || operands[0] != place {
		a.add(i.opcode, append(operands, place)...)
	}
	a.inFrame[result] = false
	if a.shared[result] && !a.pinned[result] {
		a.save(result)
	}
	a.releaseIfDead(result)
}

// physical replaces an operand by one that avo knows.
func (a *allocator) physical(o operand.Op) operand.Op {
	switch o := o.(type) {
	case *virtual:
		if number, inRegister := a.register[o]; inRegister {
			return a.named(o, number)
		}
		return a.slots[o]
	case workspace:
		if a.workspace == nil {
			a.workspace = new(a.local(workspaceBytes, 8))
		}
		return a.workspace.Offset(int(o))
	case low:
		if o.virtual.bytes == general {
			return reg.GeneralPurpose.Lookup(a.spareGenerals[a.register[o.virtual]].(reg.Physical).PhysicalIndex(), specs[o.bytes])
		}
		return named(a.register[o.virtual], o.bytes)
	case memory:
		var base reg.Register = scratch
		switch {
		case o.base != nil:
			base = a.spareGenerals[a.register[o.base]]
		case o.register != nil:
			base = o.register
		default:
			a.add(movq, o.parameter, base)
		}
		return operand.Mem{Base: base, Disp: o.offset, Index: o.index, Scale: uint8(o.scale)}
	case computed:
		address := operand.Mem{Base: a.spareGenerals[a.register[o.base]], Disp: o.offset}
		if o.index != nil {
			address.Index, address.Scale = a.spareGenerals[a.register[o.index]], uint8(o.scale)
		}
		return address
	}
	return o
}

var specs = map[int]reg.Spec{1: reg.S8, 2: reg.S16, 4: reg.S32, 16: reg.S128, 32: reg.S256, 64: reg.S512}

func (a *allocator) named(v *virtual, number int) reg.Register {
	if v.bytes == general {
		return a.spareGenerals[number]
	}
	return named(number, v.bytes)
}

func named(number, bytes int) reg.Register {
	if bytes == 0 {
		return reg.Opmask.Lookup(reg.Index(number), reg.S64)
	}
	return reg.Vector.Lookup(reg.Index(number), specs[bytes])
}

// takeAfter gives the result of i a register: for a copy, that of the original if it is now free.
func (a *allocator) takeAfter(i *instruction, operands []operand.Op) {
	bank := a.bank(i.result)
	for number, holder := range bank.holders {
		if i.copies && holder == nil && a.isCache(bank, number) && operands[0] == a.named(i.result, number) {
			bank.holders[number], a.register[i.result] = i.result, number
			return
		}
	}
	a.take(i.result, nil)
}

// isCache reports whether the current block may use a register as it likes.
func (a *allocator) isCache(bank *bank, number int) bool {
	return number >= bank.first && bank.pinned[a.current]>>number&1 == 0
}

// take gives v a register, other than those of the virtuals in keep.
func (a *allocator) take(v *virtual, keep []*virtual) {
	bank := a.bank(v)
	best, latest := -1, -1
	for number := bank.first; number < len(bank.holders); number++ {
		holder, needed := bank.holders[number], math.MaxInt
		if holder != nil {
			needed = a.uses[holder][0]
		}
		if needed > latest && a.isCache(bank, number) && !slices.Contains(keep, holder) {
			best, latest = number, needed
		}
	}
	if evicted := bank.holders[best]; evicted != nil {
		a.save(evicted)
		delete(a.register, evicted)
	}
	bank.holders[best], a.register[v] = v, best
}

func (a *allocator) releaseIfDead(v *virtual) {
	if number, inRegister := a.register[v]; inRegister && !a.pinned[v] && len(a.uses[v]) == 0 {
		a.bank(v).holders[number] = nil
		delete(a.register, v)
	}
}

func (a *allocator) fetch(v *virtual, keep []*virtual) {
	a.take(v, keep)
	a.add(spillMove(v), a.slots[v], a.physical(v))
}

func (a *allocator) save(v *virtual) {
	if _, has := a.slots[v]; !has {
		a.slots[v] = a.newSlot(v)
	}
	if !a.inFrame[v] {
		a.add(spillMove(v), a.physical(v), a.slots[v])
		a.inFrame[v] = true
	}
}

// newSlot reuses the slot of a dead value, unless v is shared: that would outlive the loop's next round.
func (a *allocator) newSlot(v *virtual) operand.Mem {
	spare := a.spare[v.bytes]
	if len(spare) == 0 || a.shared[v] {
		return a.local(max(v.bytes, 8), max(v.bytes, 8))
	}
	a.spare[v.bytes] = spare[1:]
	return spare[0]
}

// local returns new room in the frame, which is aligned if the function has a register for that.
func (a *allocator) local(bytes, alignment int) operand.Mem {
	if a.frame == nil {
		return a.function.AllocLocal(bytes)
	}
	a.function.AllocLocal(-a.function.LocalSize & (alignment - 1))
	return operand.Mem{Base: a.frame, Disp: a.function.AllocLocal(bytes).Disp}
}

func spillMove(v *virtual) opcode {
	switch v.bytes {
	case 0:
		return two(x86.KMOVW)
	case general:
		return movq
	}
	return x86.VMOVUPS
}

func (a *allocator) add(op opcode, operands ...operand.Op) {
	instruction, err := op(operands...)
	if err != nil {
		a.problems = append(a.problems, fmt.Errorf("instruction %d: %w", len(a.function.Nodes), err))
		return
	}
	for _, extension := range instruction.ISA {
		if !slices.Contains(a.isa.extensions, extension) {
			a.problems = append(a.problems, fmt.Errorf("%s needs %s", instruction.Opcode, extension))
		}
	}
	a.function.AddInstruction(instruction)
}

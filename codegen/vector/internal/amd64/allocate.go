package amd64

import (
	"cmp"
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

// minUnpinned registers are enough for any one instruction.
const minUnpinned = 4

// allocator assigns registers in linear time, and never runs out.
//
// A virtual that several blocks use is shared. The busiest of those are pinned to a
// register for the whole function, and the rest live in the frame. The other registers
// are a cache within each block; when it is full, the value needed last is evicted.
type allocator struct {
	function       *avo.Function
	isa            *ISA
	vectors, masks bank
	shared         map[*virtual]bool
	register       map[*virtual]int // where a virtual is now
	pinned         map[*virtual]bool
	slots          map[*virtual]operand.Mem
	spare          map[int][]operand.Mem // free slots, by size
	inFrame        map[*virtual]bool     // its slot is up to date
	uses           map[*virtual][]int    // its remaining reads in the current block
	workspace      *operand.Mem
	problems       []error
}

// bank is the registers of one class.
type bank struct {
	first   int // the first that is not pinned
	holders []*virtual
}

// allocate appends blocks to function, with physical registers.
func allocate(function *avo.Function, isa *ISA, blocks []*block) error {
	a := &allocator{
		function: function, isa: isa,
		vectors: bank{holders: make([]*virtual, isa.registers)},
		masks:   bank{first: 1, holders: make([]*virtual, 8)}, // K0 cannot mask
		shared:  map[*virtual]bool{}, register: map[*virtual]int{}, pinned: map[*virtual]bool{},
		slots: map[*virtual]operand.Mem{}, spare: map[int][]operand.Mem{}, inFrame: map[*virtual]bool{},
	}
	a.pin(blocks)
	for _, b := range blocks {
		a.block(b)
	}
	function.LocalSize = max(function.LocalSize, minFrame)
	return errors.Join(a.problems...)
}

func (a *allocator) bank(v *virtual) *bank {
	if v.bytes == 0 {
		return &a.masks
	}
	return &a.vectors
}

// pin finds the shared virtuals, and pins as many as leave room for the busiest block's own.
func (a *allocator) pin(blocks []*block) {
	var shared []*virtual
	first, weight := map[*virtual]*block{}, map[*virtual]int{}
	for _, b := range blocks {
		for _, i := range b.code {
			for _, v := range append(i.reads(), i.result) {
				if weight[v] += b.weight; first[v] == nil {
					first[v] = b
				}
				if v != nil && first[v] != b && !a.shared[v] {
					a.shared[v], shared = true, append(shared, v)
				}
			}
		}
	}
	busiest := slices.MaxFunc(blocks, func(x, y *block) int { return cmp.Compare(x.weight, y.weight) })
	slices.SortStableFunc(shared, func(x, y *virtual) int { return cmp.Compare(weight[y], weight[x]) })
	pressure := a.pressure(busiest)
	for _, v := range shared {
		bank := a.bank(v)
		if room := max(minUnpinned, min(pressure[bank], len(bank.holders)*3/4)); len(bank.holders)-bank.first > room {
			a.pinned[v], a.register[v] = true, bank.first
			bank.first++
		}
	}
}

// pressure returns how many of b's own virtuals are live at once, at most, and one to spare.
func (a *allocator) pressure(b *block) map[*bank]int {
	live, count, most := map[*virtual]bool{}, map[*bank]int{}, map[*bank]int{}
	for _, i := range slices.Backward(b.code) {
		if live[i.result] {
			live[i.result] = false
			count[a.bank(i.result)]--
		}
		for _, v := range i.reads() {
			if bank := a.bank(v); !live[v] && !a.shared[v] {
				live[v] = true
				count[bank]++
				most[bank] = max(most[bank], count[bank]+1)
			}
		}
	}
	return most
}

func (a *allocator) block(b *block) {
	if b.label != "" {
		a.function.AddLabel(avo.Label(b.label))
	}
	a.uses = map[*virtual][]int{}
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
		a.take(result, nil) // even a source's register will do, as that is read first
	}
	a.add(i.opcode, append(operands, a.physical(result))...)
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
			return named(number, o.bytes)
		}
		return a.slots[o]
	case workspace:
		if a.workspace == nil {
			a.workspace = new(a.function.AllocLocal(workspaceBytes))
		}
		return a.workspace.Offset(int(o))
	case low:
		return named(a.register[o.virtual], o.bytes)
	case memory:
		base := o.register
		if base == nil {
			base = scratch
			a.add(movq, o.parameter, base)
		}
		return operand.Mem{Base: base, Disp: o.offset, Index: o.index, Scale: uint8(o.scale)}
	}
	return o
}

var specs = map[int]reg.Spec{16: reg.S128, 32: reg.S256, 64: reg.S512}

func named(number, bytes int) reg.Register {
	if bytes == 0 {
		return reg.Opmask.Lookup(reg.Index(number), reg.S64)
	}
	return reg.Vector.Lookup(reg.Index(number), specs[bytes])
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
		if needed > latest && !slices.Contains(keep, holder) {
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
		return a.function.AllocLocal(max(v.bytes, 8))
	}
	a.spare[v.bytes] = spare[1:]
	return spare[0]
}

func spillMove(v *virtual) opcode {
	if v.bytes == 0 {
		return two(x86.KMOVW)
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

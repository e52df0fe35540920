package amd64

import (
	"bytes"
	"fmt"
	"slices"

	avo "github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	"github.com/mmcloughlin/avo/x86"
)

// Go cannot interrupt assembly, and an inner loop may be long or endless. So a kernel counts its
// rounds, and every so often it pauses: it saves all registers in its frame, and calls a function
// that has nothing but a stack check, where the goroutine is preempted if that has been asked for.
//
// The stack may move meanwhile, and slices with it. The runtime adjusts the kernel's
// parameters but knows nothing of its frame, so every address is then computed again.

// pauseWork is about how many instructions run between pauses.
const pauseWork = 1 << 18

// pauses is what a kernel needs in order to pause.
type pauses struct {
	fuel     *virtual // the rounds until the next pause
	tank     operand.Op
	saveArea operand.Mem
}

// savedGenerals are all the general registers that may be live at a pause.
var savedGenerals = append([]reg.Register{iteration, limit, sumLane}, pointerRegisters...)

const maskRegisters = 8

// allowPauses prepares function for calling others.
func (k *kernel) allowPauses(function *avo.Function) {
	function.AddInstruction(&avo.Instruction{Opcode: "NO_LOCAL_POINTERS"})
	k.saveArea = function.AllocLocal(k.isa.registers*k.isa.bytes + 8*(len(savedGenerals)+maskRegisters))
	if !slices.Contains(k.file.pausing, k.isa) {
		k.file.pausing = append(k.file.pausing, k.isa)
	}
}

// fill sets the fuel, for crews of the given size.
func (k *kernel) fill(crewSize int) {
	const leastRounds = 64
	k.tank = operand.I32(max(leastRounds, pauseWork/(crewSize*k.usage.Work()+len(k.usage.Scalars)+1)))
	k.fuel = k.setup.define(general, movq, k.tank)
}

func call(routine string) opcode {
	return func(...operand.Op) (*avo.Instruction, error) {
		return &avo.Instruction{Opcode: "CALL", Operands: []operand.Op{operand.NewDataAddr(operand.NewStaticSymbol(routine), 0)}}, nil
	}
}

// repeatOrPause ends the last block of a loop that is directly inside s.
func (s *step) repeatOrPause(last *block, head string) {
	last.update(s.fuel, subq, operand.U8(1))
	last.emit(one(x86.JNE), operand.LabelRef(head))

	b := s.newBlock("", 0)
	b.emit(two(x86.LEAQ), s.saveArea, scratch)
	b.emit(call("save" + s.isa.Name))
	b.emit(call("yield"))
	b.emit(two(x86.LEAQ), s.saveArea, scratch)
	b.emit(call("restore" + s.isa.Name))
	b.alignFrame(s.setup.frame) // a stack keeps its alignment when it moves
	for depth := range s.depth + 1 {
		owner := s.enclosing(depth, true)
		b = s.newBlock("", 0)
		owner.resumptions = append(owner.resumptions, b)
	}
	b = s.newBlock("", 0)
	b.move(s.fuel, s.tank, movq)
	b.emit(one(x86.JMP), operand.LabelRef(head))

	// Only now is it known what the loop has hoisted to s.
	for _, s.block = range s.resumptions {
		for _, address := range s.addresses {
			s.move(s.scalars[address], s.computeScalar(address), movq)
		}
	}
	s.resumptions = nil
}

// pauseRoutines returns the functions that pausing kernels call. Those that save and restore take an address in scratch.
func (f *File) pauseRoutines() []byte {
	if len(f.pausing) == 0 {
		return nil
	}
	var text bytes.Buffer
	fmt.Fprintf(&text, "#include \"funcdata.h\"\n\n// yield's stack check lets the goroutine be preempted.\nTEXT yield<>(SB), $%d-0\n\tNO_LOCAL_POINTERS\n\tRET\n", minFrame)
	for _, isa := range f.pausing {
		var save, restore bytes.Buffer
		offset := 0
		keep := func(move string, r reg.Register, size int) {
			fmt.Fprintf(&save, "\t%s %s, %d(%s)\n", move, r.Asm(), offset, scratch.Asm())
			fmt.Fprintf(&restore, "\t%s %d(%s), %s\n", move, offset, scratch.Asm(), r.Asm())
			offset += size
		}
		for number := range isa.registers {
			keep("VMOVUPS", named(number, isa.bytes), isa.bytes)
		}
		for number := 1; isa.masks && number < maskRegisters; number++ {
			keep("KMOVQ", named(number, 0), 8)
		}
		for _, r := range savedGenerals {
			keep("MOVQ", r, 8)
		}
		fmt.Fprintf(&text, "\nTEXT save%s<>(SB), NOSPLIT, $0-0\n%s\tVZEROUPPER\n\tRET\n", isa.Name, &save)
		fmt.Fprintf(&text, "\nTEXT restore%s<>(SB), NOSPLIT, $0-0\n%s\tRET\n", isa.Name, &restore)
	}
	return text.Bytes()
}

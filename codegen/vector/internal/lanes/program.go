package lanes

import (
	"slices"

	"github.com/gopar/gopar/internal/ir"
)

// SumLanes is the number of partial results of a floating-point sum or product, on every target.
const SumLanes = 32

// Program is a vector loop. Each step performs Effects in order, then advances
// Sums and Carries. After the last step, or one that stops, Results are written.
type Program struct {
	Effects []Effect
	Sums    []Sum
	Carries []Carry
	Results []Result
	// Descending is set when the streams run towards lower addresses. The lanes are still
	// in the order of memory, so the first iteration of a step is then in the last lane.
	Descending bool
}

// Action is what an Effect does.
type Action uint8

// The actions.
const (
	Read  Action = iota // marks the place of the Load in Value among the stores
	Write               // stores Value at Address, in the lanes of Mask
	Stop                // hands this step and the rest back to Go, if any lane is in Mask; no Write precedes it
)

// Effect is an action whose order matters. A nil Mask is every lane.
type Effect struct {
	Action      Action
	Address     Address
	Value, Mask *Node
}

// Sum is an array of partial results, of which iteration t replaces element t%SumLanes by Next.
type Sum struct {
	Reduction *ir.Reduction
	Next      *Node
}

// Carry is a value that each step leaves to the next.
type Carry struct {
	Init, Next *Node
	// Counts is set for a counter, which no result reads. Any other carry keeps
	// its value in the lanes that are past the end.
	Counts bool
}

// Result replaces a reduction's value, or the position of a minloc or maxloc, by lane 0 of Value.
type Result struct {
	Reduction *ir.Reduction
	Position  bool
	Value     *Node
}

// Usage says which parts of a program matter.
type Usage struct {
	// Nodes lists the nodes that a store, stop, sum or result depends on.
	Nodes []*Node
	// Uses counts the operands and roots that are each node.
	Uses map[*Node]int
}

// Usage finds the live part of p.
func (p *Program) Usage() Usage {
	u := Usage{Uses: map[*Node]int{}}
	var use func(n *Node)
	use = func(n *Node) {
		if n == nil {
			return
		}
		if u.Uses[n]++; u.Uses[n] > 1 {
			return
		}
		u.Nodes = append(u.Nodes, n)
		for _, arg := range n.Args {
			use(arg)
		}
		if n.Op == Carried {
			use(p.Carries[n.Bits].Init)
			use(p.Carries[n.Bits].Next)
		}
	}
	for _, e := range p.Effects {
		if e.Action != Read {
			use(e.Value)
			use(e.Mask)
			use(e.Address.Index)
		}
	}
	for _, s := range p.Sums {
		use(s.Next)
	}
	for _, r := range p.Results {
		use(r.Value)
	}
	return u
}

// Widest returns the size in bytes of the widest live value.
func (u Usage) Widest() int {
	widest := 4
	for _, n := range u.Nodes {
		widest = max(widest, n.Kind.Size())
	}
	return widest
}

// Work estimates the instructions in a step.
func (u Usage) Work() int {
	work := 0
	for _, n := range u.Nodes {
		if !n.Invariant && n.Op != Carried && n.Op != Partial && n.Op != Bitcast {
			work++
		}
	}
	return work
}

// Has reports whether p has an effect with the given action.
func (p *Program) Has(action Action) bool {
	return slices.ContainsFunc(p.Effects, func(e Effect) bool { return e.Action == action })
}

// Operands returns what a kernel for p must be given, besides the addresses of its
// sums and results: the streams that it touches, and the values that it broadcasts.
func (p *Program) Operands() (streams []*Stream, inputs []*ir.Expr) {
	usage := p.Usage()
	for _, e := range p.Effects {
		touches := e.Action == Write || e.Action == Read && usage.Uses[e.Value] > 0
		if touches && !slices.Contains(streams, e.Address.Stream) {
			streams = append(streams, e.Address.Stream)
		}
	}
	for _, n := range usage.Nodes {
		if n.Op == Broadcast {
			inputs = append(inputs, n.Input)
		}
	}
	for _, s := range streams {
		if s.Stride != nil && !slices.Contains(inputs, s.Stride) {
			inputs = append(inputs, s.Stride)
		}
	}
	return streams, inputs
}

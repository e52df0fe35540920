// Package probe is the driver that every program of random nests links. It
// builds a kernel's arguments from a description, calls the kernel and prints
// what it left in memory. It works by reflection, so a nest costs the compiler
// its kernel and nothing else.
package probe

import "reflect"

// A Trial is one call of a kernel.
type Trial struct {
	ID      TrialID
	Buffers []Buffer
	Args    []Arg
}

// A TrialID names a nest and one of the sets of sizes that it runs with.
type TrialID struct{ Nest, Round int }

// A Buffer is a run of scalars. Arguments are views of buffers, so they can
// alias in any way.
type Buffer struct {
	Name  string
	Kind  reflect.Kind
	Len   int
	Fill  Fill
	Seed  uint64
	Limit int         `json:",omitempty"` // the bound of Indices
	Marks map[int]int `json:",omitempty"` // values set after filling, by position

	// Rounded says that a reordered floating-point reduction ends here.
	Rounded bool `json:",omitempty"`
	// Binned says that the reduction is into an array, whose order depends on the target.
	Binned bool `json:",omitempty"`
	// OrderSensitive says that the result names an iteration: the last one's
	// private value, or the winner of a tie.
	OrderSensitive bool `json:",omitempty"`
	// Unspecified is what iterations from a panic or a cancel on may write.
	Unspecified []Span `json:",omitempty"`
}

// A Span is the positions from From up to, but not including, To.
type Span struct{ From, To int }

// An Arg is an argument of a kernel: a view of a buffer, or else an int.
type Arg struct {
	Int  int   `json:",omitempty"`
	View *View `json:",omitempty"`
}

// A View places a value of the parameter's type in a buffer. Start and Strides
// count scalars. Extents and Strides have an entry for each level of slices.
type View struct {
	Buffer  int
	Start   int
	Extents []int `json:",omitempty"`
	Strides []int `json:",omitempty"`
	Pitch   int   `json:",omitempty"` // the Pitch field of a grid
	Rows    []int `json:",omitempty"` // the slot of each outermost row, or NilRow; in order if empty
	// ShortRows gives some outermost rows another length than the rest.
	ShortRows map[int]int `json:",omitempty"`
}

// NilRow in View.Rows leaves that row nil.
const NilRow = -1

// Padding is the number of scalars that a buffer must have past its last view.
// Slices get spare capacity there, and a stray vector store shows.
const Padding = 16

// An Outcome is what a trial did.
type Outcome struct {
	ID           TrialID
	Returned     string `json:",omitempty"`
	Panic        string `json:",omitempty"`
	RuntimeError bool   `json:",omitempty"`
	Memory       []Contents
}

// Contents describes a buffer after a trial, with all NaNs made equal and the
// unspecified spans cleared.
type Contents struct {
	Digest uint64
	Bits   []uint64 `json:",omitempty"` // of rounded buffers, or of all on request
}

// Package tile is how generated code describes a tiled nest to the runtime. Only generated code should import it.
//
// The nest has rows, columns and depths. The runtime checks its views, shares out tiles of rows and columns,
// and copies the parts of views that a tile needs into buffers and back. All arithmetic is the kernel's.
package tile

import "unsafe"

// Affine is an offset, and the strides of the counters of rows, columns and depths.
type Affine [4]int

// Range is the integers from the greatest of Lo up to, but not including, the least of Hi.
type Range struct{ Lo, Hi []Affine }

// Nest is one execution of a nest.
type Nest struct {
	// The counter of rows runs from 0. Columns may depend on it, and each bound of Depths on one of the other two.
	Rows            int
	Columns, Depths Range

	Views   []View
	Buffers []Buffer
	// Scalars are the bits of the kernel's invariants.
	Scalars []uint64
	// BlockRows and BlockColumns are the points that the kernel keeps in registers.
	BlockRows, BlockColumns int
}

// Layout says how a view's subscripts lead to an element.
type Layout uint8

// The layouts.
const (
	Counter Layout = iota // there is no memory: the value is Inner itself
	Flat                  // Base[Inner]
	Rows                  // Base[Outer][Inner], where the elements of Base are slices
	Arrays                // the same where they are arrays of Width numbers
)

// View is a number for each value of the counters. It moves with at most two of them.
type View struct {
	Layout Layout
	Base   Slice
	// Size is the bytes in a number.
	Size         int
	Outer, Inner Affine
	// Width, unless it is 0, is the length that each row in use must have.
	Width int
	// Early is set if the nest reads the view only before any store, so that it may be the very same as one that it stores to.
	Early bool
	// Echo is set if the nest only stores to the view, last of all, what it stores to the others. At one point they may then be the same.
	Echo bool
}

// Slice is a slice of any type.
type Slice struct {
	Data unsafe.Pointer
	Len  int
}

// Of returns s without its type.
func Of[E any](s []E) Slice { return Slice{unsafe.Pointer(unsafe.SliceData(s)), len(s)} }

// Stage is a part of a kernel. Each but Update computes some buffers from others, element by element.
type Stage uint8

// The stages.
const (
	Left   Stage = iota // makes the operands that depend on the row and the depth
	Right               // those that depend on the column and the depth
	Start               // the first values of the accumulators
	Update              // takes blocks of accumulators through some depths
	Finish              // makes what is stored
)

// Buffer is memory of a worker's that a kernel uses.
type Buffer struct {
	// Stage is the one that fills it. An accumulator's is Update.
	Stage Stage
	// Size is the bytes in an element.
	Size int
	// Load and Store, unless they are 0, number from 1 the views that it is copied from and to.
	Load, Store int
	// Old, unless it is 0, numbers from 1 the buffer with what the view of Store held. Only the elements that differ are then stored.
	Old int
}

// The layout of buffers. Each row of a Left one has LeftPitch elements, one for each depth. The others
// have BlockColumns elements for each depth, if they are Right ones, and otherwise for each row.
const (
	LeftPitch = 272
	// Granule divides the bounds of a stage that goes element by element.
	Granule = 64
)

// Work is what a kernel is to do.
type Work struct {
	Stage Stage
	// From and To bound the elements to compute.
	From, To int
	// An Update takes Blocks blocks, one below the other, through Depths depths. Both are at least 1.
	Blocks, Depths int
	// Buffers holds the first element of each.
	Buffers []unsafe.Pointer
	Scalars []uint64
}

// Bits returns a number as an element of Scalars.
func Bits[T any](x T) (bits uint64) {
	*(*T)(unsafe.Pointer(&bits)) = x
	return bits
}

// Scalar is the inverse of Bits.
func Scalar[T any](w *Work, i int) T { return *(*T)(unsafe.Pointer(&w.Scalars[i])) }

package simd

import (
	"math/bits"
	"reflect"
)

// Kind is the machine representation of a number.
type Kind int

// The kinds. Other stands for every type that has no kind of its own.
const (
	Other Kind = iota
	Int8
	Int16
	Int32
	Int64
	Uint8
	Uint16
	Uint32
	Uint64
	Float32
	Float64
)

// KindOf returns the kind of T's underlying type. Those of int, uint and uintptr follow their size.
func KindOf[T any]() Kind { return kinds[reflect.TypeFor[T]().Kind()] }

const wordIs64 = bits.UintSize / 64

var kinds = [reflect.UnsafePointer + 1]Kind{
	reflect.Int8: Int8, reflect.Int16: Int16, reflect.Int32: Int32, reflect.Int64: Int64,
	reflect.Uint8: Uint8, reflect.Uint16: Uint16, reflect.Uint32: Uint32, reflect.Uint64: Uint64,
	reflect.Int: Int32 + wordIs64, reflect.Uint: Uint32 + wordIs64, reflect.Uintptr: Uint32 + wordIs64,
	reflect.Float32: Float32, reflect.Float64: Float64,
}

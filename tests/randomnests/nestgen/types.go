package nestgen

import (
	"reflect"

	"github.com/gopar/gopar/tests/randomnests/probe"
)

// An elemType is a numeric type as a kernel spells it.
type elemType struct {
	name string
	kind reflect.Kind
}

func basic(k reflect.Kind) elemType { return elemType{k.String(), k} }

func (t elemType) String() string { return t.name }
func (t elemType) isFloat() bool  { return probe.IsFloat(t.kind) }

var (
	intType     = basic(reflect.Int)
	int32Type   = basic(reflect.Int32)
	float32Type = basic(reflect.Float32)
	float64Type = basic(reflect.Float64)

	// Repeats make a type more likely. The prelude declares the named ones.
	wideTypes = []elemType{
		float32Type, float32Type, float32Type, float64Type, float64Type, float64Type,
		int32Type, int32Type, basic(reflect.Int64), basic(reflect.Int64),
		{"celsius", reflect.Float32}, {"metres", reflect.Float64}, {"ticks", reflect.Int32},
	}
	narrowIntegers = []elemType{
		basic(reflect.Int8), basic(reflect.Int16), basic(reflect.Uint8), basic(reflect.Uint16), {"shade", reflect.Uint8},
	}
	otherIntegers = []elemType{intType, basic(reflect.Uint32), basic(reflect.Uint64), basic(reflect.Uint)}
)

func (b *builder) anyType() elemType {
	if b.maybe(NarrowIntegers, 25) {
		return pick(b.Rand, narrowIntegers...)
	}
	if b.maybe(AllIntegers, 25) {
		return pick(b.Rand, otherIntegers...)
	}
	return pick(b.Rand, wideTypes...)
}

// chooseMainType picks the type of most values, which may be a type parameter.
func (b *builder) chooseMainType() {
	b.main = b.anyType()
	if !b.chance(12) {
		return
	}
	switch b.main.kind {
	case reflect.Float32, reflect.Float64:
		b.kernel.constraint = "floating"
	case reflect.Int32, reflect.Int64:
		b.kernel.constraint = "wideInteger"
	default:
		b.kernel.constraint = "integer"
	}
	b.kernel.typeArgument, b.main.name = b.main.name, "T"
}

// usualType is the main type, and now and then another.
func (b *builder) usualType() elemType {
	if b.chance(12) {
		return b.anyType()
	}
	return b.main
}

// indexType is a type for data that serves as subscripts below 128.
func (b *builder) indexType() elemType {
	if b.maybe(NarrowIntegers, 10) {
		return pick(b.Rand, narrowIntegers...)
	}
	if b.maybe(AllIntegers, 15) {
		return pick(b.Rand, otherIntegers...)
	}
	return pick(b.Rand, intType, int32Type)
}

// A recordType is a type of element that has the size of recordFields scalars.
type recordType struct {
	format    string // given the scalar's type
	selectors []string
}

const recordFields = 3

var recordTypes = []recordType{
	{"record[%s]", []string{".X", ".Y", ".Z"}},
	{"record[%s]", []string{".X", ".Y", ".Z"}},
	{"tagged[%s]", []string{".X", ".Inner.Y"}},
	{"[3]%s", []string{"[0]", "[1]", "[2]"}},
}

// prelude declares the types and helpers that kernels share.
const prelude = `package main

type (
	celsius float32
	metres  float64
	ticks   int32
	shade   uint8
)

type floating interface{ ~float32 | ~float64 }

type wideInteger interface{ ~int32 | ~int64 }

type integer interface {
	wideInteger | ~int8 | ~int16 | ~int | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uint
}

type number interface{ floating | integer }

type record[T number] struct{ X, Y, Z T }

type tagged[T number] struct {
	Tag   uint8
	X     T
	Inner struct{ Y T }
}

type grid[T number] struct {
	Data  []T
	Pitch int
}

func (g *grid[T]) at(i, j int) T     { return g.Data[i*g.Pitch+j] }
func (g *grid[T]) set(i, j int, x T) { g.Data[i*g.Pitch+j] = x }

func load[T number](xs []T, i int) T     { return xs[i] }
func store[T number](xs []T, i int, x T) { xs[i] = x }

func distance[T number](x, y T) T {
	if x < y {
		return y - x
	}
	return x - y
}

func ordered[T number](x, y T) (low, high T) {
	if y < x {
		x, y = y, x
	}
	return x, y
}
`

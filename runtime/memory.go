package runtime

import (
	"reflect"
	"unsafe"
)

// Memory is the elements from lo up to hi of the run that starts at base.
// It holds a pointer rather than an address, since a goroutine's stack may move.
type Memory struct {
	base   unsafe.Pointer
	size   int
	lo, hi int
}

// Elements returns the memory of s's elements.
func Elements[S ~[]E, E any](s S) Memory {
	var element E
	return Memory{unsafe.Pointer(unsafe.SliceData(s)), int(unsafe.Sizeof(element)), 0, len(s)}
}

// Variable returns the memory that p points to.
func Variable[T any](p *T) Memory { return Memory{unsafe.Pointer(p), int(unsafe.Sizeof(*p)), 0, 1} }

// Inspect returns what the pointer p points to, for a guard that must read another package's unexported fields.
func Inspect(p any) reflect.Value { return reflect.ValueOf(p).Elem() }

// Inspected returns the memory of v, or of its elements.
func Inspected(v reflect.Value, elements bool) Memory {
	switch {
	case !elements:
		return Memory{v.Addr().UnsafePointer(), int(v.Type().Size()), 0, 1}
	case v.Kind() == reflect.Array:
		return Memory{v.Addr().UnsafePointer(), int(v.Type().Elem().Size()), 0, v.Len()}
	}
	return Memory{v.UnsafePointer(), int(v.Type().Elem().Size()), 0, v.Len()}
}

// Between narrows m to the elements from lo to hi, both included.
func (m Memory) Between(lo, hi int) Memory {
	m.lo, m.hi = max(m.lo, lo), min(m.hi-1, hi)+1
	m.lo = min(m.lo, m.hi)
	return m
}

func (m Memory) start() uintptr { return uintptr(m.base) + uintptr(m.lo*m.size) }
func (m Memory) end() uintptr   { return uintptr(m.base) + uintptr(m.hi*m.size) }

// Disjoint reports whether a and b are seen at once to share no byte. Apart takes a closer look.
func Disjoint(a, b Memory) bool { return a.end() <= b.start() || b.end() <= a.start() }

package probe

import (
	"math"
	"reflect"
	"unsafe"
)

// memory is a Buffer made real.
type memory struct {
	Buffer
	words []uint64 // words keep every kind aligned
	size  int      // of a scalar, in bytes
}

func newMemory(b Buffer) *memory {
	size := Bits(b.Kind) / 8
	m := &memory{Buffer: b, size: size, words: make([]uint64, (b.Len*size+7)/8)}
	next := b.values()
	for i := range b.Len {
		m.store(i, next())
	}
	for i, v := range b.Marks {
		m.store(i, encode(b.Kind, float64(v)))
	}
	return m
}

// Bits returns the width of a numeric or boolean kind.
func Bits(k reflect.Kind) int {
	switch k {
	case reflect.Bool, reflect.Int8, reflect.Uint8:
		return 8
	case reflect.Int16, reflect.Uint16:
		return 16
	case reflect.Int32, reflect.Uint32, reflect.Float32:
		return 32
	case reflect.Int, reflect.Uint:
		return 8 * int(unsafe.Sizeof(0))
	default:
		return 64
	}
}

// IsFloat reports whether k is a floating-point kind.
func IsFloat(k reflect.Kind) bool { return k == reflect.Float32 || k == reflect.Float64 }

// Float returns the value that bits hold in a floating-point kind.
func Float(k reflect.Kind, bits uint64) float64 {
	if k == reflect.Float32 {
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

// encode returns the bits of x as a k. An integer is truncated, then wraps.
func encode(k reflect.Kind, x float64) uint64 {
	switch k {
	case reflect.Float32:
		return uint64(math.Float32bits(float32(x)))
	case reflect.Float64:
		return math.Float64bits(x)
	default:
		return uint64(int64(x))
	}
}

func (m *memory) at(i int) unsafe.Pointer {
	if i < 0 || i >= m.Len {
		panic("probe: a view lies outside buffer " + m.Name)
	}
	return unsafe.Add(unsafe.Pointer(&m.words[0]), i*m.size)
}

func (m *memory) store(i int, bits uint64) {
	switch p := m.at(i); m.size {
	case 1:
		*(*uint8)(p) = uint8(bits)
	case 2:
		*(*uint16)(p) = uint16(bits)
	case 4:
		*(*uint32)(p) = uint32(bits)
	default:
		*(*uint64)(p) = bits
	}
}

func (m *memory) load(i int) uint64 {
	switch p := m.at(i); m.size {
	case 1:
		return uint64(*(*uint8)(p))
	case 2:
		return uint64(*(*uint16)(p))
	case 4:
		return uint64(*(*uint32)(p))
	default:
		return *(*uint64)(p)
	}
}

func (m *memory) contents(withBits bool) Contents {
	for _, span := range m.Unspecified {
		for i := span.From; i < span.To; i++ {
			m.store(i, 0)
		}
	}
	var c Contents
	for i := range m.Len {
		bits := m.load(i)
		if IsFloat(m.Kind) && math.IsNaN(Float(m.Kind, bits)) {
			bits = encode(m.Kind, math.NaN())
		}
		// The shift brings high bits down, or two flipped signs would cancel.
		c.Digest = (c.Digest ^ c.Digest>>29 ^ bits) * 0x9e3779b97f4a7c15
		if withBits || m.Rounded {
			c.Bits = append(c.Bits, bits)
		}
	}
	return c
}

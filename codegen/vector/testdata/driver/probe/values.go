package probe

import (
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"syscall"
	"unsafe"
)

type style int

const (
	ordinary style = iota
	special        // extremes, infinities, NaNs and subnormals among the rest
	tied           // very few values, with both zeros
	ragged         // some slices are too short, and some pointers nil
	styles
)

var specialFloats = []float64{
	0, math.Copysign(0, -1), math.NaN(), -math.NaN(), math.Inf(1), math.Inf(-1), 1, -1, 0.5, -0.5, 2.5, -3.5, 1e-40, 5e-324,
	math.MaxFloat32, -math.MaxFloat64, 1 << 31, -(1 << 31), 1<<32 - 1, 1<<52 + 1, 1 << 63, -(1 << 63), 1<<63 + 1<<40, -(1<<32 + 0.5),
}

var specialIntegers = []int64{
	0, 1, -1, 2, 31, 32, 33, 63, 64, math.MinInt32, math.MaxInt32, math.MaxUint32, 1 << 32, math.MinInt64, math.MaxInt64,
	1<<24 + 1, 1<<53 + 1, 1<<60 + 1<<36 + 1, -(1<<60 + 1<<36 + 1), -(1<<40 - 1<<39 - 1), // the last ones go wrong if rounded twice
}

const (
	rows        = 4
	regions     = 32
	regionBytes = 1 << 20
)

// maker makes arguments. An int argument is from 0 to 3, a slice of slices has 4 rows,
// and a slice of numbers or records has the current length and touches a page that is not mapped.
type maker struct {
	*rand.Rand
	length  int
	style   style
	regions [][]byte
	used    int
}

func newMaker() *maker {
	m, page := &maker{}, os.Getpagesize()
	for range regions {
		memory, err := syscall.Mmap(-1, 0, regionBytes+2*page, syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
		if err == nil {
			memory = memory[page : page+regionBytes]
			err = syscall.Mprotect(memory, syscall.PROT_READ|syscall.PROT_WRITE)
		}
		if err != nil {
			panic(err)
		}
		m.regions = append(m.regions, memory)
	}
	return m
}

func (m *maker) reset(length int, s style) *maker {
	m.Rand, m.length, m.style, m.used = rand.New(rand.NewPCG(uint64(length), uint64(s))), length, s, 0
	return m
}

func (m *maker) fill(v reflect.Value) {
	switch t := v.Type(); t.Kind() {
	case reflect.Pointer:
		if m.style != ragged || m.IntN(4) > 0 {
			v.Set(reflect.New(t.Elem()))
			m.fill(v.Elem())
		}
	case reflect.Struct:
		for i := range v.NumField() {
			m.fill(reflect.NewAt(t.Field(i).Type, unsafe.Pointer(v.Field(i).UnsafeAddr())).Elem())
		}
	case reflect.Slice:
		v.Set(m.slice(t))
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			if element := v.Index(i); element.CanInt() {
				element.SetInt(m.integer())
			} else {
				m.fill(element)
			}
		}
	case reflect.Bool:
		v.SetBool(m.IntN(2) == 0)
	case reflect.Int:
		v.SetInt(m.Int64N(rows))
	case reflect.Float32, reflect.Float64:
		v.SetFloat(m.float())
	case reflect.String:
		v.SetString("")
	default:
		if v.CanInt() {
			v.SetInt(m.integer())
		} else {
			v.SetUint(uint64(m.integer()))
		}
	}
}

func (m *maker) slice(t reflect.Type) reflect.Value {
	n, numbers := m.length, t.Elem().Kind() <= reflect.Float64 || isRecord(t.Elem())
	if !numbers {
		n = rows
	}
	if m.style == ragged && m.IntN(4) == 0 {
		n = m.IntN(n + 1)
	}
	if !numbers {
		return reflect.MakeSlice(t, n, n)
	}
	region := m.regions[m.used]
	m.used++
	if m.style != tied { // else it is the start that touches the guard
		region = region[len(region)-max(n, 1)*int(t.Elem().Size()):]
	}
	return reflect.SliceAt(t.Elem(), unsafe.Pointer(&region[0]), n).Convert(t)
}

// isRecord reports whether t is a small struct or array with no pointer but those of strings, which stay empty.
func isRecord(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return t.Len() <= 3 && isRecord(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if !isRecord(field.Type) {
				return false
			}
		}
		return t.Size() < 64
	}
	return t.Kind() <= reflect.Float64 || t.Kind() == reflect.String
}

func (m *maker) float() float64 {
	switch {
	case m.style == tied:
		return math.Copysign(float64(m.IntN(max(1, m.length%3+1))), float64(m.IntN(2))-0.5)
	case m.style == special && m.IntN(2+m.length%4*10) == 0:
		return specialFloats[m.IntN(len(specialFloats))]
	case m.style == special:
		return math.Ldexp(m.Float64()-0.5, m.IntN(66))
	}
	return (m.Float64() - 0.5) * 6
}

// Emulated avoids two bugs of Bochs: its VPSRAVQ takes a count of 64 for 0,
// and its VCVTUDQ2PS drops the last bit of a large number before it rounds.
var Emulated bool

func (m *maker) integer() int64 {
	n := m.anyInteger()
	if Emulated && (uint32(n) == 64 || uint32(n)&0x800000ff == 0x80000081) {
		n++
	}
	return n
}

func (m *maker) anyInteger() int64 {
	switch {
	case m.style == tied:
		return m.Int64N(3)
	case m.style == special && m.IntN(2) == 0:
		return specialIntegers[m.IntN(len(specialIntegers))]
	case m.style == special:
		return int64(m.Uint64()) >> m.IntN(64)
	}
	return m.Int64N(2001) - 1000
}

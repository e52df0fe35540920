package ir

// Kind classifies types.
type Kind uint8

// The kinds. Go's int is Int64; its uint and uintptr are Uint64.
const (
	// Opaque is any type outside the subset. It occurs only inside other types,
	// as in a struct with a string that the loop does not look at.
	Opaque Kind = iota
	Bool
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
	Array
	Struct
	Slice
	Pointer
)

var kindNames = [...]string{
	"opaque", "bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64",
	"float32", "float64", "array", "struct", "slice", "pointer",
}

func (k Kind) String() string { return kindNames[k] }

// IsScalar reports whether k is a boolean or a number.
func (k Kind) IsScalar() bool { return Bool <= k && k <= Float64 }

// IsNumber reports whether k is an integer or a float.
func (k Kind) IsNumber() bool { return Int8 <= k && k <= Float64 }

// IsInteger reports whether k is a signed or unsigned integer.
func (k Kind) IsInteger() bool { return Int8 <= k && k <= Uint64 }

// IsSigned reports whether k is a signed integer.
func (k Kind) IsSigned() bool { return Int8 <= k && k <= Int64 }

// IsUnsigned reports whether k is an unsigned integer.
func (k Kind) IsUnsigned() bool { return Uint8 <= k && k <= Uint64 }

// IsFloat reports whether k is a floating-point number.
func (k Kind) IsFloat() bool { return k == Float32 || k == Float64 }

// IsAggregate reports whether k is an array or a struct.
func (k Kind) IsAggregate() bool { return k == Array || k == Struct }

var kindSizes = [Pointer + 1]int{
	Bool: 1, Int8: 1, Int16: 2, Int32: 4, Int64: 8, Uint8: 1, Uint16: 2, Uint32: 4, Uint64: 8, Float32: 4, Float64: 8,
}

// Size returns the bytes in a scalar.
func (k Kind) Size() int { return kindSizes[k] }

// Width returns the bits in a scalar.
func (k Kind) Width() int { return 8 * k.Size() }

// Signed returns the signed integer kind that is as wide as the number k.
func (k Kind) Signed() Kind { return [...]Kind{1: Int8, 2: Int16, 4: Int32, 8: Int64}[k.Size()] }

// Unsigned returns the unsigned integer kind that is as wide as the number k.
func (k Kind) Unsigned() Kind { return k.Signed() - Int8 + Uint8 }

// Type is the structure of a value. Scalar types are unique, and so compare with ==.
// Other types may refer to themselves, through a slice or a pointer.
type Type struct {
	Kind    Kind
	Elem    *Type    // of an array, slice or pointer
	Len     int64    // of an array; of an opaque type, its likely size in words if that is more than one
	Members []Member // of a struct
}

// Member is a field of a struct.
type Member struct {
	Name string
	Type *Type
}

var scalars = func() (types [Float64 + 1]Type) {
	for k := range types {
		types[k].Kind = Kind(k)
	}
	return types
}()

// Type returns the type of a scalar or opaque kind.
func (k Kind) Type() *Type { return &scalars[k] }

// Parts returns the number of elements or fields of an aggregate.
func (t *Type) Parts() int64 {
	if t.Kind == Array {
		return t.Len
	}
	return int64(len(t.Members))
}

// Part returns the type of an aggregate's i-th element or field.
func (t *Type) Part(i int) *Type {
	if t.Kind == Array {
		return t.Elem
	}
	return t.Members[i].Type
}

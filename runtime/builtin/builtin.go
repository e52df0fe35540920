// Package builtin gives other names to Go's predeclared identifiers. Generated
// code imports it only in a package that declares one of those names itself.
package builtin

// The predeclared types.
type (
	Bool    = bool
	Int     = int
	Int8    = int8
	Int16   = int16
	Int32   = int32
	Int64   = int64
	Uint    = uint
	Uint8   = uint8
	Uint16  = uint16
	Uint32  = uint32
	Uint64  = uint64
	Uintptr = uintptr
	Float32 = float32
	Float64 = float64
)

// The predeclared constants.
const (
	True  = true
	False = false
)

// Len is len for a slice.
func Len[S ~[]E, E any](s S) int { return len(s) }

// Cap is cap for a slice.
func Cap[S ~[]E, E any](s S) int { return cap(s) }

// Min is min for two ints.
func Min(a, b int) int { return min(a, b) }

// Max is max for two ints.
func Max(a, b int) int { return max(a, b) }

// IsNil reports whether p is nil.
func IsNil[P ~*T, T any](p P) bool { return p == nil }

package runtime

import (
	"math"
	"unsafe"
)

type realNumber interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr | ~float32 | ~float64
}

// MulAdd returns x*y + z with one rounding, as the vector and device code of a loop with the fma clause does.
// Its three variants keep the operands in the order of the source.
func MulAdd[T realNumber](x, y, z T) T {
	switch { // each instance compiles to one case
	case T(1)/2 == 0:
		return x*y + z
	case unsafe.Sizeof(x) == 8:
		return T(math.FMA(float64(x), float64(y), float64(z)))
	}
	// The product of two float32 values is exact as a float64. Rounding the sum twice can go wrong
	// only if the first rounding ends halfway between two float32 values, where the low bits are zero.
	product := float64(x) * float64(y)
	sum := product + float64(z)
	if math.Float64bits(sum)&(1<<28-1) == 0 {
		sum = roundedToOdd(sum, product, float64(z))
	}
	return T(sum)
}

// roundedToOdd moves sum, which is a + b rounded and has an even last bit, one step towards what that rounding lost.
func roundedToOdd(sum, a, b float64) float64 {
	fromB := sum - a
	lost := (a - (sum - fromB)) + (b - fromB) // exact, or NaN if sum is not finite
	switch outwards := lost * sum; {
	case outwards > 0:
		return math.Float64frombits(math.Float64bits(sum) + 1)
	case outwards < 0:
		return math.Float64frombits(math.Float64bits(sum) - 1)
	}
	return sum
}

// MulSub returns x*y - z with one rounding.
func MulSub[T realNumber](x, y, z T) T { return MulAdd(x, y, -z) }

// AddMul returns z + x*y with one rounding.
func AddMul[T realNumber](z, x, y T) T { return MulAdd(x, y, z) }

// SubMul returns z - x*y with one rounding.
func SubMul[T realNumber](z, x, y T) T { return MulAdd(-x, y, z) }

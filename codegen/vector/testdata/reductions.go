// Package reductions has every form of reduction on every kind.
package reductions

import "math"

type (
	float   interface{ float32 | float64 }
	integer interface {
		int32 | int64 | uint32 | uint64
	}
	number interface{ float | integer }
)

func Dot[T number](x, y []T, sum T) T {
	for j := range x {
		sum += x[j] * y[j]
	}
	return sum
}

func Sums[T number](x, y []T, a, b, c T) (T, T, T) {
	for j := range x {
		a -= x[j]
		b = y[j] + b - x[j]
		if x[j] > y[j] {
			c++
			continue
		}
		b += 3
	}
	return a, b, c
}

func WideSum(x []float32, sum float64, narrow float32) (float64, float32) {
	for _, v := range x {
		sum += float64(v) * float64(v)
		narrow += v
	}
	return sum, narrow
}

func Product[T number](x []T, product T) T {
	for _, v := range x {
		product *= v
	}
	return product
}

func Integers[T integer](x []T, sum, product, and, or, xor, clear T) [6]T {
	for _, v := range x {
		sum += v
		product *= v | 1
		and &= v | 0xff0
		or |= v & 0x1111
		xor ^= v
		clear &^= v & 0x2222
	}
	return [...]T{sum, product, and, or, xor, clear}
}

func Checksum(x []float32, sum uint64) uint64 {
	for j, v := range x {
		sum += uint64(math.Float32bits(v)) * uint64(2*j+1)
	}
	return sum
}

func Booleans[T number](x []T, all, some, odd, found, none bool) [5]bool {
	for _, v := range x {
		all = all && v != 2
		some = some || v == 2
		odd = odd != (v > 1)
		if v == 1 {
			found = true
			none = false
		}
	}
	return [...]bool{all, some, odd, found, none}
}

func MinMax[T number](x []T, low, high, some T) (T, T, T) {
	for _, v := range x {
		low = min(low, v)
		high = max(high, v)
		if v < 1 {
			some = max(v, some)
		}
	}
	return low, high, some
}

func MathMinMax(x []float64, low, high float64) (float64, float64) {
	for _, v := range x {
		low = math.Min(low, v)
		high = math.Max(v, high)
	}
	return low, high
}

func Norms[T float](a, b []T, eps, some, strict, loose, least T) [5]T {
	for j := range a {
		eps = max(eps, T(math.Abs(float64(b[j]-a[j]))))
		d := T(math.Abs(float64(a[j])))
		if b[j] > 1 {
			some = max(some, d)
		}
		if d > strict {
			strict = d
		}
		if d >= loose {
			loose = d
		}
		least = min(least, d)
		a[j] = b[j]
	}
	return [...]T{eps, some, strict, loose, least}
}

func Comparing[T number](x []T, sum, a, b, c, d T) [5]T {
	for _, v := range x {
		sum = max(sum, v)
		if v < a {
			a = v
		}
		if v <= b {
			b = v
		}
		if v > c {
			c = v
		}
		if d <= v {
			d = v
		}
	}
	return [...]T{sum, a, b, c, d}
}

func Locations[T number](x []T, a, b, c, d T, i, k int, l, m int32) ([4]T, [4]int) {
	for j, v := range x {
		if v < a {
			a, i = v, j
		}
		if v <= b {
			k = 7 - j
			b = v
		}
		if v > c {
			c, l = v, int32(j)
		}
		if v != 1 && v >= d {
			d, m = v, int32(j)
		}
	}
	return [...]T{a, b, c, d}, [...]int{i, k, int(l), int(m)}
}

func TwoCandidates(x, y []float32, best float32, at int32) (float32, int32) {
	for j := int32(0); int(j) < len(x); j++ {
		if v := x[j]; v > best {
			best, at = v, j
		}
		if y[j] > best {
			best, at = y[j], -j
		}
	}
	return best, at
}

// UntilPanic declines the step that panics, and has counted only those before it.
func UntilPanic(x []float64, y []int32, sum float64, tally int32) (float64, int32) {
	defer func() { y[0] = tally }()
	for j, v := range x {
		sum += v
		tally += y[j]
		if v > 2.9 {
			panic("too large")
		}
	}
	return sum, tally
}

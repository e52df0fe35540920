// Package arithmetic has every operation on every kind.
package arithmetic

import "math"

type (
	float   interface{ float32 | float64 }
	integer interface {
		int32 | int64 | uint32 | uint64
	}
	number interface{ float | integer }
)

func Basic[T number](x, y, sum, difference, product, negated []T, s T) {
	for j := range x {
		sum[j], difference[j], product[j], negated[j] = x[j]+y[j], s-x[j], x[j]*y[j]+s, -x[j]
	}
}

func ByConstants[T number](x, a, b, c, d []T) {
	for j, v := range x {
		a[j], b[j], c[j], d[j] = v*8+0, 0-v, v*1000003, v*0
	}
}

func MinMax[T number](x, y, low, high, clamped, positive, negative []T) {
	for j := range x {
		low[j], high[j], clamped[j] = min(x[j], y[j]), max(x[j], y[j]), min(max(x[j], 1), 100)
		positive[j], negative[j] = max(x[j], 0), min(0, x[j])
	}
}

func pick[T number](c bool, yes, no T) T {
	if c {
		return yes
	}
	return no
}

func Compare[T number](x, y, out, low, high []T) {
	for j := range x {
		a, b := x[j], y[j]
		out[j] = pick[T](a < b, 1, 0) + pick[T](a <= b, 2, 0) + pick[T](a > b, 4, 0) +
			pick[T](a >= b, 8, 0) + pick[T](a == b, 16, 0) + pick[T](a != b, 32, 0)
		low[j], high[j] = pick(a < b, a, b), pick(a > b, a, b)
	}
}

func Convert[From, To number](x []From, y []To) {
	for j := range x {
		y[j] = To(x[j])
	}
}

func Divide[T float](x, y, a, b, c []T) {
	for j := range x {
		a[j], b[j], c[j] = x[j]/y[j], x[j]/4, x[j]/7
	}
}

func Round[T float](x, floor, ceil, trunc, even, abs, root []T) {
	for j := range x {
		floor[j], ceil[j] = T(math.Floor(float64(x[j]))), T(math.Ceil(float64(x[j])))
		trunc[j], even[j] = T(math.Trunc(float64(x[j]))), T(math.RoundToEven(float64(x[j])))
		abs[j], root[j] = T(math.Abs(float64(x[j]))), T(math.Sqrt(float64(x[j])))
	}
}

func Math[T float](x, y, low, high, fused, larger, class []T) {
	for j := range x {
		low[j], high[j] = T(math.Min(float64(x[j]), float64(y[j]))), T(math.Max(float64(x[j]), float64(y[j])))
		a, b := float64(x[j]), float64(y[j])
		fused[j], larger[j] = T(math.FMA(a, b, -a)), T(max(math.Abs(a), math.Abs(b)))
		class[j] = pick[T](math.IsNaN(a), 1, 0) + pick[T](math.IsInf(a, -1), 2, 0) + pick(math.IsInf(b, 0), T(math.Inf(1)), 0)
	}
}

func Narrowed(x, y, a, b, c []float32, whole []int32) {
	for j := range x {
		a[j] = float32(float64(x[j]) / math.Abs(float64(y[j])))
		b[j] = float32(float64(x[j])*float64(y[j]) + 0.1)
		c[j] = float32(math.Copysign(float64(x[j]), float64(y[j])))
		whole[j] = int32(math.Floor(float64(x[j])))
	}
}

func Bitcasts(x []float32, y []float64, a []uint32, b []uint64) {
	for j := range x {
		x[j], y[j], a[j], b[j] = math.Float32frombits(a[j]), math.Float64frombits(b[j]), math.Float32bits(x[j]), math.Float64bits(y[j])
	}
}

func Bitwise[T integer](x, y, and, or, xor, clear, not []T) {
	for j := range x {
		and[j], or[j], xor[j], clear[j], not[j] = x[j]&y[j], x[j]|y[j], x[j]^y[j], x[j]&^y[j], ^x[j]
	}
}

func shifted[T integer](x T, n int) T { return x<<n ^ x>>n }

func ShiftByConstants[T integer](x, a, b, c []T) {
	for j := range x {
		a[j], b[j], c[j] = shifted(x[j], 5), shifted(x[j], 32), shifted(x[j], 300)
	}
}

// ShiftByLanes declines a negative count.
func ShiftByLanes[T, Count integer](x, left, right []T, counts []Count) {
	for j := range x {
		n := counts[j] % 128
		left[j], right[j] = x[j]<<n, x[j]>>counts[j]
	}
}

// ShiftByScalars declines a negative count.
func ShiftByScalars[T integer](x, left, right []T, small uint8, large int64) {
	for j := range x {
		left[j], right[j] = x[j]<<small+1<<small, x[j]>>large
	}
}

func DivideByConstants[T integer](x, a, b, c, d, e, f []T) {
	for j, v := range x {
		a[j], b[j], c[j], d[j], e[j], f[j] = v/8, v%8, v/7, v%10, v/1, v/2147483647
	}
}

func DivideByExtremes(x, a, b, c, d []int64, u []uint64, narrow []int32) {
	for j, v := range x {
		a[j], b[j], c[j], d[j] = v/-1, v/-4, v%-7, v/math.MinInt64+v/math.MaxInt64
		u[j], narrow[j] = u[j]/(math.MaxUint64-2)+u[j]%(1<<63), narrow[j]/-1+narrow[j]/math.MinInt32+narrow[j]%-3
	}
}

// DivideByLanes declines a zero divisor.
func DivideByLanes[T int32 | uint32](x, y, quotient, remainder []T) {
	for j := range x {
		quotient[j], remainder[j] = x[j]/y[j], x[j]%y[j]
	}
}

func DivideUnlessZero[T int32 | uint32](x, y []T) {
	for j := range x {
		if y[j] != 0 && x[j]/y[j] != 1 {
			x[j] /= y[j]
		}
	}
}

// DivideByScalar declines a zero divisor.
func DivideByScalar(x []int32, d, e int32) {
	for j := range x {
		x[j] = x[j]/d + e%d
	}
}

func Index[T number](x, y, z []T, i int) {
	for j := range x {
		x[j], y[j], z[j] = T(j), T(3+i-2*j), T(i*j+j*j)
	}
}

func Invariants[T float](x, y []T, s, t T, flag bool, k int8) {
	for j := range x {
		scale := T(math.Sqrt(math.Abs(float64(s*t)))) + max(s, T(k)) + T(math.Max(float64(t), math.Inf(-1)))
		if flag || s < t {
			scale = -scale
		}
		x[j] *= scale
		y[j] = pick(flag != (y[j] > 0), y[j], T(math.Float32frombits(math.Float32bits(float32(t))>>31+uint32(k))))
	}
}

// Package shapes has the ways of reaching memory, and of branching.
package shapes

import "math"

func Jacobi(a, b [][]float32, i int) {
	i = 1 + i%2
	for j := 1; j < len(a[i])-1; j++ {
		b[i][j] = (a[i-1][j] + a[i][j-1] + a[i][j+1] + a[i+1][j]) / 4
	}
}

func Stencil(u, v []float64, c float64) {
	n := len(u) / 8
	for k := 3 * n; k < 5*n; k++ {
		v[k] = c*u[k] + (u[k-1] + u[k+1] + u[k-n] + u[k+n] + u[k-3*n] + u[k+3*n])
	}
}

// AnyRows declines rows that do not exist.
func AnyRows(a, b [][]float64, i, k int) {
	for j := range a[0] {
		b[i+1][j] = a[i-k][j] + a[min(i, 3)/k][j] + a[i>>(k-1)][j]
	}
}

// Neighbours declines the last iteration, whose neighbour is out of range but never read.
func Neighbours(x, y []float32) {
	for j := range x {
		if j+1 < len(x) {
			y[j] = x[j+1]
		}
	}
}

func RowViews(a, b []int32, i int) {
	m := len(a) / 4
	for j := range m {
		row, out := a[i*m:(i+1)*m], b[i*m:][:m:m]
		out[j] = row[j] + int32(len(row)+cap(out))
	}
}

// BadViews declines bounds that are out of order.
func BadViews(a, b []float64, lo, hi int) {
	for j := range len(b) / 2 {
		_ = a[lo:hi]
		b[j] = a[hi:][j]
	}
}

type (
	metres  float32
	profile []metres
	options struct {
		name  string
		scale float64
		steps [3]int
	}
	grid struct {
		*options
		cells  []float64
		rows   []profile
		fixed  [2][37]float32
		nested struct{ bias *float64 }
	}
)

func (g *grid) at(j int) float64 { return g.cells[j] }

func (g *grid) set(j int, x float64) { g.cells[j] = x }

func (o options) scaled(x float64) float64 { return x * o.scale }

func Fields(g *grid, i int, m, most metres) metres {
	for j := range g.cells {
		g.set(j, g.scaled(g.at(j))+*g.nested.bias+float64(g.steps[1]))
		g.rows[i][j] += m
		most = max(most, g.rows[i][j])
	}
	return most
}

func Arrays(g *grid, p *[37]float32, byValue [37]float32, i int) [37]float32 {
	for j, v := range p {
		row := g.fixed[i%2]
		byValue[j] += v * row[j]
	}
	return byValue
}

// Optional declines a nil pointer, though it would not be followed.
func Optional(x, bias []float64, o *options) {
	for j := range x {
		if o != nil {
			x[j] *= o.scale
		}
		if bias != nil {
			x[j] += bias[j]
		}
	}
}

var table [50]int64

var offset int64 = 5

func shiftedEntry(j int) int64 { return table[j] + offset }

func Globals(x []int64) {
	for j := range min(len(x), len(table)) {
		x[j] += shiftedEntry(j)
	}
}

func SameMemory(x, out []float32) {
	y := x
	for j := range x {
		before := y[j]
		x[j] = before + 1
		y[j] *= 2
		if before > 0 {
			x[j] = 5
		}
		out[j] = before + x[j] + y[j]
	}
}

func Swap(x, y []uint32) {
	for j := range x {
		x[j], y[j] = y[j], x[j]
	}
}

func Offsets(x, y []float64, step int) {
	for j, p, q := 0, 3, 100; p < len(x); j, p, q = j+1, p+1, q+step {
		y[j] = x[p] + float64(q)
	}
}

func CountsDown(x []float32) {
	last := len(x) - 1
	for j := last; j >= 0; j-- {
		x[last-j] += float32(j)
	}
}

func Backwards[T float32 | float64](x, y []T, sum, best T, at int32) (T, T, int32) {
	for j := len(x) - 2; j > 0; j-- {
		if x[j] >= 0 {
			y[j] = x[j-1] - x[j+1] + T(j)
		}
		sum += x[j]
		if x[j] < best {
			best, at = x[j], int32(j)
		}
	}
	return sum, best, at
}

func BackwardsToZero[T float32 | float64](x, y []T, sum T) T {
	for j := len(x) - 1; j >= 0; j-- {
		y[j] += x[j]
		sum += x[j]
	}
	return sum
}

// BackwardsTooFar declines the index -1.
func BackwardsTooFar(x []int32) {
	for j := len(x) - 1; j >= -1; j-- {
		x[j] *= 3
	}
}

// Wraps declines the iterations after its counter wraps.
func Wraps(x, y []float32) {
	for j, k := 0, uint8(200); j < len(x); j, k = j+1, k+1 {
		y[j] = float32(k) + x[k-200]
	}
}

// Far declines a counter that needs more than 32 bits.
func Far(x []float32, base int64) {
	base += math.MaxInt32 - 500
	for j := range x {
		x[j] = float32(base + int64(j))
	}
}

func Unsigned(x []float64) {
	for j := uint(1); j < uint(len(x)); j++ {
		x[j-1] = float64(j)
	}
}

func Branches(x, y []float32, z []int64) {
outer:
	for j, v := range x {
		switch {
		case v < -2, v > 2.5:
			continue outer
		case v < 0:
			y[j] = -v
			if z[j] > 0 {
				break
			}
			z[j]++
		default:
			y[j] = v * v
		}
		switch z[j] & 3 {
		case 0, 1:
			x[j] = 0
		case 2:
			x[j] = 1
		}
	}
}

func Private(x []float64) {
	var t float64
	var pair [2]float64
	for j := range x {
		if x[j] > 0 {
			t = 1
		} else {
			t = x[j]
		}
		pair[0] = t
		pair = [2]float64{pair[0], 2 * t}
		x[j] = pair[0] + pair[1]
	}
}

type vec[T float32 | float64] struct{ x, y T }

func (v vec[T]) plus(w vec[T]) vec[T] { return vec[T]{y: v.y + w.y, x: v.x + w.x} }

func (v *vec[T]) scale(s T) {
	v.x *= s
	v.y *= s
}

func sorted[T float32 | float64](a, b T) (low, high T) {
	if low, high = a, b; a > b {
		return high, low
	}
	return
}

func positive[T float32 | float64](x T) bool {
	if x > 0 {
		return true
	}
	return false
}

func increase[T float32 | float64](p *T, by T) { *p += by }

func Helpers[T float32 | float64](x, y []T, centre vec[T]) {
	for j := range x {
		v := vec[T]{x[j], y[j]}.plus(centre)
		if positive(v.x) && positive(v.y) {
			v.scale(2)
		}
		x[j], y[j] = sorted(v.x, v.y)
		increase(&x[j], 1)
	}
}

func InnerLoops(a [][]float32, out []float32, weights *[3][3]float32) {
	for j := 1; j < len(out)-1; j++ {
		var sum float32
	rows:
		for di := range 3 {
			for dj := -1; dj <= 1; dj++ {
				if a[di][j+dj] > 2.5 {
					continue rows
				}
				if sum < -8 {
					break rows
				}
				sum += weights[di][dj+1] * a[di][j+dj]
			}
		}
		for _, c := range [...]float32{0.5, 2: 3} {
			sum = sum*0.25 + c
		}
		out[j] = sum
	}
}

func ManyStreams(a, b, c [][]int32, sum int32) int32 {
	for j := range a[0] {
		for i := range 4 {
			c[i][j] = a[i][j] * b[3-i][j]
			sum += c[i][j]
		}
	}
	return sum
}

// Asserts declines what would panic.
func Asserts(x, y []float64, mode int) {
	for j, v := range x {
		if mode == 3 {
			panic("mode")
		}
		y[j] = 1
		if v < -2.95 {
			panic("negative")
		}
		y[j] = v
	}
}

type matrix[T any] struct {
	data  []T
	marks []int32
}

func Copy[T float32 | int64](m *matrix[T], from []T) {
	for j := range from {
		m.data[j] = from[j]
	}
}

func Unrelated[T float32 | string](m *matrix[T]) {
	for j := range m.marks {
		m.marks[j]++
	}
}

// Slices has a slice type that is a parameter.
func Slices[S ~[]float32](x S) {
	for j := range x {
		x[j]++
	}
}

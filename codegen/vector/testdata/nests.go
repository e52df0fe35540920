// Package nests has loops that hold inner loops.
package nests

import (
	"math"
	"runtime"
)

func FIR[T float32 | float64 | int32](y, x, w []T, taps int) {
	taps = min(len(w), 3*taps)
	for j := range len(x) - taps {
		var sum T
		for k := range taps {
			sum += w[k] * x[j+taps-k]
		}
		y[j] = sum
	}
}

func Downwards(y, x, w []float32) {
	for j := len(x)/2 - 1; j >= 0; j-- {
		for k := len(x) / 2; k > 0; k -= 3 {
			y[j] -= w[k] * x[j+k]
		}
	}
}

// Horner declines when there are no coefficients.
func Horner(y, x, c []float64, n int) {
	c = c[:min(len(c), n+1)]
	for j := range x {
		p := 0.0
		for _, a := range c {
			p = p*x[j] + a
		}
		y[j] = p
	}
}

func Convolve(out, in, w []float32, r int) {
	width := len(in) / 9
	r = min(r, width/2)
	for x := r; x < width-r; x++ {
		var sum float32
		at := 0
		for dy := -r; dy <= r; dy++ {
			for dx := -r; dx <= r; dx++ {
				sum += w[at%len(w)] * in[(4+dy)*width+x+dx]
				at++
			}
		}
		out[x] = sum
	}
}

func ConvolveRows(out []float64, img, w [][]float64, y int) {
	side := min(len(w), len(out))
	for x := range len(out) - side {
		sum := 0.0
		for ky := range side {
			if y+ky-1 < 0 || y+ky-1 >= len(img) {
				continue
			}
			row := img[y+ky-1]
			for kx, weight := range w[ky][:side] {
				sum += row[x+kx] * weight
			}
		}
		out[x] = sum
	}
}

func ZeroPadded(out []float32, img [][]float32, w *[3][7]float32, r int) {
	if w == nil {
		w = new([3][7]float32)
	}
	for x := range out {
		var sum float32
		for ky := range r {
			for kx := -r; kx <= r; kx++ {
				if at := x + kx; at >= 0 && at < len(out) {
					sum += img[ky][at] * w[ky][kx+r]
				}
			}
		}
		out[x] = sum
	}
}

// Arrays declines the rows that do not exist, and what does not fill a step.
func Arrays(out []float32, a [3][70]float32, b [2][70]uint8, n int) {
	for j := range min(len(out), 69) {
		var sum float32
		for k := range n {
			sum += a[k][j+1]
			if k < 2 {
				sum *= float32(b[k][j])
			}
		}
		out[j] = sum
	}
}

// Views declines an empty slice.
func Views(out, a []float64, n int) {
	width := len(a) / 4
	for j := range width {
		sum := 0.0
		for k := range n + 3 {
			if k < 4 {
				row := a[k*width : (k+1)*width]
				sum += row[j] * row[len(row)-1]
			}
		}
		out[j] = sum
	}
}

// Blur declines what does not fill a step.
func Blur(out, in, w []uint8, r int) {
	for x := r; x < len(in)-r; x++ {
		sum, total := int32(0), uint8(1)
		for k := -r; k <= r; k++ {
			sum += int32(in[x+k]) * int32(w[k+r])
			total += w[k+r]
		}
		out[x] = uint8(sum>>4) + total
	}
}

// Clamped declines what does not fill a step.
func Clamped(out, in []float32, r int) {
	for x := range out {
		var sum float32
		for k := -r; k <= r; k++ {
			sum += in[min(max(x+k, 0), len(in)-1)] * float32(k)
		}
		out[x] = sum
	}
}

// RowProduct declines a loop without rounds.
func RowProduct(c, a, b [][]float32, i int) {
	n := min(len(b), len(a[i]))
	for j := range c[i] {
		for k := range n {
			c[i][j] += a[i][k] * b[k][j]
		}
	}
}

// Aliased declines, unless the rows that it adds stop short of the one that it adds them to.
func Aliased(a [][]int32, i int) {
	for j := range a[i] {
		for k := range len(a) - 2 {
			a[i][j] += 3*a[k][j] + int32(k)
		}
	}
}

func ColumnSums(out, a []int64, rows int) {
	n := len(a) / 4
	for j := range n {
		sum := int64(0)
		for k, p := 0, j; k <= rows; k, p = k+1, p+n {
			sum += a[p]
			out[p] = sum
		}
	}
}

// Transposed declines what does not fill a step.
func Transposed(y, a, x []float64, n int) {
	for j := range len(a) / 4 {
		sum := 0.0
		for k := range n {
			sum += a[j*n+k] * x[k]
		}
		y[j] = sum
	}
}

func Forces(f, x, m []float32) {
	n := min(len(x), 100)
	for i := range x {
		var sum float32
		for j := range n {
			if j == i {
				continue
			}
			d := x[j] - x[i]
			sum += m[j] * d / float32(math.Sqrt(float64(d*d)))
		}
		f[i] = sum
	}
}

func ForcesInMemory(f, x []float64) {
	n := min(len(x), 50)
	for i := range x {
		for j := range n {
			if i < j {
				f[i] += x[j] - x[i]
			}
		}
	}
}

type body struct {
	name string
	at   [2]float64
	mass float32
	kind uint16
}

func Bodies(f, x []float64, bodies []body) {
	for i := range x {
		var pull struct{ x, y float64 }
		for _, q := range bodies {
			if q.kind&3 != 0 {
				pull.x += (q.at[0] - x[i]) * float64(q.mass)
			}
			if x[i] > q.at[1] {
				pull.y++
			}
		}
		f[i] = pull.x - pull.y
	}
}

// Kicks declines what does not fill a step.
func Kicks(bodies []body, n int) {
	for i := range bodies {
		p := &bodies[i]
		for j := range n {
			if j != i && bodies[j].at[0] < 1 {
				p.mass += float32(bodies[j].at[1] - p.at[1])
			}
		}
	}
}

func LeavesResident(y, x []float64, n int) {
	for j := range y {
		for k := 0; x[j] > float64(k)-2 && k < 5; k++ {
			if k > n {
				y[j]++
				break
			}
			if k > 0 {
				y[j] *= x[j]
			}
		}
		y[j] /= 3
	}
}

// SameMemory declines, as the element that it keeps in a register is also one that it reads.
func SameMemory(y, x []float64, n int) {
	if n > 1 {
		x = y
	}
	for j := range y {
		first := x[j]
		for range n + 1 {
			y[j] += x[j] + first
		}
	}
}

func Mandelbrot[T float32 | float64](steps []int32, cx []T, cy T, limit int) {
	limit *= 15
	for j := range steps {
		var x, y T
		n := 0
		for ; n < limit && x*x+y*y <= 4; n++ {
			x, y = x*x-y*y+cx[j], 2*x*y+cy/4
		}
		if n == limit {
			n = -1
		}
		steps[j] = int32(n)
	}
}

func root(a float64) (x float64, steps int) {
	x = 1
	for steps = 1; ; steps++ {
		next := (x + a/x) / 2
		if math.Abs(next-x) < 1e-9 {
			return next, steps
		} else if steps > 50 {
			return 0, -1
		}
		x = next
	}
}

func Newton(y, x []float64) (total int) {
	for j := range x {
		var steps int
		y[j], steps = root(x[j])
		total += steps
	}
	return total
}

// Collatz would never end in a lane that holds 0, as those past the end and those that skip it do.
func Collatz(steps []int, x []uint32) {
	for j := range x {
		n, count := x[j]%64, 0
		if n > 0 {
			for n != 1 {
				if count++; n%2 == 0 {
					n /= 2
					continue
				}
				n = 3*n + 1
			}
		}
		steps[j] = count
	}
}

// Search declines, and Go panics, if no edge is great enough.
func Search(bin []int32, x, edges []float32) {
	for j := range x {
		k := 0
		for x[j] > edges[k] {
			k++
		}
		bin[j] = int32(k)
	}
}

func Exits(y, x []float64, n int) {
next:
	for j := range x {
		a, b, found := x[j], 1.0, false
	rows:
		for p := range 2 * n {
			for q := p; q < 6; q++ {
				a, b = b, a+b
				switch {
				case a > 9:
					break rows
				case a < -9:
					continue next
				case b < a:
					found = !found
					continue rows
				case q == n+2:
					continue rows
				}
			}
			b /= 2
		}
		if y[j] = a; found {
			y[j] = b
		}
	}
}

func Reductions(x, w []float64, n int) (sum, least float64, most int32) {
	n = min(n, len(w))
	for j := range x {
		for k := range n {
			sum += x[j] * w[k]
			most = max(most, int32(j%8*k))
			if x[j]-w[k] < least {
				least = x[j] - w[k]
			}
		}
	}
	return sum, least, most
}

// Energy declines when w is empty.
func Energy(x, w []float32, n int) (sum float32) {
	n = min(n, len(w))
	for j := range x {
		for _, c := range w[:n] {
			sum += x[j] * c
		}
	}
	return sum
}

func Scalars(y []int64, table []int32, a int64, b uint32, n int) {
	for j := range y {
		h, u, small := a, b, int8(a)
		for k := -2; k < min(n, len(table)); k++ {
			if k != 0 {
				h = h/int64(k) + h%7 - h/4 + h>>3&^a
			}
			if k >= 0 {
				u = u*uint32(table[k]) + ^u>>5 + u/3 + u<<(k&7)
			}
			small = max(small*3, -small)
			y[j] += h ^ int64(u) + int64(small)
		}
	}
}

// TwoResidents declines when the two are one.
func TwoResidents(a, b, x []float32, n int) {
	if n > 1 {
		b = a
	}
	for j := range x {
		for range n + 1 {
			a[j] += x[j]
			b[j] *= 2
		}
	}
}

//go:noinline
func deepen(levels int) int {
	var room [256]int
	if room[levels] = levels; levels > 0 {
		room[0] = deepen(levels - 1)
	}
	return room[levels/2]
}

// Pauses runs for long enough that the collector shrinks the stack, on which its rows are.
func Pauses(y []float32) [2][12]int32 {
	var cells [2][12]int32
	rows, rounds := [][]int32{cells[0][:], cells[1][:]}, 3
	if len(y) == 33 {
		rounds = 1<<19 + deepen(100)%2
		go func() {
			for range 4 {
				runtime.GC()
			}
		}()
	}
	for j := range min(len(y), 11) {
		a, b := y[j], int32(j)
		for p := range len(rows) {
			for k := range rounds {
				a, b = a/2+1, b*3+int32(k)
				rows[p][j] ^= b
			}
		}
		y[j] = a
	}
	return cells
}

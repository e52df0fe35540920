//go:build !gopar

package main

import (
	"image"
	"math/bits"
)

// Loops over bytes, fields and tables, and sparse products.

func init() {
	register(
		brightenedImage, greyImage, movedParticles, lookedUp, gatherOutOfRange, mixedBits,
		sparseInSourceOrder, sparseDeclaredSum, sparseBadColumn, sparseByColumns,
	)
}

func toByte(v int) uint8 {
	if v < 0 {
		return 0
	}
	if v > 255 {
		return 255
	}
	return uint8(v)
}

func brightenedImage(n int) any {
	pix, bias := ints[uint8](4*n), n%100-30
	//par:parallel
	for p := range pix { // runs: vector
		pix[p] = toByte(int(pix[p]) + bias)
	}
	//par:parallel
	for p := 0; p < len(pix); p += 4 { // runs: vector
		for c := range 3 {
			pix[p+c] = uint8(int(pix[p+c]) * int(pix[p+3]) / 255)
		}
	}
	return pix
}

func greyImage(n int) any {
	rows, cols := shape(n)
	img, grey := image.NewRGBA(image.Rect(0, 0, cols, rows)), make([]uint8, rows*cols)
	copy(img.Pix, ints[uint8](len(img.Pix)))
	//par:parallel
	for y := range rows { // runs: vector
		for x := range cols {
			at := y*img.Stride + 4*x
			px := img.Pix[at : at+4 : at+4]
			grey[y*cols+x] = uint8((299*int(px[0]) + 587*int(px[1]) + 114*int(px[2])) / 1000)
		}
	}
	return grey
}

func movedParticles(n int) any {
	type particle struct {
		label    string
		alive    bool
		at, pace [2]float32
	}
	particles, x := make([]particle, n), floats[float32](n)
	for p := range particles {
		particles[p] = particle{"dust", p%3 > 0, [2]float32{x[p], 1}, [2]float32{2, x[n-1-p]}}
	}
	//par:parallel
	for p := range particles { // runs: vector
		q := &particles[p]
		q.at[0] += q.pace[0] / (1 + q.at[1])
		q.at[1] += q.pace[1] / 8
		q.alive = q.alive && q.at[0] > 0
	}
	return particles
}

func lookedUp(n int) any {
	pix, curve := ints[uint8](n), [256]uint16(ints[uint16](256))
	out := make([]uint16, n)
	//par:parallel
	for p, v := range pix { // runs: vector
		out[p] = curve[v] / 3
	}
	return out
}

func gatherOutOfRange(n int) any {
	at, x, y := below[int32](n, n+1), floats[float64](n+1), make([]float64, n)
	if n > 0 {
		at[n*3/4] = -1
	}
	failure := caught(func() {
		//par:parallel
		for p := range y { // runs: cpu
			y[p] = 2 * x[at[p]]
		}
	})
	return all(failure, y[:n*3/4])
}

func mixedBits(n int) any {
	words, ones := ints[uint32](n), 0
	//par:reduction sum(ones)
	for p, w := range words { // runs: vector
		words[p] = bits.RotateLeft32(w, p) ^ bits.ReverseBytes32(w)
		ones += bits.OnesCount32(w) + bits.Len32(w)
	}
	return all(words, ones)
}

type sparse struct {
	start, column []int32
	value         []float64
}

// sparseOf returns a matrix of small whole numbers, with up to 40 in a row.
func sparseOf(n int) *sparse {
	m := &sparse{start: make([]int32, n+1)}
	for row, length := range below[int32](n, 41) {
		m.start[row+1] = m.start[row] + length
	}
	m.column, m.value = below[int32](int(m.start[n]), max(n, 1)), below[float64](int(m.start[n]), 100)
	return m
}

func (m *sparse) multiply(y, x []float64) {
	//par:parallel
	for row := range y { // runs: cpu
		sum := 0.0
		for p := m.start[row]; p < m.start[row+1]; p++ {
			sum += float64(m.value[p] * x[m.column[p]])
		}
		y[row] = sum
	}
}

func sparseInSourceOrder(n int) any {
	y := make([]float64, n)
	sparseOf(n).multiply(y, floats[float64](n))
	return y
}

func sparseDeclaredSum(n int) any {
	m, x, y, dot := sparseOf(n), below[float64](n, 100), make([]float64, n), 0.0
	//par:reduction sum(dot)
	for row := range y { // runs: cpu
		lo, hi := m.start[row], m.start[row+1]
		values, sum := m.value[lo:hi], 0.0
		//par:reduction sum(sum)
		for p, c := range m.column[lo:hi] { // runs: nested
			sum += values[p] * x[c]
		}
		y[row] = sum
		dot += sum * x[row]
	}
	return all(y, dot)
}

func sparseBadColumn(n int) any {
	m, y := sparseOf(n), make([]float64, n)
	if p := m.start[n/2]; int(p) < len(m.column) {
		m.column[p] = int32(n)
	}
	return all(caught(func() { m.multiply(y, floats[float64](n)) }), y[:n/2])
}

// Padded rows and diagonals are stored by columns, so neighbouring rows make a vector.
func sparseByColumns(n int) any {
	offsets := []int{-7, -1, 0, 1, 7}
	width := len(offsets)
	column, value, x := below[int](width*n, max(n, 1)), floats[float64](width*n), floats[float64](n)
	padded, diagonal := make([]float64, n), make([]float64, n)
	//par:parallel
	for row := range n { // runs: vector
		sum := 0.0
		for k, offset := range offsets {
			if at := row + offset; at >= 0 && at < n {
				sum += float64(value[k*n+row] * x[at])
			}
		}
		diagonal[row] = sum
	}
	//par:parallel
	for row := range n { // runs: vector
		sum := 0.0
		for k := range width {
			sum += float64(value[k*n+row] * x[column[k*n+row]])
		}
		padded[row] = sum
	}
	return all(padded, diagonal)
}

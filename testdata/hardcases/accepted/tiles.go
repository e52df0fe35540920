//go:build !gopar

package main

import "math"

// Nests of two independent loops and a sequential one, which run in tiles and keep each element's order of operations.

func init() {
	register(
		tiledTextbook, tiledInterchanged, tiledRankUpdate, tiledTriangularDepths, tiledMinPlus, tiledAccessors, tiledArrays,
		tiledSeveralAccumulators, tiledNarrow, tiledCounters, tiledBatch, tiledBatchOfRows, tiledCorners, tiledAliases, tiledShortInput, tiledDeclaredSum,
	)
}

// extents returns three odd sizes. For a long n the depth takes two stretches.
func extents(n int) (rows, cols, depth int) {
	if n > 200 {
		return 29, 71, 263
	}
	return min(n, 7), n % 37, n % 11
}

func gridOf[T any](data []T, rows, cols int) [][]T {
	g := make([][]T, rows)
	for p := range g {
		g[p] = append([]T(nil), data[p*cols:(p+1)*cols]...)
	}
	return g
}

func textbook[T ~float32 | ~int64](c, a, b []T, rows, cols, depth int) []T {
	//par:parallel
	for p := range rows { // runs: tiled
		for q := range cols {
			var sum T
			for r := range depth {
				sum += a[p*depth+r] * b[r*cols+q]
			}
			c[p*cols+q] = sum
		}
	}
	return c
}

func tiledTextbook(n int) any {
	type metres float32
	rows, cols, depth := extents(n)
	return all(
		textbook(floats[metres](rows*cols), floats[metres](rows*depth), floats[metres](depth*cols), rows, cols, depth),
		textbook(ints[int64](rows*cols), ints[int64](rows*depth), ints[int64](depth*cols), rows, cols, depth))
}

func tiledInterchanged(n int) any {
	rows, cols, depth := extents(n)
	a, b := gridOf(drawn(rows*depth, 0, 1.1, -2.3), rows, depth), gridOf(drawn(depth*cols, 0.7, 1.9, 3.1, -5.3), depth, cols)
	if depth*cols > 0 {
		b[0][0] = inf // only a zero that is skipped keeps this from giving a NaN
	}
	c := gridOf(floats[float64](rows*cols), rows, cols)
	//par:parallel
	for p, row := range c { // runs: tiled
		clear(row)
		for r, x := range a[p] {
			if x == 0 {
				continue
			}
			for q, y := range b[r] {
				row[q] += x * y
			}
		}
	}
	return c
}

func tiledRankUpdate(n int) any {
	_, size, depth := extents(n)
	a, c, alpha, beta := floats[float64](size*depth), floats[float64](size*size), 1.5, -0.3
	//par:parallel
	for p := 0; p < size; p++ { // runs: tiled
		for q := 0; q <= p; q++ {
			c[p*size+q] *= beta
		}
		for r := 0; r < depth; r++ {
			for q := 0; q <= p; q++ {
				c[p*size+q] += alpha * a[p*depth+r] * a[q*depth+r]
			}
		}
	}
	return c
}

func tiledTriangularDepths(n int) any {
	_, size, _ := extents(n)
	a, b, c := floats[float32](size*size), floats[float32](size*size), floats[float32](size*size)
	var p, q, r int
	//par:parallel
	for p = size - 1; p >= 0; p-- { // runs: tiled
		for q = max(0, p-40); q < size; q++ {
			for r = max(0, q-30); r <= min(p, q); r++ {
				c[q*size+p] -= a[r*size+p] * b[q*size+r]
			}
		}
	}
	return all(c, p)
}

func tiledMinPlus(n int) any {
	rows, cols, depth := extents(n)
	a, b, nearest, via := below[int32](rows*depth, 50), below[int32](depth*cols, 50), ints[int32](rows*cols), ints[int](rows*cols)
	//par:parallel
	for p := range rows { // runs: tiled
		row := a[p*depth : (p+1)*depth]
		for q := range cols {
			best, where, at := int32(math.MaxInt32), -1, q
			for r, x := range row {
				if d := x + b[at]; d < best {
					best, where = d, r
				}
				at += cols
			}
			if best < nearest[p*cols+q] {
				nearest[p*cols+q], via[p*cols+q] = best, where
			}
		}
	}
	return all(nearest, via)
}

type dense struct {
	rows, cols, stride int
	data               []float64
}

func newDense(rows, cols int) *dense {
	return &dense{rows, cols, cols + 3, floats[float64](rows * (cols + 3))}
}

func (m *dense) at(p, q int) float64 {
	if uint(p) >= uint(m.rows) || q < 0 || q >= m.cols {
		panic("outside the matrix")
	}
	return m.data[p*m.stride+q]
}

func (m *dense) set(p, q int, x float64) { m.data[p*m.stride+q] = x }

func distance(a, b *dense, p, q int) float64 {
	squares := 0.0
	for r := range a.cols {
		d := a.at(p, r) - b.at(q, r)
		squares += d * d
	}
	return math.Sqrt(squares)
}

func tiledAccessors(n int) any {
	rows, cols, depth := extents(n)
	distances := func(a, b *dense) (c *dense, failure string) {
		c, bias := newDense(rows, cols), floats[float64](cols)
		return c, caught(func() {
			//par:parallel
			for p := range c.rows { // runs: tiled untiled
				for q := range c.cols {
					c.set(p, q, max(distance(a, b, p, q)-bias[q], 0))
				}
			}
		})
	}
	whole, _ := distances(newDense(rows, depth), newDense(cols, depth))
	_, failure := distances(newDense(rows, depth+1), newDense(cols, depth))
	return all(whole.data, failure)
}

func tiledArrays(int) any {
	var a [13][40]float32
	var b [40][21]float32
	c := new([13][21]float64)
	for r := range 40 {
		copy(a[r%13][:], floats[float32](40))
		copy(b[r][:], floats[float32](21))
	}
	//par:parallel
	for p := range c { // runs: tiled
		for q := range c[p] {
			for r := range b {
				c[p][q] += float64(a[p][r]) * float64(b[r][q])
			}
		}
	}
	return *c
}

func tiledSeveralAccumulators(n int) any {
	rows, cols, depth := extents(n)
	a, b, c := floats[float32](2*rows*depth), floats[float32](2*depth*cols), floats[float32](2*rows*cols)
	type pair struct{ re, im float32 }
	//par:parallel
	for p := range rows { // runs: tiled
		for q := range cols {
			var z pair
			for r := range depth {
				x, y := pair{a[2*(p*depth+r)], a[2*(p*depth+r)+1]}, pair{b[2*(r*cols+q)], b[2*(r*cols+q)+1]}
				z = pair{z.im/2 + x.re*y.re - x.im*y.im, z.re/2 + x.re*y.im + x.im*y.re}
			}
			c[2*(p*cols+q)], c[2*(p*cols+q)+1] = z.re, z.im
		}
	}
	return c
}

func tiledNarrow(n int) any {
	rows, cols, depth := extents(n)
	a, b, c, wrapped, shift := ints[int8](rows*depth), ints[uint8](depth*cols), ints[uint8](rows*cols), ints[int16](rows*cols), n%9
	//par:parallel
	for p := range rows { // runs: tiled
		for q := range cols {
			var sum int32
			for r := range depth {
				sum += int32(a[p*depth+r]) * (int32(b[r*cols+q]) - 128)
				wrapped[p*cols+q] = wrapped[p*cols+q]>>1 + int16(a[p*depth+r])*int16(b[r*cols+q])*7
			}
			c[p*cols+q] = uint8(min(max(sum>>shift, 0), 255))
		}
	}
	return all(c, wrapped)
}

func tiledCounters(n int) any {
	rows, cols, depth := extents(n)
	a, b, c := floats[float64](rows*depth), floats[float64](depth*cols), floats[float64](rows*cols)
	//par:parallel
	for p := 1; p < rows; p++ { // runs: tiled
		for q := 2; q < cols; q++ {
			if p == q {
				continue
			}
			centre, sum, last := c[p*cols+q], float64(p-q), 0.0
			for r := 1; r < depth; r++ {
				if r != p {
					sum, last = last+(a[p*depth+r]-centre)*b[r*cols+q]/float64(r+q), sum
				}
			}
			c[p*cols+q] = sum - last + centre
		}
	}
	return c
}

func tiledBatch(n int) any {
	rows, cols, depth := extents(n)
	a, b, c := floats[float32](3*rows*depth), floats[float32](depth*cols), floats[float32](3*rows*cols)
	//par:parallel
	for batch := range 3 { // runs: tiled
		in, out := a[batch*rows*depth:], c[batch*rows*cols:(batch+1)*rows*cols]
		for p := range rows {
			for q := range cols {
				for r := range depth {
					out[p*cols+q] += in[p*depth+r] * b[r*cols+q]
				}
			}
		}
	}
	return c
}

func tiledBatchOfRows(n int) any {
	rows, cols, depth := extents(n)
	var a, c [][][]float64
	for range 2 {
		a, c = append(a, gridOf(floats[float64](rows*depth), rows, depth)), append(c, gridOf(floats[float64](rows*cols), rows, cols))
	}
	b := gridOf(floats[float64](depth*cols), depth, cols)
	//par:parallel
	for batch := range c { // runs: tiled
		for p := range rows {
			for q := range cols {
				for r := range depth {
					c[batch][p][q] += a[batch][p][r] * b[r][q]
				}
			}
		}
	}
	return c
}

// tiledCorners is the update of a blocked factorisation, whose three operands are parts of one matrix.
func tiledCorners(n int) any {
	_, size, _ := extents(n)
	m, block := gridOf(floats[float64](size*size), size, size), size/3
	//par:parallel independent
	for p := block; p < size; p++ { // runs: tiled
		for r := range block {
			for q := block; q < size; q++ {
				m[p][q] -= m[p][r] * m[r][q]
			}
		}
	}
	return m
}

func tiledAliases(n int) any {
	_, size, _ := extents(n)
	scaled := func(d, c, a, b []float64) {
		//par:parallel
		for p := range size { // runs: tiled untiled seq
			for q := range size {
				old, sum := c[p*size+q], 0.0
				for r := range size {
					sum += a[p*size+r] * b[r*size+q]
				}
				d[p*size+q] = sum/1e4 + old/2
			}
		}
	}
	x, y, z := floats[float64](size*size), floats[float64](size*size), floats[float64](size*size)
	scaled(x, x, y, z)
	scaled(y, x, y, z)
	scaled(z, x, y, z)
	return all(x, y, z)
}

func tiledShortInput(n int) any {
	rows, cols, depth := extents(n)
	a, b, c := gridOf(floats[float64](rows*depth), rows, depth), floats[float64](depth*cols), floats[float64](rows*cols)
	if rows*depth > 0 {
		a[rows-1] = a[rows-1][:depth-1]
	}
	failure := caught(func() {
		//par:parallel
		for p := range rows { // runs: untiled
			for q := range cols {
				for r := range depth {
					c[p*cols+q] += a[p][r] * b[r*cols+q]
				}
			}
		}
	})
	return all(failure, c[:max(rows-1, 0)*cols])
}

func tiledDeclaredSum(n int) any {
	rows, cols, depth := extents(n)
	a, b, c := floats[float64](rows*depth), floats[float64](cols*depth), floats[float64](rows*cols)
	//par:parallel
	for p := range rows { // runs: tiled
		for q := range cols {
			sum := 0.0
			//par:reduction sum(sum)
			for r := range depth { // runs: nested
				sum += a[p*depth+r] * b[q*depth+r]
			}
			c[p*cols+q] = sum
		}
	}
	return c
}

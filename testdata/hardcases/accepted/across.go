//go:build !gopar

package main

import (
	"errors"
	"fmt"
	"math"
	"runtime"
)

// Nests whose rows depend on each other, which run as wavefronts.

func init() {
	register(
		waveFivePoints, waveNinePointsFlat, waveSevenPoints, waveFlatBox, waveSlanted, waveDownwards, waveTriangle, waveOutputs,
		waveOddPitch, waveOtherOperand, waveEditDistance, waveOneRow, waveSummedArea, waveBorders, waveBestCell, waveSumBits,
		waveJumps, waveCancel, wavePanics, wavePanicsAbreast, waveShortRow, waveGoexit, waveNested, waveGeneric, waveAnyGo, waveNotNeeded, waveUnknownDistance, waveBins,
		waveMakesRows, waveSteered, waveSharedConditions,
	)
}

func wholeGrid(n, limit int) [][]int32 {
	rows, cols := shape(n)
	m := make([][]int32, rows)
	for p := range m {
		m[p] = below[int32](cols, limit)
	}
	return m
}

func waveFivePoints(n int) any {
	relax := func(a [][]float32, cols int) (change float32) {
		var old float32
		for range 2 {
			//par:parallel across
			//par:reduction max(change)
			for p := 1; p < len(a)-1; p++ { // runs: wavefront seq
				above, row, below := a[p-1], a[p], a[p+1]
				for q := 1; q < cols-1; q++ {
					old = row[q]
					row[q] = 0.375*(above[q]+below[q]+row[q-1]+row[q+1]) - old/2
					change = max(change, row[q]-old)
				}
			}
		}
		return change
	}
	_, cols := shape(n)
	a, shared := grid[float32](n), grid[float32](n)
	if len(shared) > 3 {
		shared[3] = shared[1]
	}
	return []any{relax(a, cols), relax(shared, cols), a, shared}
}

func waveNinePointsFlat(n int) any {
	rows, cols := shape(n)
	a := floats[float64](rows * cols)
	//par:parallel across
	for p := 1; p < rows-1; p++ { // runs: wavefront
		for q := 1; q < cols-1; q++ {
			at := p*cols + q
			a[at] = (a[at-cols-1] + a[at-cols] + a[at-cols+1] + a[at-1] + a[at+1] + a[at+cols-1] + a[at+cols] + a[at+cols+1]) / 8
		}
	}
	return a
}

func waveSevenPoints(n int) any {
	side := min(n, 19)
	a := make([][][]float32, side)
	for p := range a {
		for range side {
			a[p] = append(a[p], floats[float32](side))
		}
	}
	//par:parallel across collapse(3)
	for p := 1; p < side-1; p++ { // runs: wavefront
		for q := 1; q < side-1; q++ {
			for r := 1; r < side-1; r++ {
				a[p][q][r] = (a[p-1][q][r] + a[p+1][q][r] + a[p][q-1][r] + a[p][q+1][r] + a[p][q][r-1] + a[p][q][r+1]) / 6
			}
		}
	}
	return a
}

func waveFlatBox(n int) any {
	nx, ny, nz := min(n, 17), min(n, 23), min(n, 9)
	a := floats[float64](nx * ny * nz)
	//par:parallel across
	for p := 1; p < nx-1; p++ { // runs: wavefront
		for q := 1; q < ny-1; q++ {
			for r := 1; r < nz-1; r++ {
				at := (p*ny+q)*nz + r
				a[at] = (a[at-ny*nz+nz] + a[at+ny*nz] + a[at-nz] + a[at+nz] + a[at-1] + a[at+1]) / 6
			}
		}
	}
	return a
}

func waveSlanted(n int) any {
	slant := func(m [][]int32, cols int) [][]int32 {
		//par:parallel across
		for p := 2; p < len(m); p++ { // runs: wavefront
			for q := 0; q < cols-3; q++ {
				m[p][q] = m[p-2][q+3] + 1
			}
		}
		return m
	}
	_, cols := shape(n)
	tall, wide := make([][]int32, min(n, 700)), [][]int32{ints[int32](n), ints[int32](n), ints[int32](n), ints[int32](n)}
	for p := range tall {
		tall[p] = ints[int32](7)
	}
	return []any{slant(wholeGrid(n, 1000), cols), slant(tall, 7), slant(wide, n)}
}

func waveDownwards(n int) any {
	rows, cols := shape(n)
	a, b := grid[float64](n), floats[float64](rows*cols)
	//par:parallel across
	for p := rows - 2; p > 0; p-- { // runs: wavefront
		for q := cols - 2; q >= 1; q-- {
			a[p][q] = (a[p+1][q-1] + a[p][q+1] + a[p-1][q]) / 3
		}
	}
	//par:parallel across
	for p := rows - 2; p >= 0; p-- { // runs: wavefront
		for q := 2; q < cols-4; q += 2 {
			b[p*cols+q] = b[(p+1)*cols+q+4] - b[p*cols+q-2]/2
		}
	}
	return []any{a, b}
}

func waveTriangle(n int) any {
	rows, cols := shape(n)
	m := wholeGrid(n, 9)
	//par:parallel across
	for p := 1; p < rows; p++ { // runs: wavefront
		for q := p; q < cols; q++ {
			m[p][q] += m[p-1][q] ^ m[p][q-1]
		}
	}
	//par:parallel across
	for p := 1; p < min(rows, cols); p++ { // runs: wavefront
		for q := 1; q <= p; q++ {
			m[p][q] += m[p-1][q-1] + m[p-1][q]
		}
	}
	return m
}

func waveOutputs(n int) any {
	rows, cols := shape(n)
	m := wholeGrid(n, 9)
	//par:parallel across
	for p := 0; p < rows-1; p++ { // runs: wavefront
		for q := 2; q < cols; q++ {
			m[p][q] = int32(p + q)
			m[p+1][q-2] = int32(p - q)
		}
	}
	return m
}

func waveOddPitch(n int) any {
	rows, cols := shape(n)
	sweep := func(pitch int) []int32 {
		m := ints[int32]((rows + 1) * (cols + 9))
		//par:parallel across
		for p := 1; p < rows; p++ { // runs: wavefront seq
			for q := 1; q < cols; q++ {
				m[p*(pitch+1)+q] += m[(p-1)*(pitch+1)+q] - m[p*(pitch+1)+q-1]
			}
		}
		return m
	}
	return []any{sweep(cols - 1), sweep(cols + 5), sweep(cols / 2), sweep(0)}
}

// Several pairs of accesses need the same room in the pitch, and go vet objects to a guard that says so twice.
func waveSharedConditions(n int) any {
	rows, cols := shape(n)
	sweep := func(pitch int) []int32 {
		m := ints[int32]((rows + 1) * (cols + 9))
		//par:parallel across
		for p := 1; p < rows; p++ { // runs: wavefront seq
			for q := 1; q < cols-1; q++ {
				m[p*pitch+q] = m[(p-1)*pitch+q] + m[p*pitch+q-1] - m[p*pitch+q+1]
			}
		}
		return m
	}
	return []any{sweep(cols), sweep(cols + 5), sweep(cols / 2)}
}

func waveOtherOperand(n int) any {
	rows, cols := shape(n)
	sweep := func(u, f []float64) {
		//par:parallel across
		for p := 1; p < rows; p++ { // runs: wavefront seq
			for q := 1; q < cols; q++ {
				u[p*cols+q] = (u[(p-1)*cols+q] + u[p*cols+q-1] + f[p*cols+q]) / 3
			}
		}
	}
	u, v := floats[float64](rows*cols+cols), floats[float64](rows*cols+cols)
	sweep(u, v)
	sweep(v[cols/2:], v)
	return []any{u, v}
}

func waveEditDistance(n int) any {
	rows, cols := shape(n)
	s, t := below[byte](max(rows-1, 0), 4), below[byte](max(cols-1, 0), 4)
	d := wholeGrid(n, 1)
	//par:parallel across
	for p := 1; p <= len(s); p++ { // runs: wavefront
		d[p][0] = d[p-1][0] + 1
		for q := 1; q <= len(t); q++ {
			cost := int32(1)
			if s[p-1] == t[q-1] {
				cost = 0
			}
			d[p][q] = min(d[p-1][q]+1, d[p][q-1]+1, d[p-1][q-1]+cost)
		}
	}
	return d
}

func waveOneRow(n int) any {
	rows, cols := shape(n)
	s, t, row := below[byte](rows, 4), below[byte](cols, 4), make([]int, cols+1)
	//par:parallel across
	for p, x := range s { // runs: wavefront
		diagonal := row[0]
		row[0] = p + 1
		for q, y := range t {
			best := min(row[q], row[q+1]) + 1
			if x == y {
				best = min(best, diagonal)
			}
			diagonal, row[q+1] = row[q+1], best
		}
	}
	return row
}

func waveSummedArea(n int) any {
	rows, cols := shape(n)
	image, table := grid[float32](n), make([]float32, (rows+1)*cols)
	at, last := cols, float32(0)
	//par:parallel across
	for p := range rows { // runs: wavefront
		last = 0
		for q := 0; q < cols; q++ {
			last += image[p][q]
			table[(p+1)*cols+q] = table[p*cols+q] + last
		}
		at += cols
	}
	return []any{table, at, last}
}

func waveBorders(n int) any {
	rows, cols := shape(max(n, 4))
	a := grid[float64](max(n, 4))
	//par:parallel across
	for p := 1; p < rows-1; p++ { // runs: wavefront
		a[p][0] = a[p-1][2]
		for q := 1; q < cols-1; q++ {
			a[p][q] = (a[p-1][q-1] + a[p-1][q+1] + a[p+1][q-1] + a[p+1][q+1]) / 4
		}
		a[p][cols-1] = a[p][cols-2]
	}
	return a
}

func waveBestCell(n int) any {
	rows, cols := shape(n)
	h, score := wholeGrid(n, 1), wholeGrid(n, 4)
	best, where, count := int32(0), -1, 0
	//par:parallel across
	//par:reduction maxloc(best, where), sum(count)
	for p := 1; p < rows; p++ { // runs: wavefront
		for q := 1; q < cols; q++ {
			v := min(max(0, h[p-1][q-1]+score[p][q]-2, h[p-1][q]-1, h[p][q-1]-1), 5)
			h[p][q] = v
			if v > best {
				best, where = v, p*cols+q
			}
			count += int(v)
		}
	}
	return []any{h, best, where, count}
}

// With so few rows a float sum adds one term a row from left to right, as the source does.
func waveSumBits(n int) any {
	rows, cols := shape(n)
	a, residual := grid[float64](n), 0.1
	//par:parallel across
	//par:reduction sum(residual)
	for p := 1; p < rows; p++ { // runs: wavefront
		term := 0.0
		for q := 1; q < cols; q++ {
			a[p][q] = (a[p-1][q] + a[p][q-1]) / 3
			term += math.Abs(a[p][q])
		}
		residual += term
	}
	return []any{a, residual}
}

func waveJumps(n int) any {
	rows, cols := shape(n)
	m := wholeGrid(n, 1000)
	//par:parallel across
rows:
	for p := 1; p < rows; p++ { // runs: wavefront
		if p%7 == 3 {
			continue
		}
	columns:
		for q := 1; q < cols; q++ {
			switch m[p][q] {
			case 1:
				continue rows
			case 2:
				break columns
			case 3, 4, 5:
				continue columns
			case 6:
				break
			}
			if m[p][q] == 7 {
				break
			}
			m[p][q] += m[p-1][q] + m[p][q-1]
		}
		m[p][0]++
	}
	return m
}

func waveCancel(n int) any {
	rows, cols := shape(n)
	m := wholeGrid(n, 1000)
	find := func() (row, column int) {
		//par:parallel across cancel
		for p := 1; p < rows; p++ { // runs: wavefront
			for q := 1; q < cols; q++ {
				if m[p][q] += m[p-1][q]; p > rows/2 && m[p][q]%50 == 0 {
					return p, q
				}
			}
		}
		return rows, 0
	}
	row, column := find()
	return []any{row, column, m[:row]}
}

// The later row fails in an earlier tile.
func wavePanics(n int) any {
	rows, cols := shape(n)
	m, failing := wholeGrid(n, 1000), rows/2+1
	failure := caught(func() {
		//par:parallel across
		for p := 1; p < rows; p++ { // runs: wavefront
			for q := 1; q < cols; q++ {
				if p == failing && q == cols-1 || p > failing && q == 1 {
					panic(p)
				}
				m[p][q] += m[p-1][q] + m[p][q-1]
			}
		}
	})
	return []any{failure, m[:min(failing+1, rows)]}
}

func wavePanicsAbreast(n int) any {
	rows, cols := shape(n)
	sweep := func(failing, first, second int) []any {
		m, divisors := grid[float64](n), wholeGrid(n, 1)
		if failing+1 < rows && max(first, second) < cols {
			divisors[failing+1][second] = -1
			m[failing] = m[failing][:first]
		}
		failure := caught(func() {
			//par:parallel across
			for p := 1; p < rows; p++ { // runs: wavefront
				for q := 1; q < cols; q++ {
					m[p][q] = (m[p-1][q] + m[p][q-1]) / float64(2/(divisors[p][q]+1)+1)
				}
			}
		})
		return []any{failure, m[:min(failing+1, rows)]}
	}
	beyond := func() []any {
		m := grid[float64](n)
		failure := caught(func() {
			//par:parallel across
			for p := 1; p < rows+9; p++ { // runs: wavefront
				for q := 1; q < cols; q++ {
					if p < rows-2 || q > cols/2 {
						m[p][q] = (m[p-1][q] + m[p][q-1]) / 3
					}
				}
			}
		})
		return []any{failure, m}
	}
	return []any{sweep(2, cols-1, cols/2), sweep(22, cols/2+3, cols/2), sweep(23, cols/2, cols/2+9), sweep(24, cols-2, 1), beyond()}
}

func waveShortRow(n int) any {
	rows, cols := shape(n)
	m, total := wholeGrid(n, 1000), int32(0)
	if rows > 4 {
		m[rows-2], m[rows-3] = m[rows-2][:1], m[rows-3][:cols-1]
	}
	failure := caught(func() {
		//par:parallel across
		//par:reduction sum(total)
		for p := 1; p < rows; p++ { // runs: wavefront
			for q := 1; q < cols; q++ {
				m[p][q] += m[p-1][q]
				total += m[p][q]
			}
		}
	})
	return []any{failure, total, m[:max(rows-2, 0)]}
}

func waveGoexit(n int) any {
	rows, cols := shape(n)
	m, returned, done := wholeGrid(n, 1000), false, make(chan struct{})
	go func() {
		defer close(done)
		//par:parallel across pure(runtime.Goexit)
		for p := 1; p < rows; p++ { // runs: wavefront
			for q := 1; q < cols; q++ {
				if p == rows-2 && q == 1 {
					runtime.Goexit()
				}
				m[p][q] += m[p-1][q] + m[p][q-1]
			}
		}
		returned = true
	}()
	<-done
	return []any{returned, m[:max(rows-2, 0)]}
}

func waveNested(n int) any {
	rows, cols := shape(n)
	sums := make([]int32, 5)
	//par:parallel independent
	for k := range sums { // runs: cpu
		sums[k] = lastPathCount(rows+k, cols+1)
	}
	return sums
}

func lastPathCount(rows, cols int) int32 {
	paths := make([]int32, (rows+1)*cols)
	paths[0] = 1
	//par:parallel across
	for p := 1; p <= rows; p++ { // runs: wavefront
		for q := 1; q < cols; q++ {
			paths[p*cols+q] = paths[(p-1)*cols+q] + paths[(p-1)*cols+q-1] + 1
		}
	}
	return paths[len(paths)-1]
}

func smooth[T float](a [][]T) [][]T {
	//par:parallel across
	for p := 1; p < len(a); p++ { // runs: wavefront
		for q, above := range a[p-1] {
			a[p][q] = (a[p][q] + above) / 2
		}
	}
	return a
}

func waveGeneric(n int) any { return []any{smooth(grid[float32](n)), smooth(grid[float64](n))} }

func waveAnyGo(n int) any {
	rows, cols := shape(min(n, 3000))
	type cell struct {
		text string
		err  error
	}
	cells := make([]cell, rows*cols)
	//par:parallel across
	for p := 1; p < rows; p++ { // runs: wavefront
		for q := 1; q < cols; q++ {
			text := fmt.Sprintf("%d%.2s%.1s", p*q%7, cells[(p-1)*cols+q].text, cells[p*cols+q-1].text)
			if cells[p*cols+q].text = text; text[0] == '3' {
				cells[p*cols+q].err = errors.New(text)
			}
		}
	}
	var all []string
	for _, c := range cells {
		all = append(all, fmt.Sprint(c.text, c.err))
	}
	return all
}

func waveNotNeeded(n int) any {
	_, cols := shape(n)
	a := grid[float32](n)
	//par:parallel across
	for p := range a { // runs: cpu
		for q := 1; q < cols; q++ {
			a[p][q] += a[p][q-1]
		}
	}
	return a
}

func waveUnknownDistance(n int) any {
	rows, cols := shape(n)
	m, shift := wholeGrid(n, 1000), n%3
	//par:parallel across independent
	for p := 1; p < rows; p++ { // runs: seq; want `source order` `constant distance` `m\[p-1\]\[q\+shift\]`
		for q := 0; q < cols-shift; q++ {
			m[p][q] += m[p-1][q+shift]
		}
	}
	return m
}

func waveBins(n int) any {
	rows, cols := shape(n)
	m := wholeGrid(n, 1000)
	var bins [8]int
	//par:parallel across
	//par:reduction sum(bins)
	for p := 1; p < rows; p++ { // runs: seq; want `source order` `own copy of bins`
		for q := range cols {
			m[p][q] += m[p-1][q]
			bins[m[p][q]&7]++
		}
	}
	return []any{m, bins}
}

func waveMakesRows(n int) any {
	rows, cols := shape(n)
	m := wholeGrid(n, 1000)
	//par:parallel across
	for p := 1; p < rows; p++ { // runs: seq; want `source order`
		m[p] = make([]int32, cols)
		for q := 1; q < cols; q++ {
			m[p][q] = m[p-1][q] + m[p][q-1]
		}
	}
	return m
}

func waveSteered(n int) any {
	rows, cols := shape(n)
	m, shift := wholeGrid(n, 1000), []int{0}
	//par:parallel across
	for p := 1; p < rows; p++ { // runs: seq; want `which memory to use` `shift\[0\]`
		by := shift[0]
		shift[0] = cols/2 - by
		for q := range cols / 2 {
			m[p][q+by] += m[p-1][q+by]
		}
	}
	return m
}

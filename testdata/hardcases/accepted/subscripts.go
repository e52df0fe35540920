//go:build !gopar

package main

// Subscripts that are affine once offsets, views and pointers are seen through.

func init() {
	register(
		offsetInBody, offsetBeforeUse, offsetInHeader, offsetCountingDown, offsetWithRunTimeStep, offsetAcrossNest,
		offsetPerRow, flattenedVolume, transposeFlat, evenFromOdd, upperHalfFromLower, blocksOfFour,
		rowView, rowViewCopied, rangeOverRows, stencilOnRows, arrayOfArrays,
		pointerToElement, fieldsOfNeighbours, slicesInFields, rowsBehindPointers,
	)
}

func offsetInBody(n int) any {
	u, at := ints[uint8](4*n+1), 1
	//par:parallel
	for p := range n { // runs: cpu
		u[at], u[at+2] = u[at+2], u[at]+uint8(p)
		at += 4
	}
	return all(u, at)
}

func offsetBeforeUse(n int) any {
	u, at := make([]int, n), -1
	//par:parallel
	for p := range n { // runs: cpu
		at++
		if p%3 == 0 {
			continue
		}
		u[at] = p
	}
	return all(u, at)
}

func offsetInHeader(n int) any {
	gray, pix := make([]uint8, n), ints[uint8](4*n+8)
	//par:parallel
	for x, at := 0, 8; x < n; x, at = x+1, at+4 { // runs: cpu
		gray[x] = pix[at]/2 + pix[at+1]/2
		pix[at+3] = 255
	}
	return all(gray, pix)
}

func offsetCountingDown(n int) any {
	u, w, at := make([]float32, n), floats[float32](n), n-1
	//par:parallel
	for _, e := range w { // runs: cpu
		u[at] = e
		at--
	}
	return all(u, at)
}

func offsetWithRunTimeStep(n int) any {
	scatter := func(stride int) any {
		u, at := make([]int, 3*n), 0
		//par:parallel
		for p := range n { // runs: cpu seq
			u[at] = u[at]*3 + p
			at += stride
		}
		return all(u, at)
	}
	return all(scatter(3), scatter(0))
}

func offsetAcrossNest(n int) any {
	rows, cols := shape(n)
	u, at := make([]int32, 4*rows*cols), 0
	//par:parallel
	for p := range rows { // runs: cpu
		for q := range cols {
			u[at], u[at+3] = int32(p), int32(q)
			at += 4
		}
	}
	return all(u, at)
}

func offsetPerRow(n int) any {
	rows, cols := shape(n)
	stride := 4*cols + 12
	pix := ints[uint8](rows * stride)
	//par:parallel
	for y := range rows { // runs: cpu
		for x, at := 0, y*stride; x < cols; x, at = x+1, at+4 {
			pix[at] = 255 - pix[at+1]
		}
	}
	return pix
}

func flattenedVolume(n int) any {
	side := min(n, 19) + n/2000
	u, w := make([]float64, side*side*side), floats[float64](side*side*side)
	//par:parallel
	for z := 1; z < side-1; z++ { // runs: vector
		for y := 1; y < side-1; y++ {
			for x := 1; x < side-1; x++ {
				c := (z*side+y)*side + x
				u[c] = w[c-1] + w[c+1] + w[c-side] + w[c+side] + w[c-side*side] + w[c+side*side] - 6*w[c]
			}
		}
	}
	return u
}

func transposeFlat(n int) any {
	rows, cols := shape(n)
	u, w := make([]float32, rows*cols), floats[float32](rows*cols)
	//par:parallel
	for p := range rows { // runs: cpu
		for q := range cols {
			u[q*rows+p] = w[p*cols+q]
		}
	}
	return u
}

func evenFromOdd(n int) any {
	u := floats[float64](2*n + 2)
	//par:parallel
	for p := range n { // runs: cpu
		u[2*p] = u[2*p+1] + u[2*p+3]
	}
	return u
}

func upperHalfFromLower(n int) any {
	u := floats[float64](2 * n)
	//par:parallel
	for p := range n { // runs: cpu
		u[p+n] = -u[p]
	}
	return u
}

func blocksOfFour(n int) any {
	u := ints[int32](n)
	//par:parallel
	for from := 0; from < n; from += 4 { // runs: cpu
		for q := from; q < min(from+4, n); q++ {
			u[q] += int32(from)
		}
	}
	return u
}

func rowView(n int) any {
	rows, cols := shape(n)
	a, w := floats[float32](rows*cols), floats[float32](cols)
	//par:parallel
	for p := range rows { // runs: vector
		row := a[p*cols : (p+1)*cols]
		for q := range row {
			row[q] += w[q]
		}
	}
	return a
}

func rowViewCopied(n int) any {
	rows, cols := shape(n)
	a, b, w := make([]int, rows*cols), ints[int](rows*cols), ints[int](cols)
	//par:parallel
	for p := range rows { // runs: cpu
		copy(a[p*cols:][:cols], w)
		clear(b[p*cols : p*cols+cols/2])
	}
	return all(a, b)
}

func rangeOverRows(n int) any {
	m := grid[float64](n)
	//par:parallel
	for p, row := range m { // runs: vector
		for q, e := range row {
			row[q] = e * float64(p)
		}
	}
	return m
}

func stencilOnRows(n int) any {
	a, b := grid[float32](n), grid[float32](n)
	//par:parallel
	for p := 1; p < len(a)-1; p++ { // runs: vector
		for q := 1; q < len(a[p])-1; q++ {
			b[p][q] = (a[p-1][q] + a[p][q-1] + a[p][q+1] + a[p+1][q]) / 4
		}
	}
	return b
}

func arrayOfArrays(n int) any {
	var m [9][70]float64
	cols := min(n, 70)
	//par:parallel
	for p := range m { // runs: vector
		for q := 0; q < cols; q++ {
			m[p][q] = float64(q) - float64(p)/3
		}
	}
	return m
}

type particle struct {
	alive    bool
	pos, vel [2]float64
	heat     float32
}

func particles(n int) []particle {
	ps, xs := make([]particle, n), floats[float64](2*n)
	for i := range ps {
		ps[i] = particle{alive: i%5 != 0, pos: [2]float64{xs[i], 1}, vel: [2]float64{2, xs[n+i]}}
	}
	return ps
}

func pointerToElement(n int) any {
	ps := particles(n)
	//par:parallel
	for i := range ps { // runs: cpu
		p := &ps[i]
		if p.alive {
			for axis := range p.pos {
				p.pos[axis] += p.vel[axis] / 8
			}
		}
	}
	return ps
}

func fieldsOfNeighbours(n int) any {
	ps := particles(n)
	//par:parallel
	for i := 1; i < len(ps)-1; i++ { // runs: cpu
		ps[i].heat = float32(ps[i+1].pos[0] - ps[i-1].pos[0])
	}
	return ps
}

type field struct {
	old, cur []float32
	rate     float32
}

func (f *field) decay() {
	//par:parallel
	for p := range f.cur { // runs: vector
		f.cur[p] = f.old[p] * f.rate
	}
}

func slicesInFields(n int) any {
	f := &field{old: floats[float32](n), cur: make([]float32, n), rate: 0.9}
	for range 3 {
		f.decay()
		f.old, f.cur = f.cur, f.old
	}
	return f
}

func rowsBehindPointers(n int) any {
	var fields []*field
	for p, row := range grid[float32](n) {
		fields = append(fields, &field{cur: row, rate: float32(p)})
	}
	//par:parallel
	for _, f := range fields { // runs: cpu
		for q := range f.cur {
			f.cur[q] *= f.rate
		}
	}
	return fields
}

//go:build !gopar

package main

import "math"

// On a device, several threads share the inner loops of each iteration of these.

func init() {
	register(denseProduct, sparseProduct, softmaxRows, rowExtremes, nearestCentres, sumsOfRowSums, failingTeams, scaledInPlace, weightedColumns,
		sumsInPlace, fewLongRows, undeclaredRowSums)
}

// widths gives teams of each size, and rows on both sides of 32.
var widths = []int{3, 9, 20, 32, 33, 70, 150}

// exactly has a case's sums compared with those of the other translated builds, bit for bit.
func exactly[T float](sums reordered, more ...T) reordered {
	for _, sum := range more {
		sums = append(sums, float64(sum))
	}
	return sums
}

func denseProduct(n int) any {
	var sums reordered
	for _, width := range widths {
		rows := n % 19
		a, x, y := positives[float32](rows*width), positives[float32](width), positives[float32](rows)
		//par:parallel
		for i := range y { // runs: cpu; in teams
			s := float32(0.25)
			//par:reduction sum(s)
			for j := range width { // runs: nested
				s += a[i*width+j] * x[j]
			}
			y[i] += s
		}
		sums = exactly(sums, y...)
	}
	return sums
}

// sparseRows returns where each row starts. Most have about the given length, but some are empty and some long.
func sparseRows(rows, length int) []int32 {
	start := make([]int32, rows+1)
	for i := range rows {
		start[i+1] = start[i] + int32([]int{length, 0, length + 1, 33, length - 1, length, 67, length, length, 32, length}[i%11])
	}
	return start
}

func sparseProduct(n int) any {
	var sums reordered
	for _, length := range []int{1, 12, 40, 100} {
		y := make([]float64, n%29)
		start := sparseRows(len(y), length)
		if length == 1 {
			y = make([]float64, n%29*3) // so many empty rows that each gets one thread
			for len(start) <= len(y) {
				start = append(start, start[len(start)-1])
			}
		}
		count := int(start[len(y)])
		values, columns, x := positives[float64](count), below[int32](count, 50), positives[float64](50)
		//par:parallel
		for i := range y { // runs: cpu; in teams
			s := 0.0
			//par:reduction sum(s)
			for k := start[i]; k < start[i+1]; k++ { // runs: nested
				s += values[k] * x[columns[k]]
			}
			y[i] = s
		}
		sums = exactly(sums, y...)
	}
	return sums
}

// softmaxRows has members read what others have stored. Its weights avoid math.Exp, whose last bits may differ.
func softmaxRows(n int) any {
	var sums reordered
	for _, width := range widths[1:6] {
		in, out := make([][]float64, n%7), make([][]float64, n%7)
		for i := range in {
			in[i], out[i] = positives[float64](width), make([]float64, width)
		}
		//par:parallel
		for i, row := range in { // runs: cpu; in teams
			most := math.Inf(-1)
			for _, e := range row {
				most = max(most, e)
			}
			total := 0.0
			//par:reduction sum(total)
			for j, e := range row { // runs: nested
				out[i][j] = 1 / (1 + most - e)
				total += out[i][j]
			}
			if total += out[i][0]; i%5 == 3 {
				continue
			}
			for j := range row {
				out[i][j] /= total
			}
			out[i][1] += out[i][width-1]
		}
		for _, row := range out {
			sums = exactly(sums, row[0], row[1], row[width-1])
		}
	}
	return sums
}

func rowExtremes(n int) any {
	type extremes struct {
		low, high   float32
		first, last int
		odd         uint8
		mask        uint16
		none        bool
	}
	var results []any
	for _, width := range widths {
		out := make([]extremes, n%13)
		u := drawn(len(out)*width, 0, float32(math.Copysign(0, -1)), 0, 1, 2, 2, float32(math.NaN()))
		best, where, count := float32(-1), -1, 5
		//par:reduction maxloc(best, where), sum(count)
		for i := range out { // runs: cpu; in teams
			s := extremes{low: u[i*width+1], first: -1, last: -1, odd: 250, mask: 0xffff, none: true}
			//par:reduction minloc(s.low, s.first), maxloc(s.high, s.last), sum(s.odd, count), and(s.mask, s.none)
			for j, e := range u[i*width : (i+1)*width] { // runs: nested
				if e < s.low {
					s.low, s.first = e, j
				}
				if e >= s.high {
					s.high, s.last = e, j
				}
				if e == 1 {
					s.odd += 3
					s.mask &^= 1 << (j & 15)
					count++
				}
				s.none = s.none && e != 2
			}
			if s.high > best {
				best, where = s.high, i
			}
			count += 1000
			out[i] = s
		}
		results = append(results, out, best, where, count)
	}
	return all(results...)
}

// nearestCentres runs a shared loop many times in one iteration.
func nearestCentres(n int) any {
	const centres, width = 11, 40
	nearest := make([]int, n%23)
	points, centre := below[int32](len(nearest)*width, 9), below[int32](centres*width, 9)
	//par:parallel
	for i := range nearest { // runs: cpu; in teams
		least := int32(math.MaxInt32)
		for c := range centres {
			distance := int32(0)
			for j := range width {
				d := points[i*width+j] - centre[c*width+j]
				distance += d * d
			}
			if distance < least {
				least, nearest[i] = distance, c
			}
		}
	}
	return nearest
}

// sumsOfRowSums has several terms in an iteration, and a sum whose lanes go with a maximum's ties.
func sumsOfRowSums(n int) any {
	var sums reordered
	for _, width := range widths[1:6] {
		rows := n % 263
		u, norms, outer := positives[float32](rows*width), float32(1), 0.5
		//par:reduction sum(norms)
		for i := range rows { // runs: cpu; in teams
			square, scale, most, at := float32(0), float32(1), float32(0), 0
			//par:reduction sum(square), product(scale), maxloc(most, at)
			for j := range width { // runs: nested
				e := u[i*width+j]
				square = square + e*e - e/8
				if e > 1 {
					square += 0.1
				}
				scale *= 1 + e/64
				if whole := float32(int32(2 * e)); whole > most {
					most, at = whole, j
				}
			}
			norms += square * scale * float32(at+1)
		}
		//par:reduction sum(outer)
		for i := range rows { // runs: cpu; in teams
			for j := range width {
				outer += math.Mod(float64(u[i*width+j]), 0.7) // which no vector instruction computes
			}
		}
		sums = append(sums, float64(norms), outer)
	}
	return sums
}

// failingTeams fails a check in one member only, or in all of them.
func failingTeams(n int) any {
	const width = 70
	var results []any
	for _, bad := range []int{-1, 0, 37, width - 1} {
		sums := make([]int, n%9)
		table, picks, total := ints[int](20), below[int](len(sums)*width, 20), 0
		if bad >= 0 && len(sums) > 0 {
			picks[len(picks)-width+bad] = 20 + bad%2*20
		}
		failure := caught(func() {
			//par:reduction sum(total)
			for i := range sums { // runs: cpu; in teams
				s := table[picks[i*width]]
				for j := range width {
					if picks[i*width+j] == 40 {
						panic("forty")
					}
					s += table[picks[i*width+j]]
				}
				sums[i] += s
				total += s
			}
		})
		results = append(results, failure, sums, total)
	}
	return all(results...)
}

func scaleRows(to, from []int32, rows, width int) {
	//par:parallel
	for i := range rows { // runs: cpu seq?; in teams
		most := int32(1)
		for j := range width {
			most = max(most, from[i*width+j])
		}
		for j := range width {
			to[i*width+j] = from[i*width+j] * 100 / most
		}
	}
}

// scaledInPlace has operands that are apart at first, and then the same.
func scaledInPlace(n int) any {
	const width = 45
	rows := n % 17
	u, v := below[int32](rows*width, 1000), make([]int32, rows*width)
	scaleRows(v, u, rows, width)
	scaleRows(u, u, rows, width)
	return all(u, v)
}

// weightedColumns gains only threads from a team.
func weightedColumns(n int) any {
	const height = 77
	sums := make([]float64, n%21)
	u, weights := positives[float64](height*len(sums)), positives[float64](height)
	//par:parallel
	for j := range sums { // runs: cpu; in teams
		s := 0.0
		//par:reduction sum(s)
		for i := range height { // runs: nested
			s += u[i*len(sums)+j] * weights[i]
		}
		sums[j] = s
	}
	return reordered(sums)
}

// sumsInPlace reduces straight into elements, of which some rows leave some alone.
func sumsInPlace(n int) any {
	type peak struct {
		height float32
		at     int
	}
	var sums reordered
	for _, width := range widths[1:6] {
		y, large, peaks := positives[float64](n%11), make([]uint8, n%11), make([]peak, n%11)
		u := positives[float32](len(y) * width)
		//par:parallel
		for i := range y { // runs: cpu; in teams
			//par:reduction sum(y[i])
			for j := range width { // runs: nested
				y[i] += float64(u[i*width+j])
			}
			own := &peaks[i]
			//par:reduction maxloc(own.height, own.at), sum(large[i])
			for j := range width * (i % 3) / 2 { // runs: nested
				if e := u[i*width+j]; e > own.height {
					own.height, own.at = e, j
				}
				large[i] += uint8(j)
			}
			y[i] += float64(own.at) * float64(large[i])
		}
		sums = exactly(sums, y...)
	}
	return sums
}

// fewLongRows has small teams, and single threads, make 32 lanes in several passes, which meet ties out of order.
func fewLongRows(n int) any {
	var sums reordered
	for _, usual := range []int{1, 7, 17, 37} {
		rows, out := make([][]float32, n%67), make([]float32, 2*(n%67))
		for i := range rows {
			if rows[i] = positives[float32](usual); i%40 == 20 {
				rows[i] = positives[float32](70 + i)
			}
		}
		//par:parallel
		for i, row := range rows { // runs: cpu; in teams
			s, most, at := float32(0.1), float32(0), -1
			//par:reduction sum(s), maxloc(most, at)
			for j, e := range row { // runs: nested
				s = s + e*e - e/8
				if whole := float32(int32(8 * e)); whole > most {
					most, at = whole, j
				}
			}
			out[2*i], out[2*i+1] = s, float32(at)
		}
		sums = exactly(sums, out...)
	}
	return sums
}

// undeclaredRowSums has no directive on its sums, so a team must give the sequential bits.
func undeclaredRowSums(n int) any {
	rows := n % 67
	start := make([]int32, rows+1)
	for i := range rows {
		start[i+1] = start[i] + int32(20+i*37%130)
	}
	val, x, y, z := positives[float32](int(start[rows])), positives[float32](97), make([]float32, rows), positives[float32](rows)
	//par:parallel
	for i := range y { // runs: cpu; in teams
		s, rest := float32(0.1), z[i]
		for k := start[i]; k < start[i+1]; k++ {
			if val[k] > 0.2 {
				s = s + val[k]*x[k%97] - val[k]/8
			}
			rest -= val[k]
		}
		y[i], z[i] = s, rest
	}
	return all(y, z)
}

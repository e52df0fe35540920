//go:build !gopar

package main

import "math"

// These cases matter most on a device, where one iteration may be spread over many threads.

func init() {
	register(tiesAcrossRows, rowsThatAreOneAnother, columnsInOrder, boxOfPlanes, flatBox, rowSumsInLanes, namesOfC,
		paddedRecords, localPointers, libraryFunctions, lastValues, failingRows, sumOfMillions, sumBesideBins, receiversByValue, doubleBuffer,
		atomicBins, atomicExtremes, binsAroundSharedMemory)
}

func unevenRows[T number](n, limit int) [][]T {
	rows := make([][]T, n%67)
	for i := range rows {
		rows[i] = below[T]((i*37+n)%301, limit)
	}
	return rows
}

func tiesAcrossRows(n int) any {
	rows := unevenRows[float32](n, 3)
	low, high, first, last, count := float32(9), float32(-1), -1, -1, uint8(7)
	//par:reduction minloc(low, first), maxloc(high, last), sum(count)
	for i := range rows { // runs: cpu
		for j, e := range rows[i] {
			if e < low {
				low, first = e, 1000*i+j
			}
			if e >= high {
				high, last = e, 1000*i+j
			}
			count++
		}
	}
	return all(low, first, high, last, count)
}

func addRows(to, from [][]int32) {
	//par:parallel
	for i := range to { // runs: cpu seq?
		for j := 1; j < len(to[i]); j++ {
			to[i][j] += from[i][j-1]
		}
	}
}

// rowsThatAreOneAnother has an inner loop that is independent only while the grids differ.
func rowsThatAreOneAnother(n int) any {
	m, k := unevenRows[int32](n, 100), unevenRows[int32](n, 50)
	addRows(m, k)
	addRows(k[:min(len(k), 1)], k)
	return all(m, k)
}

func columnsInOrder(n int) any {
	side := n % 41
	a, b, c := floats[float32](side*side), floats[float32](side*side), floats[float32](side*side)
	//par:parallel
	for i := range side { // runs: cpu
		row := c[i*side : (i+1)*side]
		for j := range row {
			row[j] = 0
		}
		for k := range side {
			scale := a[i*side+k]
			for j, e := range b[k*side:][:side] {
				row[j] += scale * e
			}
		}
	}
	return c
}

func boxOfPlanes(n int) any {
	box := make([][][]int16, n%5)
	for z := range box {
		box[z] = unevenRows[int16](n+z, 30000)
	}
	//par:parallel
	for z, plane := range box { // runs: cpu
		for y, row := range plane {
			for x := range row {
				row[x] = row[x]*row[x] - int16(z<<y)
			}
		}
	}
	return box
}

func stirBox(u []uint32, depth, height, width, plane, pitch int) {
	//par:parallel
	for z := range depth { // runs: cpu
		for y := range height {
			for x := range width {
				u[z*plane+y*pitch+x] = u[z*plane+y*pitch+x]*3 + uint32(y)
			}
		}
	}
}

// flatBox lets the rows of a plane overlap, which only the middle loop minds.
func flatBox(n int) any {
	u := make([]uint32, 7*9*140)
	stirBox(u, n%7+1, 9, 140, 9*140, 140)
	stirBox(u, n%7+1, 9, 140, 9*140, 3)
	return u
}

func rowSumsInLanes(n int) any {
	rows := make([][]float64, n%67)
	for i := range rows {
		rows[i] = positives[float64]((i*37 + n) % 101)
	}
	sums, total := make([]float64, len(rows)), 0.5
	//par:reduction sum(total)
	for i, row := range rows { // runs: cpu
		own := 1.0
		//par:reduction sum(own, total)
		for _, e := range row { // runs: nested
			own += e * e
			total += e
		}
		sums[i] = own
	}
	return reordered(append(sums, total))
}

// sumOfMillions is long enough, at one length, for each thread to take many terms.
func sumOfMillions(n int) any {
	if n == 5003 {
		n = 4_200_033
	}
	area, width := 0.0, 1/float64(n)
	//par:reduction sum(area)
	for p := range n { // runs: cpu
		x := (float64(p) + 0.5) * width
		area += 4 / (1 + x*x) * width
	}
	return reordered{area}
}

func sumBesideBins(n int) any {
	u, total := positives[float32](n), float32(1)
	var least [2][4]float32
	counts := make([]uint16, 8)
	//par:reduction sum(total, counts), min(least)
	for p, e := range u { // runs: cpu
		total += e
		counts[int(e*4)]++
		if -e < least[p%2][p/2%4] {
			least[p%2][p/2%4] = -e
		}
	}
	sums := reordered{float64(total), float64(least[0][1]), float64(least[1][3])}
	for _, count := range counts {
		sums = append(sums, float64(count))
	}
	return sums
}

func atomicBins(n int) any {
	xs, odd, total := ints[int64](n), ints[int32](3), 0
	sums, masks, flags, parity := ints[int64](5), [2]uint64{1<<64 - 1, 1<<63 - 2}, [3]uint64{4}, [2][3]uint64{{1}}
	//par:reduction sum(odd, sums, total), and(masks), or(flags), xor(parity)
	for p, x := range xs { // runs: cpu
		odd[p%3] -= int32(x)
		sums[x&3] += x
		sums[4]--
		if x%64 != 0 {
			continue
		}
		masks[p%2] &^= 1 << (x >> 8 & 63)
		flags[p%3] |= 1 << (x >> 16 & 63)
		parity[p%2][p%3] ^= uint64(x)
		total++
	}
	return all(odd, total, sums, masks, flags, parity)
}

func atomicExtremes(n int) any {
	xs := ints[int64](n)
	low, lowWord, high, highWord := ints[int64](9), ints[uint32](9), ints[uint64](9), ints[int32](9)
	//par:reduction min(low, lowWord), max(high, highWord)
	for p, x := range xs { // runs: cpu
		low[p%8] = min(low[p%8], x)
		high[p%8] = max(uint64(x), high[p%8])
		if uint32(x) < lowWord[p%8] {
			lowWord[p%8] = uint32(x)
		}
		if int32(x) >= highWord[p%8] {
			highWord[p%8] = int32(x)
		}
	}
	return all(low, lowWord, high, highWord)
}

// The bins just fill a block's shared memory if n is even, and are one too many otherwise.
func binsAroundSharedMemory(n int) any {
	bins := ints[int32](4096 + n%2)
	keys := below[int](2*n, len(bins))
	//par:reduction sum(bins)
	for _, key := range keys { // runs: cpu
		bins[len(bins)-1-key]++
	}
	return bins
}

func namesOfC(n int) any {
	type union struct{ double, _, NULL int32 }
	global, threadIdx := make([]union, n), ints[int32](n)
	M_PI, __CUDACC__, kernel, größe, checked, k0 := int32(3), int32(4), int32(5), int32(6), int32(7), int32(8)
	//par:parallel
	for float := range global { // runs: cpu
		unsigned, done := threadIdx[float], M_PI*__CUDACC__
		{
			done := done + kernel
			global[float] = union{double: unsigned + done, NULL: größe*checked - k0}
		}
	}
	return global
}

func paddedRecords(n int) any {
	type record struct {
		alive bool
		mass  float64
		tag   uint16
		at    [3]float32
		kind  int8
	}
	records, origin := make([]record, n), record{mass: 2, at: [3]float32{1, 2, 3}, kind: -5}
	for i := range records {
		records[i].tag = uint16(random())
	}
	for range 2 {
		//par:parallel
		for p := range records { // runs: cpu
			r := origin
			r.alive, r.tag = records[p].tag%2 == 0, records[p].tag>>1
			r.at[p%3], r.at[0] = r.at[0], float32(r.kind)
			records[p] = r
		}
		origin.mass++
	}
	return records
}

type pairOfFloats struct{ x, y float64 }

func (p *pairOfFloats) add(q *pairOfFloats) { p.x, p.y = p.x+q.y, p.y+q.x }

func largestOf(s []float64) (most float64) {
	for _, e := range s {
		most = max(most, e)
	}
	return most
}

func localPointers(n int) any {
	u, pairs := floats[float64](n+4), make([]pairOfFloats, n)
	//par:parallel
	for p := range pairs { // runs: cpu
		window := [3]float64{u[p], -u[p+1]}
		own := pairOfFloats{largestOf(window[:]), largestOf(u[p+2 : p+4])}
		own.add(&pairOfFloats{1, 2})
		pairs[p].add(&own)
	}
	return pairs
}

type straightLine struct{ slope, offset float32 }

func (l straightLine) of(x float32) float32 { return l.slope*x + l.offset }

type weighted struct {
	name    string
	weights [3]float32
	samples []float32
}

func (w weighted) at(p int) float32 { return w.weights[p%3] * w.samples[p] }

// receiversByValue changes between two runs what the helpers get copies of.
func receiversByValue(n int) any {
	line, layers := straightLine{2, 3}, []weighted{{"first", [3]float32{1, 2, 3}, floats[float32](n)}}
	u, last := make([]float32, n), len(layers)-1
	for range 2 {
		//par:parallel
		for p := range u { // runs: cpu
			u[p] += line.of(layers[last].at(p))
		}
		line.slope++
		layers[last].weights[1]++
	}
	return u
}

func doubleBuffer(n int) any {
	u := [2][]float64{floats[float64](n), floats[float64](n)}
	for t := range 3 {
		//par:parallel
		for p := 1; p < n; p++ { // runs: cpu
			u[(t+1)%2][p] = u[t%2][p-1] - u[t%2][p]
		}
	}
	return u
}

func libraryFunctions(n int) any {
	u := positives[float64](n % 40)
	w := make([]float32, len(u))
	//par:parallel
	for p, e := range u { // runs: cpu
		sin, cos := math.Sincos(e)
		x := math.Exp(e) + math.Log(e+2) + math.Pow(e, 2.5) + sin*cos + math.Atan2(e, 2) + math.Tanh(e) + math.Mod(e*9, 2) + math.Round(e*7)
		if math.Signbit(e - 1) {
			x += math.Hypot(e, 3)
		}
		w[p] = float32(x) // which hides a device's last few bits
	}
	return w
}

func lastValues(n int) any {
	u := below[int32](n, 50)
	var always, sometimes int32 = -1, -2
	p, at := -3, 10
	//par:parallel private(sometimes)
	for p = 0; p < n; p += 2 { // runs: cpu
		always = u[p] * 2
		if always == 14 {
			sometimes = int32(at)
		}
		at += 3
	}
	return all(always, sometimes, p, at)
}

// failingRows sees the rows before the failing one updated exactly once.
func failingRows(n int) any {
	rows := unevenRows[int64](n, 1000)
	divide := func(by func(i int) int64) string {
		divisors := make([]int64, len(rows))
		for i := range divisors {
			divisors[i] = by(i)
		}
		return caught(func() {
			//par:parallel
			for i, row := range rows { // runs: cpu
				if divisors[i] < 0 {
					panic(divisors[i])
				}
				for j := range row {
					row[j] = row[j]/divisors[i] + 5
				}
			}
		})
	}
	half := len(rows) / 2
	none := divide(func(int) int64 { return 1 })
	own := divide(func(i int) int64 { return int64(2*(half-i) - 1) })
	rows = rows[:half]
	zero := divide(func(i int) int64 { return int64(min(half-1-i, 2)) })
	return all(none, own, zero, rows)
}

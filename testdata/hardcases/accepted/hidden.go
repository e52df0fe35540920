//go:build !gopar

package main

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"math/big"
	"slices"
	"strings"

	"example.com/user/accepted/matrix"
)

// Values and effects that reach a loop by an indirect route.

func init() {
	register(
		offsetCarriedToNextRun, helperCalledTwice, localArrayAndItsSlice, iteratorOverStructs, closureInsideAStruct,
		copyThatEscapes, boundThatIsNeverEvaluated, carryOutOfAWord, signOfAHash, emptyLoopWithRunTimeStep,
		privateIndexOfVectorLoop, unusedFieldsOfACopy, valueInsideInterface, sumOfOrdered, spreadIntoBuiltin,
		swappedWorkSlices, gridOfAnything, flatIndexSplit, tilesCutShort, recursionOnOwnRow, eliminationSkipsPivot,
		libraryValuesOfItsOwn,
	)
}

func offsetCarriedToNextRun(n int) any {
	out, at, i := make([]int, 3*n), 0, 0
	for round := range 3 {
		//par:parallel
		for p := range n { // runs: cpu
			out[at] = round*1000 + p
			at++
		}
		//par:parallel
		for ; i < (round+1)*n; i++ { // runs: cpu
			out[i] += round
		}
	}
	return out
}

func cellOf(x float64) int {
	cell := int(x * 100)
	return cell
}

func helperCalledTwice(n int) any {
	xs, ys, run := floats[float64](n), floats[float64](n), make([]int, n)
	//par:parallel
	for p := 1; p < n; p++ { // runs: seq; want `run\[p\]`
		if cellOf(xs[p]) != cellOf(ys[p]) {
			run[p] = run[p-1] + 1
		}
	}
	return run
}

func localArrayAndItsSlice(n int) any {
	var local, out [200]int
	view := local[:]
	//par:parallel
	for p := range 200 { // runs: cpu
		view[p] = p + n
		out[p] = local[p] * 2
	}
	return out
}

type mover struct{ x, v float64 }

func movers(n int) []mover {
	all := make([]mover, min(n, 300))
	for p, x := range floats[float64](len(all)) {
		all[p].x = x
	}
	return all
}

func iteratorOverStructs(n int) any {
	ms := movers(n)
	others := ms[:len(ms)/2]
	//par:parallel
	for p := range ms { // runs: seq
		total := 0.0
		for other := range slices.Values(others) {
			total += other.x
		}
		ms[p].x = total / 100
	}
	return ms
}

func closureInsideAStruct(n int) any {
	type job struct{ run func() int }
	jobs, k := make([]*job, n), 1
	//par:parallel
	for p := range jobs { // runs: cpu
		jobs[p] = &job{run: func() int { return p + k }}
	}
	k = 1000
	results := make([]int, n)
	for p, j := range jobs {
		results[p] = j.run()
	}
	return results
}

func copyThatEscapes(n int) any {
	ms := movers(n + 1)
	earlier, out := ms[:len(ms)-1], make([]*mover, len(ms)-1)
	//par:parallel
	for p := range earlier { // runs: seq
		copied := earlier[p]
		out[p] = &copied
		ms[p+1].x = -1
	}
	xs := make([]float64, len(out))
	for p, m := range out {
		xs[p] = m.x
	}
	return xs
}

func boundThatIsNeverEvaluated(n int) any {
	var opt *struct{ weights []int }
	out, weights, pitch := make([]int, 8), make([]int, 8), n-n
	//par:parallel
	for p := range n { // runs: seq
		chosen := weights
		if opt != nil {
			chosen = opt.weights
		}
		for q := range chosen {
			out[p*pitch+q]++
		}
	}
	return out
}

func carryOutOfAWord(n int) any {
	a, b, carries := ints[uint64](n), ints[uint64](n), make([]int, n+1)
	//par:parallel
	for p := range n { // runs: seq; want `carries`
		if x, y := a[p], b[p]; x+y < x {
			carries[p+1] = carries[p] + 1
		}
	}
	return carries
}

func signOfAHash(n int) any {
	hashes, run := ints[uint64](n), make([]int, n+1)
	//par:parallel
	for p := range n { // runs: seq; want `run`
		if int64(hashes[p]) < 0 {
			run[p+1] = run[p] + 1
		}
	}
	return run
}

func emptyLoopWithRunTimeStep(n int) any {
	fill := func(width, stride int) any {
		out, at := make([]int, 3*n), 0
		//par:parallel
		for p := range n { // runs: cpu
			for q := 0; q < width; q += stride {
				out[at] = p
				at++
			}
		}
		return all(out, at)
	}
	return all(fill(0, 2), fill(5, 2), fill(-1, 3))
}

func privateIndexOfVectorLoop(n int) any {
	m, q := grid[float64](n), -1
	//par:parallel private(q)
	for p := range m { // runs: cpu
		row := m[p]
		for q = range row {
			row[q] *= 2
		}
	}
	return all(m, q)
}

func unusedFieldsOfACopy(n int) any {
	ms := movers(n)
	//par:parallel
	for p := range ms { // runs: cpu
		for _, other := range ms {
			ms[p].v += other.x
		}
	}
	return ms
}

func valueInsideInterface(n int) any {
	var column interface{ At(int) float64 } = matrix.NewColumn(floats[float64](n))
	out := make([]float64, n)
	//par:parallel
	for p := range out { // runs: cpu
		out[p] = column.At(p)
	}
	return out
}

func totalOfOrdered[T cmp.Ordered](xs []T) (total T) {
	//par:reduction sum(total)
	for _, x := range xs { // runs: seq; want `total`
		total += x
	}
	return total
}

func sumOfOrdered(n int) any { return totalOfOrdered(floats[float64](n)) }

func spreadIntoBuiltin(n int) any {
	u, w := make([]int, n), ints[int](n)
	pair := func(p int) ([]int, []int) { return u[p : p+1], w[p:] }
	//par:parallel
	for p := range n { // runs: seq; want `copy`
		copy(pair(p))
	}
	return u
}

func swappedWorkSlices(n int) any {
	prev, cur, out := make([]int, 9), make([]int, 9), make([]int, n)
	//par:parallel private(prev, cur)
	for p := range out { // runs: cpu
		for q := range prev {
			prev[q] = q
		}
		for round := range 3 {
			cur[0] = round
			for q := 1; q < len(cur); q++ {
				cur[q] = min(prev[q]+1, cur[q-1]+p%3)
			}
			prev, cur = cur, prev
		}
		out[p] = prev[8]
	}
	return all(out, prev, cur)
}

type cells[T any] struct {
	width int
	items []T
}

func (c *cells[T]) fill(height int, value T) {
	//par:parallel
	for y := range height { // runs: cpu; never on a device, as T is no number
		for x := range c.width {
			c.items[y*c.width+x] = value
		}
	}
}

func gridOfAnything(n int) any {
	c := &cells[string]{3, make([]string, 3*n)}
	c.fill(n, "x")
	return c.items
}

func flatIndexSplit(n int) any {
	rows, cols := shape(n)
	m, flat := grid[float64](n), make([]int, rows*cols)
	//par:parallel
	for k := range rows * cols { // runs: cpu
		y, x := k/cols, k%cols
		flat[y*cols+x] = x - y
		m[y][x]++
	}
	return all(m, flat)
}

func tilesCutShort(n int) any {
	const tile = 8
	height, width := n%100, 21
	pitch := width + n%2
	pix := make([]int, height*pitch)
	//par:parallel
	for ty := 0; ty < height; ty += tile { // runs: cpu
		for tx := 0; tx < width; tx += tile {
			for y := ty; y < ty+tile && y < height; y++ {
				for x := tx; x < tx+tile && x < width; x++ {
					pix[y*pitch+x] += x * y
				}
			}
		}
	}
	return pix
}

func mirror(row []float64) {
	if len(row) > 1 {
		row[0], row[len(row)-1] = row[len(row)-1], row[0]
		mirror(row[1 : len(row)-1])
	}
}

func recursionOnOwnRow(n int) any {
	m := make([][]float64, n%500)
	for p := range m {
		m[p] = floats[float64](7)
	}
	//par:parallel
	for p := range m { // runs: cpu
		mirror(m[p])
	}
	return m
}

func eliminationSkipsPivot(n int) any {
	size := n % 40
	f := positives[float64](size * size)
	for k := range size {
		//par:parallel
		for p := range size { // runs: cpu
			if p == k {
				continue
			}
			factor := f[p*size+k] / f[k*size+k]
			for q := range size {
				f[p*size+q] -= factor * f[k*size+q]
			}
		}
	}
	return f
}

func libraryValuesOfItsOwn(n int) any {
	data, out := ints[uint8](n%300), make([]string, n%300)
	//par:parallel
	for p := range out { // runs: cpu
		hash := fnv.New64a()
		hash.Write(data[:p])
		square := big.NewInt(int64(p))
		var text strings.Builder
		fmt.Fprintf(&text, "%d %d", hash.Sum64(), square.Mul(square, square).Int64())
		out[p] = text.String()
	}
	return out
}

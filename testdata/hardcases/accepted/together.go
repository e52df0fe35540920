//go:build !gopar

package main

// On a device, one kernel runs several loops of these.

func init() {
	register(gradientUpdates, togetherUnlessGuarded, rowsTogether, productAndDot, togetherGeneric)
}

type descent struct {
	from       int
	x, r, p, q []float32
	alpha      float32
}

// gradientUpdates has two float sums, whose order must be that of each loop alone.
func gradientUpdates(n int) any {
	s := &descent{n % 2, positives[float32](n), positives[float32](n), positives[float32](n), positives[float32](n), 0.125}
	var moved, rr, largest float32
	at := -1
	for range 2 {
		//par:region
		{
			//par:reduction sum(moved)
			for i := s.from; i < len(s.x); i++ { // runs: cpu; in one kernel
				s.x[i] += s.alpha * s.p[i]
				moved += s.x[i]
			}
			//par:reduction maxloc(largest, at)
			for i := s.from; i < len(s.r); i++ { // runs: cpu; in one kernel
				if i%7 == 3 {
					continue
				}
				if s.r[i] += s.alpha * s.q[i]; s.q[i] > largest {
					largest, at = s.q[i], i
				}
			}
			//par:reduction sum(rr)
			for i := s.from; i < len(s.r); i++ { // runs: cpu; in one kernel
				rr += s.r[i] * s.r[i]
			}
		}
	}
	return exactly(reordered{float64(at)}, moved, rr, largest)
}

func doubleThenAdd(u, v, w []int32, first, second int) {
	//par:region
	{
		//par:parallel
		for i := range first { // runs: cpu; in one kernel; in its own
			u[i] *= 2
		}
		//par:parallel
		for i := range second { // runs: cpu; in one kernel; in its own
			w[i] += v[i] + u[i]
		}
	}
}

// togetherUnlessGuarded has loops of different lengths, operands that overlap, and a panic in each loop.
func togetherUnlessGuarded(n int) any {
	u, v, w := ints[int32](n+1), ints[int32](n), ints[int32](n)
	doubleThenAdd(u, v, w, n, n)
	doubleThenAdd(u, v, w, n, n/2)
	doubleThenAdd(u, u[1:], w, n, n)
	inFirst := caught(func() { doubleThenAdd(u[:n/2], v, w, n, n) })
	inSecond := caught(func() { doubleThenAdd(u, v[:n/2], w, n, n) })
	return all(inFirst, inSecond, u, w)
}

// rowsTogether still has a thread for each element.
func rowsTogether(n int) any {
	a, b := grid[float64](n), grid[float64](n)
	_, cols := shape(n)
	for range 2 {
		//par:region
		{
			//par:parallel
			for i := 1; i < len(a); i++ { // runs: cpu; in one kernel
				for j := range cols {
					a[i][j] += b[i][j] / 4
				}
			}
			//par:parallel
			for i := 1; i < len(a); i++ { // runs: cpu; in one kernel
				for j := range cols {
					b[i][j] -= a[i][j]
				}
			}
			//par:parallel
			for i := 1; i < len(a); i++ { // runs: cpu; in its own
				for j := range cols {
					a[i][j] = b[i-1][j]
				}
			}
		}
	}
	return all(a, b)
}

// productAndDot has teams in a fused kernel, and a check that fails there.
func productAndDot(n int) any {
	y := make([]int64, n%29)
	start := sparseRows(len(y), 40)
	count := int(start[len(y)])
	values, columns, x, dot := below[int64](count, 9), below[int32](count, 50), below[int64](50, 9), int64(1)
	product := func() {
		//par:region
		{
			//par:parallel
			for i := range y { // runs: cpu; in one kernel; in teams
				s := int64(0)
				for k := start[i]; k < start[i+1]; k++ {
					s += values[k] * x[columns[k]]
				}
				y[i] = s
			}
			//par:reduction sum(dot)
			for i, e := range y { // runs: cpu; in one kernel
				dot += e * x[i]
			}
		}
	}
	product()
	if count > 0 {
		columns[count/2] = 50
	}
	return all(caught(product), y, dot)
}

func shiftThenScale[T int16 | float64](u, w []T, by T) {
	//par:region
	{
		//par:parallel
		for i := len(u) - 1; i >= 0; i-- { // runs: cpu; in one kernel
			u[i] += by
		}
		//par:parallel
		for i := len(u) - 1; i >= 0; i-- { // runs: cpu; in one kernel
			w[i] = u[i] * by
		}
	}
}

func togetherGeneric(n int) any {
	u, w, k, l := floats[float64](n), floats[float64](n), ints[int16](n), ints[int16](n)
	shiftThenScale(u, w, 3)
	shiftThenScale(k, l, 3)
	return all(u, w, k, l)
}

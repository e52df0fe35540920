//go:build !gopar

package main

import "example.com/user/accepted/matrix"

// Calls of the user's own code, whose effects gopar must work out.

func init() {
	register(
		pureHelper, helperWithTwoResults, helperWritingItsArgument, helperReadingGlobal, recursiveHelper, variadicHelper,
		accessors, accessorsOnSharedData, accessorsOfAnotherPackage, rowsOfAnotherPackage, methodOnElement,
		localClosure, closureWritingItsElement, closureMadeInBody, knownConcreteType,
		unknownFunctionValue, unknownInterface, pureFunctionValue, pureMethod, pureKeepsOtherChecks, callVouchedFor,
		genericFunction, genericMethod, genericOverAnyType, namedTypes, localTypesAndConstants,
	)
}

func clamp(x, low, high float32) float32 {
	if x < low {
		return low
	}
	return min(x, high)
}

func pureHelper(n int) any {
	u := floats[float32](n)
	//par:parallel
	for p := range u { // runs: cpu
		u[p] = clamp(u[p], -20, clamp(float32(p), 5, 50))
	}
	return u
}

func ordered(a, b int32) (low, high int32) {
	if low, high = a, b; a > b {
		low, high = b, a
	}
	return
}

func helperWithTwoResults(n int) any {
	u, w := ints[int32](n), ints[int32](n)
	//par:parallel
	for p := range u { // runs: cpu
		u[p], w[p] = ordered(u[p], w[p])
	}
	return all(u, w)
}

func halve(x *float64)                      { *x /= 2 }
func storeAt(u []float64, p int, e float64) { u[p] = e }

func helperWritingItsArgument(n int) any {
	u, w := floats[float64](n), make([]float64, n)
	//par:parallel
	for p := range u { // runs: cpu
		halve(&u[p])
		storeAt(w, p, u[p]+1)
	}
	return all(u, w)
}

var lookup []int

func lookUp(key int) int { return lookup[key%len(lookup)] }

func helperReadingGlobal(n int) any {
	translate := func(u []int) []int {
		//par:parallel
		for p := range u { // runs: cpu seq
			u[p] = lookUp(p+1) + 1
		}
		return u
	}
	lookup = ints[int](n/2 + 1)
	return all(translate(make([]int, n)), translate(lookup))
}

func gcd(a, b int) int {
	if b == 0 {
		return a
	}
	return gcd(b, a%b)
}

func recursiveHelper(n int) any {
	u := below[int](n, 1000)
	//par:parallel
	for p := range u { // runs: cpu
		u[p] = gcd(u[p], p)
	}
	return u
}

func mean(xs ...float64) (m float64) {
	for _, e := range xs {
		m += e / float64(len(xs))
	}
	return m
}

func variadicHelper(n int) any {
	u, w := floats[float64](n), floats[float64](n+3)
	//par:parallel
	for p := range u { // runs: cpu
		u[p] = mean(u[p], 1, mean(w[p:p+3]...))
	}
	return u
}

type table struct {
	rows, cols int
	cells      []float64
}

func newTable(n int) *table {
	rows, cols := shape(n)
	return &table{rows, cols, floats[float64](rows * cols)}
}

func (t *table) At(i, j int) float64     { return t.cells[i*t.cols+j] }
func (t *table) Set(i, j int, e float64) { t.cells[i*t.cols+j] = e }

func (t *table) addFlipped(other *table) {
	//par:parallel
	for i := range t.rows { // runs: cpu seq
		for j := range t.cols {
			t.Set(i, j, t.At(i, j)+other.At(t.rows-1-i, j))
		}
	}
}

func accessors(n int) any {
	a, b := newTable(n), newTable(n)
	//par:parallel
	for i := range a.rows { // runs: cpu
		for j := range a.cols {
			a.Set(i, j, a.At(i, j)*b.At(i, j))
		}
	}
	return a
}

func accessorsOnSharedData(n int) any {
	a := newTable(n)
	view := *a
	a.addFlipped(newTable(n))
	a.addFlipped(a)
	a.addFlipped(&view)
	return a
}

func accessorsOfAnotherPackage(n int) any {
	rows, cols := shape(n)
	a, b := matrix.New(rows, cols, floats[float32](rows*cols)), matrix.New(cols, rows, floats[float32](rows*cols))
	//par:parallel
	for i := range rows { // runs: cpu
		for j := range cols {
			a.Set(i, j, a.At(i, j)-b.At(j, i))
		}
	}
	return a
}

func rowsOfAnotherPackage(n int) any {
	rows, cols := shape(n)
	m := matrix.New(rows, cols, ints[int](rows*cols))
	//par:parallel
	for i := range rows { // runs: cpu
		matrix.Reverse(m.Row(i))
	}
	return m
}

func (p *particle) move(dt float64) {
	p.pos[0] += p.vel[0] * dt
	p.pos[1] += p.vel[1] * dt
}

func (p particle) speedSquared() float64 { return p.vel[0]*p.vel[0] + p.vel[1]*p.vel[1] }

func methodOnElement(n int) any {
	ps := particles(n)
	//par:parallel
	for i := range ps { // runs: cpu
		ps[i].move(1 / ps[i].speedSquared())
	}
	return ps
}

func localClosure(n int) any {
	u, w := make([]float64, n), floats[float64](n)
	at := func(p int) float64 { return w[max(0, min(p, n-1))] }
	//par:parallel
	for p := range u { // runs: cpu
		u[p] = at(p+1) - at(p-1)
	}
	return u
}

func closureWritingItsElement(n int) any {
	u := make([]int, n)
	set := func(p, e int) { u[p] = e }
	//par:parallel
	for p := range n { // runs: cpu
		set(p, p*p)
	}
	return u
}

func closureMadeInBody(n int) any {
	u := ints[int](n)
	//par:parallel
	for p := range u { // runs: cpu
		total := 0
		add := func(e int) { total += e }
		add(u[p])
		add(p)
		u[p] = total
	}
	return u
}

type curve interface{ Height(x float64) float64 }

type parabola struct{ a float64 }

func (c parabola) Height(x float64) float64 { return c.a * x * x }

// runningTotal is a curve with a memory, so the order of calls shows.
type runningTotal struct{ total float64 }

func (c *runningTotal) Height(x float64) float64 {
	c.total += x
	return c.total
}

func knownConcreteType(n int) any {
	u := floats[float64](n)
	var c curve = parabola{a: 3}
	//par:parallel
	for p := range u { // runs: cpu
		u[p] = c.Height(u[p])
	}
	return u
}

// Apply and the functions after it are exported, so that their callers cannot all be known.
func Apply(u []float64, f func(float64) float64) []float64 {
	//par:parallel
	for p := range u { // runs: seq; want `\bf\b.*(pure|independent)`
		u[p] = f(u[p])
	}
	return u
}

func unknownFunctionValue(n int) any { return Apply(floats[float64](n), new(runningTotal).Height) }

func Sample(u []float64, c curve) []float64 {
	//par:parallel
	for p := range u { // runs: seq; want `Height.*(pure|independent)`
		u[p] = c.Height(u[p])
	}
	return u
}

func unknownInterface(n int) any {
	return all(Sample(floats[float64](n), &runningTotal{}), Sample(floats[float64](n), parabola{2}))
}

func ApplyPure(u, w []float64, f func(float64) float64) []float64 {
	//par:parallel pure(f)
	for p := range u { // runs: cpu seq
		u[p] = f(w[p])
	}
	return u
}

func pureFunctionValue(n int) any {
	return ApplyPure(make([]float64, n), floats[float64](n), parabola{2}.Height)
}

func pureKeepsOtherChecks(n int) any {
	xs := floats[float64](n + 1)
	return ApplyPure(xs[1:], xs, func(x float64) float64 { return x + 1 })
}

func SamplePure(u []float64, c curve) []float64 {
	//par:parallel pure(c.Height)
	for p := range u { // runs: cpu
		u[p] = c.Height(u[p])
	}
	return u
}

func pureMethod(n int) any { return SamplePure(floats[float64](n), parabola{2}) }

func ForEach(n int, visit func(int)) {
	//par:parallel independent
	for p := range n { // runs: cpu
		visit(p)
	}
}

func callVouchedFor(n int) any {
	u := make([]int, n)
	ForEach(n, func(p int) { u[p] = 3 * p })
	return u
}

func axpy[S ~[]T, T number](a T, xs, ys S) S {
	//par:parallel
	for p := range ys { // runs: cpu
		ys[p] += a * xs[p]
	}
	return ys
}

type celsius float32

type samples []float64

func genericFunction(n int) any {
	return all(
		axpy(3, floats[float32](n), floats[float32](n)),
		axpy(3, floats[celsius](n), floats[celsius](n)),
		axpy(3, samples(floats[float64](n)), samples(floats[float64](n))),
		axpy(3, ints[int32](n), ints[int32](n)),
		axpy(3, ints[uint8](n), ints[uint8](n)),
		axpy(3, ints[uint64](n), ints[uint64](n)),
	)
}

type series[T number] struct{ values []T }

func (s series[T]) largest(high T) T {
	//par:reduction max(high)
	for _, e := range s.values { // runs: cpu
		high = max(high, e/2)
	}
	return high
}

func genericMethod(n int) any {
	return all(
		series[float64]{floats[float64](n)}.largest(-inf),
		series[int32]{ints[int32](n)}.largest(-5),
		series[uint32]{ints[uint32](n)}.largest(5),
	)
}

func reversed[T any](xs []T) []T {
	ys := make([]T, len(xs))
	//par:parallel
	for p, e := range xs { // runs: cpu; never on a device, as no T is a number
		ys[len(xs)-1-p] = e
	}
	return ys
}

func genericOverAnyType(n int) any {
	return all(reversed(drawn(n, "a", "bc", "")), reversed(particles(n)), reversed(make([]struct{}, n)))
}

func namedTypes(n int) any {
	type position int32
	const freezing celsius = 0.5
	u := floats[celsius](n)
	//par:parallel
	for p := range position(n) { // runs: cpu
		u[p] = max(u[p], freezing) * celsius(p)
	}
	return u
}

func localTypesAndConstants(n int) any {
	type pair struct{ a, b int }
	type count = uint16
	const (
		_ = 3 * iota
		step
	)
	u, total := make([]pair, n), count(0)
	//par:reduction sum(total)
	for p := range u { // runs: cpu
		type wrapped struct{ pair }
		const twice = 2 * step
		u[p] = wrapped{pair{p * step, twice}}.pair
		total += count(p)
	}
	return all(u, total)
}

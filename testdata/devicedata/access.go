//go:build !gopar

package main

import (
	"fmt"
	"slices"
	"sort"

	"example.com/user/vec"
)

func byIndex() {
	x, index := ramp(8), []int{5, 2, 7}
	bump(x)
	fmt.Println(x[0], x[len(x)-1], x[index[1]])
	x[3] = -1
	x[4]++
	x[5], x[6] = x[6], x[5]
	bump(x)
	bump(index[1:2])
	fmt.Println(x[index[1]], sum(x))
	k := 1
	k, x[k] = 2, 50
	fmt.Println(sum(x), k, x)
}

func bySubslice() {
	x := ramp(12)
	middle := x[3:6]
	bump(x)
	fmt.Println(middle[1], x[2:][3], middle[:5][4], x[1:3])
	bump(x)
	middle[0] = 7
	x[4:9][2:][1] = 9
	fmt.Println(sum(x), [2]int(middle), *(*[2]int)(x[9:]))
}

type counters struct {
	name string
	n    int
	bins [6]int
}

func (c *counters) third() int { return c.bins[2] }
func (c counters) copied() int { return c.bins[3] }

func byPointer() {
	x := ramp(8)
	p := &x[2]
	bump(x)
	fmt.Println(*p)
	*p = 40
	fmt.Println(sum(x))

	c := &counters{name: "c"}
	bump(c.bins[:])
	fmt.Println(c.third(), c.copied())
	bump(c.bins[:])
	fmt.Println((*counters).copied(c))
	bump(c.bins[:])
	d := *c
	bump(c.bins[:])
	bound := c.copied
	fmt.Println(d.bins, bound())
	*c = counters{n: 1}
	fmt.Println(sum(c.bins[:]))

	var a, b [4]int
	bump(a[:])
	fmt.Println(a == b)
	bump(a[:])
	b = a
	a = [4]int{9}
	fmt.Println(b, sum(a[:]))
}

func byClosure() {
	x := ramp(8)
	get := func(i int) int { return x[i] }
	set := func(i, v int) { x[i] = v }
	step := func() { bump(x) }
	step()
	fmt.Println(get(3))
	set(4, 100)
	step()
	fmt.Println(func() int { return x[4] }())
	for _, f := range []func(){step, func() { x[0]++ }, step, func() { fmt.Println(x[1]) }, func() { clear(x[6:]) }} {
		f()
	}
	fmt.Println(sum(x), apply(bump, x), apply(func(y []int) { bump(y) }, x))
	{
		x := ramp(2) // not the one that get reads
		step()
		fmt.Println(get(5), x)
	}
}

type view interface {
	First() int
	Touch()
}

type deviceView struct{ x []int }

func (v deviceView) First() int { return v.x[0] }
func (v deviceView) Touch()     { bump(v.x) }

type quad [4]int

func (q quad) First() int { return q[0] + sum(q[:]) }
func (q quad) Touch()     {}

func byInterface() {
	x := ramp(8)
	for _, v := range []view{deviceView{x}, plainView{x}, &deviceView{x}, borrowed{deviceView{x}}, borrowed{plainView{x}}, (*quad)(x)} {
		bump(x)
		v.Touch()
		fmt.Println(v.First())
		touch := v.Touch
		bump(x)
		touch()
		fmt.Println(sum(x))
	}
	var boxed any = x
	bump(x)
	fmt.Println(boxed.([]int)[1])
	bump(x)
	switch y := boxed.(type) {
	case []int:
		y[2]++
	}
	byKey := map[string][]int{"x": x}
	bump(x)
	fmt.Println(byKey["x"][2], shown{x})
}

var (
	table  [8]int
	global = ramp(8)
)

func byGlobal() {
	bump(table[:])
	bump(global)
	fmt.Println(table[1], global[1])
	table[2], global[2] = 70, 80
	bump(table[:])
	fmt.Println(slot(2))
	bump(vec.Shared)
	vec.Shared[1]++
	fmt.Println(sum(global), sum(vec.Shared))
	bump(vec.Shared)
	fmt.Println(vec.FirstShared())
}

func byBuiltin() {
	x, y := ramp(8), make([]int, 8)
	bump(x)
	bump(y)
	copy(y[2:], x[:3])
	fmt.Println(sum(y))
	bump(x)
	clear(x[1:3])
	fmt.Println(sum(x), append([]int{1}, x...))
	bump(x)
	_ = append(x[:2], -5)
	fmt.Println(sum(x), min(x[4], x[5]))
}

func byLibrary() {
	x := ramp(9)
	for range 6 {
		bump(x)
	}
	fmt.Println(slices.Max(x))
	bump(x)
	slices.Sort(x)
	bump(x[:4])
	sort.Slice(x, func(i, j int) bool { return x[i] > x[j] })
	bump(x[5:])
	fmt.Println(x)
}

func byHelper() {
	x := ramp(8)
	bump(x)
	fmt.Println(total(x[2:5]))
	bump(x)
	fmt.Println(plainBump(x))
	m := vec.NewMatrix(3, 4)
	bump(m.Data)
	m.Set(1, 2, m.At(2, 3)+5)
	fmt.Println(sum(m.Data))
	hidden := vec.Hide(x)
	bump(x)
	fmt.Println(hidden.At(3))
}

func inHeaders() {
	x := ramp(4)
	for x[0] < 100 {
		bump(x)
	}
	for i := x[1]; i < 2000; i += x[2] {
		bump(x)
	}
	for n := 0; n < 3; x[3], n = n, n+1 {
		if bump(x); n == 1 {
			continue
		}
		fmt.Println(x[3])
	}
	bump(x)
	if x[0] < 0 {
		fmt.Println("negative")
	} else if v := x[1]; v%2 == 0 {
		fmt.Println("even", v)
	} else {
		fmt.Println("odd", v)
	}
	bump(x)
	switch want := 3*(3*x[2]%1009+1)%1009 + 1; bumped(x) + bumped(x) - 2 + want {
	case x[2]:
		fmt.Println("current")
		fallthrough
	default:
		fmt.Println(x[3])
	}
	if y := make([]int, 3); bumped(y) > 0 && y[1] > 0 {
		fmt.Println("made and changed")
	}

	bounds, y := []int{0, 1}, ramp(8)
	bump(bounds)
	//par:region
	{
		//par:parallel
		for i := bounds[0]; i < bounds[1]; i++ { // device
			y[i] += bounds[1]
		}
	}
	fmt.Println(y)
}

func inRanges() {
	x := ramp(4)
	for i, v := range x {
		bump(x)
		if i == 1 {
			continue
		}
		fmt.Println(v)
	}
	y := x
	for _, v := range y {
		y = nil
		bump(x)
		fmt.Println(v)
	}
	a := [3]int{1, 2, 3}
	bump(a[:])
	for _, v := range a {
		bump(a[:])
		fmt.Println(v)
	}
	for _, v := range &a {
		bump(a[:])
		fmt.Println(v)
	}
	for x[0] = range 3 {
		fmt.Println(sum(x))
	}
	for range x[0] {
		bump(x)
	}
	fmt.Println(x)
}

func inMidStatement() {
	x, history := ramp(4), make([]int, 0, 4)
	x[0] = bumped(x)
	x[1] += bumped(x)
	fmt.Println(sum(x) + bumped(x) + sum(x))
	fmt.Println(bumped(x) + x[2])
	history = append(history, bumped(history[:2]), sum(x))
	fmt.Println(sum(history))
	x[3], _ = bumpedTwice(x)
	fmt.Println(sum(x), bumped(x) > 0 && x[0] > 0, bumped(x)+total(x))
}

func inHostLoops() {
	x, g := ramp(16), grid(4, 5)
	bump(x)
	for i := 2; i < 5; i++ {
		x[2*i+1] = x[i-1]
	}
	bump(x)
	for i := 7; i >= 5; i-- {
		x[15-i] += x[i/2]
	}
	bump(x)
	for i, k := 0, 1; i < 3; i++ {
		x[k]++
		k *= 3
	}
	bump(x)
	n := 2
	for i := 0; i < n; i++ {
		x[i]++
		n = 9
	}
	fmt.Println(sum(x))
	for rest := x; len(rest) > 3; rest = rest[3:] {
		rest[0] = 0
	}
	bumpRows(g)
	for _, row := range g[1:] {
		row[0] = row[len(row)-1]
	}
	bumpRows(g)
	for i := range g {
		g[i][i] = 0
		g[0], g[i] = g[i], g[0]
	}
	bumpRows(g)
	fmt.Println(sum(x), g)
}

func inAnnotatedLoops() {
	x, y, to := ramp(8), ramp(8), []int{1, 0, 3, 2, 5, 4, 7, 6}
	bump(x)
	//par:parallel
	for i := range x {
		y[i] = x[i] + 1
	}
	bump(y)
	//par:parallel
	for i := range x { // want a warning
		x[to[i]] = y[i]
	}
	bump(x)
	names := make([]string, len(x))
	//par:region
	{
		//par:parallel
		for i := range x { // want a warning
			names[i] = fmt.Sprint(x[i])
		}
	}
	g := grid(3, 4)
	bumpRows(g)
	//par:parallel
	for i := range g {
		bump(g[i])
	}
	bump(x)
	//par:region
	{
		//par:reduction sum(y[0])
		for i := range x { // device
			y[0] += x[i]
		}
	}
	add(x[1:], x) // overlaps, so it runs in source order
	fmt.Println(names, sum(x), sum(y), g)
}

// The host merges a loop's results into memory that the device may hold, and evaluates its clauses.
func inClauses() {
	x, bins, best, weights := ramp(64), make([]int, 4), []int{0, 0}, [3]int{1, 2, 3}
	for range 2 {
		bump(x)
		bump(bins)
		bump(best)
		bump(weights[:])
		//par:region
		{
			//par:reduction sum(bins)
			for _, v := range x { // device
				bins[v%4]++
			}
			//par:parallel if(best[1] > 0) reduction maxloc(best[0], best[1])
			for i, v := range x { // device
				if v > best[0] {
					best[0], best[1] = v, i
				}
			}
			//par:parallel
			for i, w := range weights { // device
				x[i*weights[0]] += w
			}
		}
		fmt.Println(sum(bins), sum(best), sum(x))
	}
}

func firstOf[S ~[]E, E any](s S, change func(S)) E {
	change(s)
	return s[0]
}

func touchAll[V view](views ...V) (first int) {
	for _, v := range views {
		v.Touch()
		first += v.First()
	}
	return first
}

func inGenericCode() {
	x := ramp(4)
	fmt.Println(firstOf(x, bump), touchAll(deviceView{x}, deviceView{x}), touchAll(plainView{x}))
}

// A guard must leave the panic to the statement, and must not panic for one that does not.
func badSubscripts() {
	x, g := ramp(4), grid(2, 2)
	var c *counters
	k := -1
	bump(x)
	if k >= 0 && g[k][x[k]] > 0 || c != nil && c.bins[1] > 0 {
		fmt.Println("unreachable")
	}
	try(func() {
		bump(x)
		x[0] = g[k+3][0]
	})
	try(func() {
		var v view
		bump(x)
		v.Touch()
	})
	fmt.Println(x)
}

//go:build !gopar

package main

import (
	"fmt"
	"runtime"
)

func swapped() {
	old, cur := ramp(8), make([]int, 8)
	for range 5 {
		add(cur, old)
		old, cur = cur, old
	}
	fmt.Println(old[3], cur)
}

func resliced() {
	all := ramp(12)
	for x := all[:4]; len(x) > 0; x = x[2:min(6, cap(x))] {
		bump(x)
	}
	fmt.Println(all)
}

func appended() {
	x := ramp(2)
	first := x
	for i := range 6 {
		bump(x)
		x = append(x, i)
	}
	fmt.Println(sum(x), first, x)
}

func rowsMoved() {
	g := grid(4, 3)
	bumpRows(g)
	g[0], g[3] = g[3], g[0]
	bumpRows(g)
	dropped := g[1]
	g[1] = ramp(5)
	bumpRows(g)
	g[2] = g[2][1:]
	bump(g[3])
	bumpRows(g[1:])
	fmt.Println(dropped, g)
}

func overlapping() {
	for _, order := range [][3]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
		x := ramp(12)
		views := [][]int{x[:7], x[5:], x[3:9]}
		for _, k := range order {
			bump(views[k])
		}
		add(x[:4], x[8:])
		add(x, x)
		bumpRows([][]int{x[:6], x[6:]})
		fmt.Println(sum(x), x)
	}
}

func neighbours() {
	x := ramp(10)
	bump(x[2:8])
	x[1], x[8] = -1, -8
	bump(x[2:8])
	x[0] = -2
	fmt.Println(x[7], x[8])
	bump(x[1:9])
	fmt.Println(x)

	bytes := make([]byte, 9)
	//par:region
	for range 2 {
		//par:parallel
		for i := 1; i < 6; i++ { // device
			bytes[i] += byte(i)
		}
		bytes[0]++
		bytes[6]++
	}
	fmt.Println(bytes, string(bytes[1:2]) == "\x02")
}

type particle struct {
	alive bool
	x     float64
	tag   int8
	trail [3]int16
	grid  [2][2]float32
}

func partialWrites() {
	x, ps := ramp(9), make([]particle, 4)
	for i := range ps {
		ps[i] = particle{x: float64(i), tag: int8(i + 1)}
	}
	//par:region
	{
		//par:parallel
		for i := range x { // device
			if i%3 == 0 {
				x[i] = -i
			}
		}
		//par:parallel
		for i := range ps { // device
			ps[i].x = 0.5
		}
		ps[2].tag = 9
		p := &ps[1]
		fmt.Println(p.x, p.tag)
	}
	fmt.Println(x, ps)
}

func hints() {
	a, b, t, scratch, hostOnly := ramp(6), ramp(6), ramp(6), ramp(6), ramp(3)
	//par:region in(a) out(t, hostOnly) inout(b) local(scratch)
	{
		hostOnly[1] = 50
		//par:parallel
		for i := 1; i < 4; i++ { // device
			scratch[i] = a[i] * 2
			t[i] = scratch[i] + b[i]
			b[i]++
		}
	}
	fmt.Println(a, b, t, hostOnly)
}

func deep(n int, f func()) int {
	var pad [128]int
	if pad[n%128] = n; n == 0 {
		f()
		return 0
	}
	return deep(n-1, f) + pad[n%128]
}

func onStack(seed, depth int) int {
	var a [16]int
	a[3] = seed
	//par:region
	{
		//par:parallel
		for i := range a { // device
			a[i] += i
		}
	}
	if depth > 0 {
		a[0] = onStack(seed+1, depth-1) % 1000
	}
	return sum(a[:])
}

func movingStack() {
	done := make(chan int)
	go func() {
		first := onStack(1, 60)
		deep(500, runtime.GC)
		done <- first + onStack(2, 1) + onStack(3, 1)
	}()
	fmt.Println(<-done)
}

func collected() {
	total := 0
	for round := range 12 {
		x := make([]int, 1<<13)
		x[0] = round
		if round%2 == 0 {
			//par:resident(x)
		}
		bump(x)
		total += sum(x)
		runtime.GC()
	}
	fmt.Println(total)
}

func layout() {
	ps := make([]particle, 5)
	ps[3].alive, ps[3].trail[2] = true, 7
	//par:region
	{
		//par:parallel
		for i := range ps { // device
			ps[i].alive = !ps[i].alive
			ps[i].tag -= int8(i)
			ps[i].trail[1] = ps[i].trail[2] + 1
			ps[i].grid[1][0] = float32(i) / 2
		}
	}
	fmt.Println(ps[3].grid[1], ps)
}

func ragged() {
	g := [][]int{nil, {1}, {}, ramp(7), nil, ramp(2)}
	bumpRows(g)
	bumpRows(nil)
	bumpRows([][]int{nil, {}})
	bump(nil)
	fmt.Println(g, g[0] == nil, g[2] == nil)
}

//par:region
func gather(dst, src, index []int) {
	//par:parallel
	for i := range dst { // device
		dst[i] = src[index[i]] / (src[index[i]] - 1)
	}
}

func failedChecks() {
	for _, index := range [][]int{{2, 3, 9, 4, -1, 0}, {2, 3, 4, 0, 9, 0}, {5, 4, 3, 2, 1, 1}} {
		src, dst := ramp(6), make([]int, 6)
		try(func() {
			bump(src)
			gather(dst, src, index)
		})
		fmt.Println(src, dst[:2], sum(src))
	}
}

func marks() {
	w := ramp(6)
	g := struct{ rows [][]int }{grid(2, 3)}
	//par:resident(w, g)
	bump(w)
	bumpRows(g.rows)
	//par:get_actual(w, g.rows)
	fmt.Println(shown{w}, shown{g.rows[1]})
	view(plainView{w}).Touch()
	view(plainView{g.rows[1]}).Touch()
	//par:actual(w[:1], g)
	bumpRows(g.rows)
	fmt.Println(sum(w), g.rows[1][0])

	// A region's loop needs no mark, even if it stays on the CPU.
	byKey, seen := map[int][]int{0: w}, make([]int, len(w))
	bump(w)
	//par:region
	{
		//par:parallel independent
		for i := range seen { // want a warning
			seen[i] = byKey[0][i]
		}
	}
	fmt.Println(seen)

	// Without resident, the marks change nothing.
	x := ramp(4)
	bump(x)
	//par:actual(x)
	bump(x)
	//par:get_actual(x[1])
	fmt.Println(x)
}

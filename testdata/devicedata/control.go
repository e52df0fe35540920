//go:build !gopar

package main

import (
	"fmt"
	"iter"
	"runtime"
	"sync"
)

func jumps() {
	x := ramp(4)
	tries := 0
again:
	for i := 0; i < x[0]%5; i++ {
		x[1]++
	}
outer:
	for round := range 4 {
		//par:region
		for {
			//par:parallel
			for i := range x { // device
				x[i] += round + 1
			}
			switch {
			case round == 0:
				continue outer
			case tries == 0:
				tries++
				goto again
			case tries == 1:
				goto done
			}
			break outer
		}
	}
done:
	fmt.Println(x)
}

func filled() (a [4]int) {
	bump(a[:])
	return
}

func replaced() (a [4]int) {
	bump(a[:])
	return [4]int{1, 2}
}

func seenByDefers(x []int) (first int) {
	defer func() { first += x[0] }()
	defer fmt.Println(x)
	for i := range 2 {
		defer fmt.Println(i, shown{x})
	}
	bump(x)
	defer fmt.Println(x[1])
	defer bump(x)
	bump(x)
	return x[2]
}

func returns() {
	x := ramp(4)
	fmt.Println(filled(), replaced(), seenByDefers(x))
}

func bumpAndPanic(x []int) {
	bump(x)
	panic("after the kernel")
}

func recovers(x []int) (first int) {
	defer func() {
		fmt.Println(recover())
		first = x[0]
	}()
	bumpAndPanic(x)
	return -1
}

func panics() {
	x := ramp(4)
	fmt.Println(recovers(x))
	try(func() { bumpAndPanic(x) })
	fmt.Println(sum(x), x)
}

func exits() {
	x, done := ramp(4), make(chan int)
	go func() {
		defer func() { done <- x[0] }()
		bump(x)
		runtime.Goexit()
	}()
	fmt.Println(<-done, x)
}

func elementsOf(x []int) iter.Seq[int] {
	return func(yield func(int) bool) {
		defer func() { fmt.Println("iterator ends at", x[0]) }()
		for i := 0; i < len(x) && yield(x[i]); i++ {
			x[0]++
		}
	}
}

func iterators() {
	x := ramp(4)
	bump(x)
	for v := range elementsOf(x) {
		bump(x)
		//par:region
		{
			//par:parallel
			for i := range x { // device
				x[i] += v
			}
		}
		if v > 100 {
			break
		}
	}
	next, stop := iter.Pull(elementsOf(x))
	defer stop()
	for range 2 {
		bump(x)
		fmt.Println(next())
	}
}

func channels() {
	x, turn, back := ramp(4), make(chan int), make(chan int)
	go func() {
		for range turn {
			x[0] += x[1]
			bump(x)
			back <- 0
		}
	}()
	//par:region
	for range 3 {
		//par:parallel
		for i := range x { // device
			x[i]++
		}
		select {
		case turn <- 0:
		}
		<-back
	}
	close(turn)
	fmt.Println(sum(x))

	// Only the loop's own receive tells the sender that an iteration is over.
	jobs := make(chan []int)
	go func() {
		defer close(jobs)
		y := ramp(3)
		jobs <- y
		jobs <- nil
		fmt.Println(y)
	}()
	for job := range jobs {
		bump(job)
	}
}

func goStatements() {
	x := ramp(4)
	var wg sync.WaitGroup
	bump(x)
	wg.Add(1)
	go func() {
		defer wg.Done()
		x[0] += x[3]
	}()
	wg.Wait()
	bump(x)
	wg.Go(func() { bump(x) })
	wg.Wait()
	fmt.Println(sum(x))
}

func locks() {
	x, ones := ramp(4), []int{1, 1, 1, 1}
	var (
		mu sync.Mutex
		wg sync.WaitGroup
	)
	for range 4 {
		wg.Go(func() {
			for range 5 {
				mu.Lock()
				add(x, ones)
				mu.Unlock()
			}
			mu.Lock()
			defer mu.Unlock()
			add(x, ones)
		})
	}
	wg.Wait()
	fmt.Println(x)
}

func manyGoroutines() {
	x, shared := ramp(40), ramp(5)
	var wg sync.WaitGroup
	for k := range 8 {
		wg.Go(func() {
			part := x[5*k : 5*k+5]
			for range 4 {
				bump(part)
				add(part, shared)
				part[0]++
			}
		})
	}
	wg.Wait()
	fmt.Println(x)
}

//par:region
func halves(x []int) int {
	if len(x) < 2 {
		return x[0]
	}
	bump(x)
	return halves(x[:len(x)/2]) + halves(x[len(x)/2:])
}

func nestedRegions() {
	x := ramp(8)
	//par:region
	{
		fmt.Println(halves(x))
		bump(x)
		fmt.Println(plainBump(x))
		func() {
			//par:parallel
			for i := range x {
				x[i]--
			}
		}()
	}
	fmt.Println(x)

	// The second time the rows are the same, so the loop stays on the CPU while its callee does not.
	for _, g := range [][][]int{grid(2, 3), {x, x}} {
		bump(x)
		//par:region
		{
			//par:parallel
			for i := range g { // device
				bump(g[i])
				g[i][0]++
			}
		}
		fmt.Println(g)
	}
}

type buffers struct{ current, old []int }

func (b *buffers) step() int {
	bump(b.current)
	b.current, b.old = b.old, b.current
	return 0
}

func elementAt(x []int, i int) int { return x[i] }

func swappedByCallee() {
	b := &buffers{[]int{10}, []int{20}}
	fmt.Println(elementAt(b.current[:1], b.step()))
}

func arrayInHeader() {
	for a, i := [4]int{}, 0; i < 3; i++ {
		bump(a[:])
		if i == 2 {
			fmt.Println(a)
		}
	}
	for _, x := range ramp(2) {
		if bump([]int{x}); x > 0 {
			return
		} else {
			continue
		}
	}
}

//go:build !gopar

package main

import (
	"runtime"
	"slices"
	"sync"
)

// Panics, Goexit, and loops that meet in the worker pool.

func init() {
	register(
		firstPanicWins, firstPanicCountingDown, panicKeepsItsIdentity, runTimeErrors, panicWithNil,
		divisionByZeroInVectorLoop, panicLeavesNoWriter, panicInNestedCall, goexitEndsTheCaller,
		bodyCallsParallelFunction, parallelRecursion, parallelInsideParallel, manyCallers,
		duringInitialisation, afterGOMAXPROCSChanges,
	)
}

type rejection struct{ at int }

// copyPositives panics at each element that is negative.
func copyPositives(u, xs []float64) {
	//par:parallel
	for p, e := range xs { // runs: cpu
		if e < 0 {
			panic(rejection{p})
		}
		u[p] = e
	}
}

func firstPanicWins(n int) any {
	xs, first := spoiled(n)
	u, next := make([]float64, n), make([]float64, n)
	failure := caught(func() { copyPositives(u, xs) })
	copyPositives(next, positives[float64](n))
	return all(failure, u[:first], next)
}

func firstPanicCountingDown(n int) any {
	u := make([]int, n)
	failure := caught(func() {
		//par:parallel
		for p := n - 1; p >= 0; p-- { // runs: cpu
			if p < n/2 {
				panic(p)
			}
			u[p] = p
		}
	})
	return all(failure, u[n/2:])
}

func panicKeepsItsIdentity(n int) (same any) {
	values := make([]*rejection, n+1)
	for p := n / 2; p <= n; p++ {
		values[p] = &rejection{}
	}
	defer func() { same = recover() == any(values[n/2]) }()
	//par:parallel
	for _, value := range values { // runs: cpu
		if value != nil {
			panic(value)
		}
	}
	return "no panic"
}

// Every iteration from the middle on fails, each with a different runtime.Error.
func runTimeErrors(n int) any {
	const kinds = 7
	var failures []any
	short, boxed := []int{1, 2}, any("text")
	var absent *rejection
	for firstKind := range kinds {
		u := make([]int, n)
		failure := caught(func() {
			//par:parallel
			for p := range u { // runs: cpu
				u[p] = p
				if p < n/2 {
					continue
				}
				switch (p - n/2 + firstKind) % kinds {
				case 0:
					u[p] = short[p+2]
				case 1:
					u[p] = len(short[:p+3])
				case 2:
					u[p] /= len(short) - 2
				case 3:
					u[p] <<= -p - 1
				case 4:
					u[p] = absent.at
				case 5:
					u[p] = boxed.(int)
				case 6:
					u[p] = len(make([]int, -p-1))
				}
			}
		})
		failures = append(failures, failure, u[:n/2])
	}
	return failures
}

func panicWithNil(n int) any {
	return caught(func() {
		//par:parallel
		for p := range n { // runs: cpu
			if p == n/2 {
				panic(nil)
			}
		}
	})
}

func divisionByZeroInVectorLoop(n int) any {
	u, divisors := ints[int32](n+1), drawn[int32](n+1, 3, -5)
	divisors[n/2], divisors[n] = 0, 0
	failure := caught(func() {
		//par:parallel
		for p := range u { // runs: cpu
			u[p]++
			u[p] /= divisors[p]
		}
	})
	return all(failure, u[:n/2+1])
}

func panicLeavesNoWriter(n int) any {
	u, xs := make([]float64, n+1), positives[float64](n+1)
	xs[n/50] = -1
	failure := caught(func() { copyPositives(u, xs) })
	justAfter := slices.Clone(u)
	for range 20 {
		runtime.Gosched()
	}
	return all(failure, slices.Equal(u, justAfter))
}

func panicInNestedCall(n int) any {
	rows, cols := shape(n)
	xs, first := spoiled(rows * cols)
	u := make([]float64, len(xs))
	failure := caught(func() {
		//par:parallel
		for p := range rows { // runs: cpu
			copyPositives(u[p*cols:(p+1)*cols], xs[p*cols:(p+1)*cols])
		}
	})
	return all(failure, u[:first])
}

func goexitEndsTheCaller(n int) any {
	fill := func(u []int, stop int) {
		//par:parallel
		for p := range u { // runs: cpu
			if p >= stop {
				runtime.Goexit()
			}
			u[p] = p
		}
	}
	u, next, outcome := make([]int, n), make([]int, n), make(chan any)
	go func() {
		returned := false
		defer func() { outcome <- all(returned, recover()) }()
		fill(u, n/2)
		returned = true
	}()
	ending := <-outcome
	fill(next, n)
	return all(ending, u[:n/2], next)
}

func bodyCallsParallelFunction(n int) any {
	a, b := grid[float32](n), grid[float32](n)
	//par:parallel
	for p := range a { // runs: cpu
		scale(a[p], b[p])
	}
	return a
}

func leafSum(depth, seed int) (total int) {
	if depth == 0 {
		return seed * seed
	}
	//par:reduction sum(total)
	for branch := range 3 { // runs: cpu
		total += leafSum(depth-1, 3*seed+branch)
	}
	return total
}

func parallelRecursion(n int) any { return leafSum(min(n/8, 5), n) }

func parallelInsideParallel(n int) any {
	m := grid[float64](n)
	//par:parallel
	for p := range m { // runs: cpu
		//par:parallel
		for q := range m[p] { // runs: nested
			m[p][q] += float64(p * q)
		}
	}
	return m
}

func manyCallers(n int) any {
	results := make([]any, 8)
	var callers sync.WaitGroup
	for caller := range results {
		xs, complete := positives[float64](n), n
		if caller%3 == 0 {
			xs, complete = spoiled(n)
		}
		callers.Go(func() {
			u := make([]float64, n)
			results[caller] = all(caught(func() { copyPositives(u, xs) }), u[:complete])
		})
	}
	callers.Wait()
	return results
}

func squares(n int) []int {
	u := make([]int, n)
	//par:parallel
	for p := range u { // runs: cpu
		u[p] = p * p
	}
	return u
}

var squaresFromInitialiser, squaresFromInit = squares(50000), []int(nil)

func init() { squaresFromInit = squares(50000) }

func duringInitialisation(n int) any { return all(squaresFromInitialiser[:n], squaresFromInit[:n]) }

func afterGOMAXPROCSChanges(n int) any {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	few := squares(n)
	runtime.GOMAXPROCS(5)
	return all(few, squares(n))
}

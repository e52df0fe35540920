//go:build !gopar

package main

import "fmt"

// In source order each of these loops leaves base+p in u[p]. In any other order some
// element gets another value that is at least base, so no value can pass for an index.
const (
	size  = 400_000
	base  = 1_000_000
	stale = 7_000_000
)

func chain() (u, previous []int) {
	u, previous = make([]int, size), make([]int, size)
	for p := range u {
		u[p], previous[p] = stale, p-1
	}
	u[0] = base
	return u, previous
}

func wrongIndependent() {
	u, previous := chain()
	//par:parallel independent
	for p := 1; p < size; p++ {
		u[p] = u[previous[p]] + 1
	}
	fmt.Println(u[size-1])
}

func wrongPure() {
	u, previous := chain()
	Tabulate(u, func(p int) int { return u[previous[p]] + 1 })
	fmt.Println(u[size-1])
}

// Tabulate is exported, so that f cannot be known.
func Tabulate(u []int, f func(int) int) {
	//par:parallel pure(f)
	for p := 1; p < len(u); p++ {
		u[p] = f(p)
	}
}

func wrongPrivate() {
	u, parity, work := make([]int, size), make([]int, size), []int{base, stale}
	for p := range parity {
		parity[p] = p % 2
	}
	//par:parallel private(work)
	for p := range u {
		work[1-parity[p]] = base + p + 1
		u[p] = work[parity[p]]
	}
	fmt.Println(u[size-1])
}

func honestIndependent() {
	u, previous := chain()
	//par:parallel independent
	for p := 1; p < size; p++ {
		u[previous[p]] += p
	}
	fmt.Println(u[size-2])
}

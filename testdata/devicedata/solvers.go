//go:build !gopar

package main

import (
	"fmt"
	"math"

	"example.com/user/solver"
	"example.com/user/sparse"
	"example.com/user/vec"
)

// size is that of every solver's arrays, in elements of 8 bytes. The test knows it.
const size = 4096

func jacobi(iterations int) {
	const n = 64
	a, b := make([][]float64, n), make([][]float64, n)
	for i := range n {
		a[i], b[i] = make([]float64, n), make([]float64, n)
		for j := range n {
			b[i][j] = float64(3 + i + j)
		}
	}
	for it := range iterations {
		eps := 0.0
		//par:region
		{
			//par:reduction max(eps)
			for i := 1; i < n-1; i++ { // device
				for j := 1; j < n-1; j++ {
					eps = max(eps, math.Abs(b[i][j]-a[i][j]))
					a[i][j] = b[i][j]
				}
			}
		}
		fmt.Printf("%d %g\n", it, eps)
		//par:region
		{
			//par:parallel
			for i := 1; i < n-1; i++ { // device
				for j := 1; j < n-1; j++ {
					b[i][j] = (a[i-1][j] + a[i][j-1] + a[i][j+1] + a[i+1][j]) / 4
				}
			}
		}
	}
	fmt.Println(b[n/2])
}

func conjugateGradients(iterations int) {
	a := sparse.Laplacian(size)
	b := make([]float64, size)
	for i := range b {
		b[i] = float64(i % 7)
	}
	report := func(it int, residual float64) { fmt.Printf("%d %.6g\n", it, residual) }
	for _, m := range []solver.Preconditioner{solver.Identity{}, sparse.NewJacobi(a), solver.Func(vec.Halve)} {
		x, history := solver.CG(a, m, b, iterations, report)
		fmt.Printf("%.6g %d\n", x[size/2], len(history))
	}
}

type stepper[T any] struct {
	state []int
	hook  func([]int)
}

func (s *stepper[T]) Step() { bump(s.state) }

// steps reaches its kernels through each kind of function value.
func steps(iterations int) {
	s := &stepper[string]{state: ramp(size), hook: bump}
	literal, bound := func() { bump(s.state) }, vec.Counter{X: s.state}.Increment
	all := []func(){literal, bound}
	var generic interface{ Step() } = s
	for _, weight := range ramp(iterations) {
		for _, step := range all {
			step()
		}
		s.hook(s.state)
		generic.Step()
		fmt.Println(weight + sum(s.state)/sum(s.state[:9]))
	}
}

// probe reads and writes single elements between kernels.
func probe(iterations int) {
	m := vec.NewMatrix(64, size/64)
	x := m.Data
	for it := range iterations {
		bump(x)
		x[it] = x[size-1] + m.At(3, it)
		x[0] = sum(x) % 100
	}
	fmt.Println(sum(x))
}

// boundary has the host set the ends of a vector between kernels.
func boundary(iterations int) {
	x, width := ramp(size), 4
	for range iterations {
		bump(x)
		for i := range width {
			x[i] = x[len(x)-1-i]
		}
	}
	fmt.Println(sum(x))
}

// resident keeps weights on the device while code runs that has no twin.
func resident(iterations int) {
	weights := ramp(size)
	//par:resident(weights)
	for range iterations {
		fmt.Println(apply(func([]int) { fmt.Println(sum(weights)) }, ramp(3)), shown{ramp(1)})
	}
}

//go:build !gopar

// Factorise solves a dense linear system by LU factorisation with partial pivoting.
package main

import (
	"errors"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"slices"
)

type Matrix [][]float64

func (a Matrix) Clone() Matrix {
	b := make(Matrix, len(a))
	//par:parallel
	for i, row := range a {
		b[i] = slices.Clone(row)
	}
	return b
}

// Factor overwrites a with L and U, and returns where each row came from.
func (a Matrix) Factor() (origin []int, err error) {
	n := len(a)
	origin = make([]int, n)
	for i := range origin {
		origin[i] = i
	}
	for k := range n {
		pivot, largest := k, 0.0
		//par:reduction maxloc(largest, pivot)
		for i := k; i < n; i++ {
			if v := math.Abs(a[i][k]); v > largest {
				largest, pivot = v, i
			}
		}
		if largest == 0 {
			return nil, errors.New("the matrix is singular")
		}
		a[k], a[pivot] = a[pivot], a[k]
		origin[k], origin[pivot] = origin[pivot], origin[k]

		//par:parallel
		for i := k + 1; i < n; i++ {
			a[i][k] /= a[k][k]
			for j := k + 1; j < n; j++ {
				a[i][j] -= a[i][k] * a[k][j]
			}
		}
	}
	return origin, nil
}

// Solve returns x for each right-hand side b of Ax = b, given A's factors.
func (lu Matrix) Solve(origin []int, sides Matrix) Matrix {
	n := len(lu)
	solutions := make(Matrix, len(sides))
	//par:parallel
	for s, b := range sides {
		x := make([]float64, n)
		for i := range n {
			x[i] = b[origin[i]]
			for j := range i {
				x[i] -= lu[i][j] * x[j]
			}
		}
		for i := n - 1; i >= 0; i-- {
			for j := i + 1; j < n; j++ {
				x[i] -= lu[i][j] * x[j]
			}
			x[i] /= lu[i][i]
		}
		solutions[s] = x
	}
	return solutions
}

// Residual returns the largest element of |Ax - b|.
func (a Matrix) Residual(x, b []float64) (worst float64) {
	//par:reduction max(worst)
	for i, row := range a {
		r := -b[i]
		for j, v := range row {
			r += v * x[j]
		}
		worst = max(worst, math.Abs(r))
	}
	return worst
}

func random(rng *rand.Rand, rows, cols int) Matrix {
	a := make(Matrix, rows)
	for i := range a {
		for range cols {
			a[i] = append(a[i], rng.Float64()-0.5)
		}
	}
	return a
}

func main() {
	const n = 400
	rng := rand.New(rand.NewPCG(3, 4))
	a, sides := random(rng, n, n), random(rng, 8, n)
	lu := a.Clone()
	origin, err := lu.Factor()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("first pivots:", origin[:8])
	for s, x := range lu.Solve(origin, sides) {
		fmt.Println("x[0] =", x[0], "residual", a.Residual(x, sides[s]))
	}
}

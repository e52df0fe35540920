//go:build !gopar

// Package solver has no directive. Its constraint alone gets it a twin, which keeps the vectors on the device.
package solver

import (
	"math"

	"example.com/user/vec"
)

// Operator is a symmetric, positive definite matrix.
type Operator interface {
	Size() int
	Multiply(y, x []float64)
}

// Preconditioner approximates an inverse.
type Preconditioner interface {
	Apply(z, r []float64) error
}

// Identity does nothing to help.
type Identity struct{}

// Apply copies r.
func (Identity) Apply(z, r []float64) error {
	vec.Axpby(1, r, 0, z)
	return nil
}

// Func makes a function a Preconditioner.
type Func func(z, r []float64)

// Apply calls f.
func (f Func) Apply(z, r []float64) error {
	f(z, r)
	return nil
}

func norm(x []float64) float64 { return math.Sqrt(vec.Dot(x, x)) }

// CG runs the method of conjugate gradients. It also returns the residual of each iteration.
func CG(a Operator, m Preconditioner, b []float64, iterations int, report func(int, float64)) (x, history []float64) {
	n := a.Size()
	x, r, z, p, q := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	copy(r, b)
	previous := math.Inf(1)
	for it := 0; it < iterations && norm(r) > 0 && a.Size() == n; it++ {
		if err := m.Apply(z, r); err != nil {
			return nil, nil
		}
		rho := vec.Dot(r, z)
		vec.Axpby(1, z, rho/previous, p)
		a.Multiply(q, p)
		alpha := vec.Dot(r, z) / vec.Dot(p, q)
		vec.Axpby(alpha, p, 1, x)
		vec.Axpby(-alpha, q, 1, r)
		history, previous = append(history, norm(r)), rho
		report(it, history[it])
	}
	return x, history
}

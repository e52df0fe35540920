//go:build !gopar

package main

import (
	"context"
	"errors"
	"fmt"
)

// Jumps, per-iteration variables, and leaving a loop under cancel.

func init() {
	register(
		closurePerIteration, addressPerIteration, plainContinue, labelledContinue, directiveAfterLabel,
		breakInSwitch, innerJumps, gotoInsideBody, deferInsideLiteral, loopInsideOtherStatements,
		cancelWithError, cancelWithBreak, cancelCountingDown, cancelWithNamedResults, cancelToOuterLabel,
		cancelKeepsOuterCounter, cancelWithReduction, cancelBeforePanic, cancelByContext,
	)
}

func closurePerIteration(n int) any {
	jobs, results := make([]func() int, n), make([]int, n)
	//par:parallel
	for p := 0; p < n; p++ { // runs: cpu
		square := p * p
		jobs[p] = func() int { return p + square }
	}
	for p, job := range jobs {
		results[p] = job()
	}
	return results
}

func addressPerIteration(n int) any {
	xs, indices, values := ints[int](n), make([]*int, n), make([]*int, n)
	//par:parallel
	for p, e := range xs { // runs: cpu
		indices[p], values[p] = &p, &e
	}
	return all(indices, values)
}

func plainContinue(n int) any {
	u := floats[float32](n)
	//par:parallel
	for p := range u { // runs: cpu
		if u[p] < 0 {
			continue
		}
		u[p] *= 2
	}
	return u
}

func labelledContinue(n int) any {
	m := grid[float64](n)
	//par:parallel
rows:
	for p := range m { // runs: cpu
		for q := range m[p] {
			if m[p][q] > 90 {
				continue rows
			}
			m[p][q] = 0
		}
		m[p][0] = 1
	}
	return m
}

func directiveAfterLabel(n int) any {
	prime := make([]bool, n)
candidates:
	//par:parallel
	for p := 2; p < n; p++ { // runs: cpu
		for d := 2; d*d <= p && d < 20; d++ {
			if p%d == 0 {
				continue candidates
			}
		}
		prime[p] = true
	}
	return prime
}

func breakInSwitch(n int) any {
	u := below[int](n, 5)
	//par:parallel
	for p := range u { // runs: cpu
		switch u[p] {
		case 0, 1:
			if p%2 == 0 {
				break
			}
			u[p] = 10
			fallthrough
		case 2:
			u[p] += 20
		case 3:
			continue
		}
		u[p] += 100
	}
	return u
}

func innerJumps(n int) any {
	u := below[int](n, 30)
	//par:parallel
	for p := range u { // runs: cpu
	search:
		for a := range 4 {
			for b := range 4 {
				if b > a {
					break
				}
				if a*b >= u[p] {
					u[p] = -a
					break search
				}
			}
		}
	}
	return u
}

func gotoInsideBody(n int) any {
	u := below[int](n, 100)
	//par:parallel
	for p := range u { // runs: cpu
		if u[p] == 0 {
			goto done
		}
	again:
		if u[p]%2 == 0 {
			u[p] /= 2
			goto again
		}
	done:
		u[p]++
	}
	return u
}

func deferInsideLiteral(n int) any {
	u, divisors := ints[int](n), below[int](n, 50)
	//par:parallel
	for p := range u { // runs: cpu
		u[p] = func() (quotient int) {
			defer func() {
				if recover() != nil {
					quotient = -1
				}
			}()
			return u[p] / divisors[p]
		}()
	}
	return u
}

func loopInsideOtherStatements(n int) any {
	u, round := make([]int, n), 0
again:
	switch round++; round {
	case 1:
		//par:parallel
		for p := range u { // runs: cpu
			u[p] += p
		}
		goto again
	default:
		if round > 2 {
			goto done
		}
		//par:parallel
		for p := range u { // runs: cpu
			u[p] *= 3
		}
		goto again
	}
done:
	return u
}

var errNegative = errors.New("negative")

// spoiled returns n positive values of which several from the middle on are
// negated, and the position of the first of those.
func spoiled(n int) (xs []float64, first int) {
	xs = positives[float64](n)
	for p := n / 2; p < n; p += n/9 + 1 {
		xs[p] = -xs[p]
	}
	return xs, n / 2
}

func cancelWithError(n int) any {
	invert := func(u, xs []float64) (int, error) {
		//par:parallel cancel
		for p, e := range xs { // runs: cpu
			if e < 0 {
				return p, fmt.Errorf("element %d is %g: %w", p, e, errNegative)
			}
			u[p] = 1 / e
		}
		return len(xs), nil
	}
	xs, first := spoiled(n)
	u, w := make([]float64, n), make([]float64, n)
	at, err := invert(u, xs)
	count, none := invert(w, positives[float64](n))
	return all(at, fmt.Sprint(err), errors.Is(err, errNegative), u[:first], count, none == nil, w)
}

func cancelWithBreak(n int) any {
	xs, first := spoiled(n)
	u := make([]float64, n)
	//par:parallel cancel
	for p := range xs { // runs: cpu
		if xs[p] < 0 {
			break
		}
		u[p] = xs[p]
	}
	return u[:first]
}

func cancelCountingDown(n int) any {
	xs, _ := spoiled(n)
	//par:parallel cancel
	for p := n - 1; p >= 0; p-- { // runs: cpu
		if xs[p] < 0 {
			return p
		}
	}
	return -1
}

func cancelWithNamedResults(n int) any {
	find := func(xs []float64) (at int, err error) {
		at = -1
		defer func() { at *= 10 }()
		//par:parallel cancel
		for p, e := range xs { // runs: cpu
			if e < 0 {
				return p, errors.New("found")
			}
			if e > 2 {
				return
			}
		}
		return -2, nil
	}
	xs, _ := spoiled(n)
	at, err := find(xs)
	bare, none := find(append(positives[float64](n), 3, -1))
	return all(at, fmt.Sprint(err), bare, fmt.Sprint(none))
}

func cancelToOuterLabel(n int) any {
	xs, _ := spoiled(n)
	finished := 0
rounds:
	for round := range 5 {
		//par:parallel cancel
		for _, e := range xs { // runs: cpu
			if round == 2 && e < 0 {
				break rounds
			}
		}
		finished++
	}
	return finished
}

func cancelKeepsOuterCounter(n int) any {
	xs, _ := spoiled(n)
	var p int
	//par:parallel cancel
	for p = 0; p < len(xs); p++ { // runs: cpu
		if xs[p] < 0 {
			break
		}
	}
	return p
}

func cancelWithReduction(n int) any {
	xs, _ := spoiled(n)
	count := 0
	//par:parallel cancel reduction(+:count)
	for _, e := range xs { // runs: cpu
		if e < 0 {
			break
		}
		count++
	}
	return count
}

// The source never reaches the index that is out of range, so no panic may surface.
func cancelBeforePanic(n int) any {
	xs, _ := spoiled(n + 1)
	//par:parallel cancel
	for p := range 2*n + 50 { // runs: cpu
		if xs[p] < 0 {
			return p
		}
	}
	return -1
}

func cancelByContext(n int) any {
	double := func(ctx context.Context, u []int) error {
		//par:parallel cancel
		for p := range u { // runs: cpu
			if err := ctx.Err(); err != nil {
				return err
			}
			u[p] *= 2
		}
		return nil
	}
	ctx, cancel := context.WithCancel(context.Background())
	u := ints[int](n)
	before := double(ctx, u)
	cancel()
	return all(fmt.Sprint(before), fmt.Sprint(double(ctx, u)), u)
}

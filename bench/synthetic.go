package main

import (
	"fmt"
	"strconv"
	"strings"
)

// loopShapes are functions with one annotated loop each. $T stands for an
// element type and $N for a number that makes each copy different.
var loopShapes = []string{`
func scale$N(x, y []$T, alpha $T) {
	//par:parallel
	for i := range x {
		y[i] += alpha*x[i] + $N
	}
}`, `
func dot$N(x, y []$T) (sum $T) {
	//par:reduction sum(sum)
	for i := range x {
		sum += x[i] * (y[i] - $N)
	}
	return sum
}`, `
func peak$N(grid [][]$T) (peak $T) {
	//par:reduction max(peak)
	for i := range grid {
		for j := range grid[i] {
			peak = max(peak, grid[i][j]*$N)
		}
	}
	return peak
}`, `
func smooth$N(next, u [][]$T, rows, cols int) {
	//par:parallel
	for i := 1; i < rows-1; i++ {
		for j := 1; j < cols-1; j++ {
			next[i][j] = u[i-1][j] + u[i+1][j] + u[i][j-1] + u[i][j+1] - $N*u[i][j]
		}
	}
}`, `
func multiply$N(c, a, b []$T, n int) {
	//par:parallel
	for i := range n {
		for j := range n {
			sum := $T($N)
			for k := range n {
				sum += a[i*n+k] * b[k*n+j]
			}
			c[i*n+j] = sum
		}
	}
}`, `
func square$N(v $T) $T { return v*v + $N }

func clamp$N(x []$T, limit $T) {
	//par:parallel
	for i, v := range x {
		if v > limit {
			x[i] = limit
		} else {
			x[i] = square$N(v)
		}
	}
}`, `
type particle$N struct{ position, velocity $T }

func move$N(particles []particle$N) {
	//par:parallel schedule(dynamic)
	for i := range particles {
		p := &particles[i]
		p.position += p.velocity * $N
	}
}`}

// syntheticPackage returns a package with that many annotated loops. They share
// one file, where work that grows faster than the loops shows most.
func syntheticPackage(loops int) sources {
	// The two lengths share no factor, so every shape meets every type.
	elementTypes := []string{"float32", "float64", "int32", "int64"}
	text := []byte("//go:build !gopar\n\npackage synthetic\n")
	for i := range loops {
		fill := strings.NewReplacer("$T", elementTypes[i%len(elementTypes)], "$N", strconv.Itoa(i+1))
		text = fmt.Appendln(text, fill.Replace(loopShapes[i%len(loopShapes)]))
	}
	return sources{"loops.go": text}
}

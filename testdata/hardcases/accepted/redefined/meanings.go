// Package redefined gives new meanings to predeclared names, and takes the
// names of packages that generated code imports. No loop is in this file.
package redefined

type float32 = float64

func len(xs []float64) int { return cap(xs) / 2 }

func min(a, b float64) float64 { return a - b }

const (
	gopar, par, runtime, unsafe, math, builtin, cpu = 1, 2, 3, 4, 5, 6, 7
	max, make, copy, new, true, nil                 = 8, 9, 10, 11, 12, 13
)

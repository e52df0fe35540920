//go:build !gopar

//go:generate go tool gopar

package main

import "fmt"

// printIteration is the monitor of -v. It has a twin, so that the solver knows
// that it looks at no vector, and can leave those on a GPU.
func printIteration(iteration int, residual float64) bool {
	fmt.Printf("iteration=%d residual=%.6e\n", iteration, residual)
	return true
}

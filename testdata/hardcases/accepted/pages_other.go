//go:build !(linux || darwin)

package main

// beforeForbiddenPage leaves xs where it is: package syscall cannot protect a page here.
func beforeForbiddenPage(xs []float32) (moved []float32, release func()) {
	return xs, func() {}
}

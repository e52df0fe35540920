//go:build (amd64 || arm64) && gc && !purego

package goroutine

// id returns the address of the scheduler's record of the goroutine, which never moves.
func id() uintptr

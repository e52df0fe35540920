// Package goroutine tells goroutines apart.
//
// Locking a goroutine to its thread would do as well, but that is fatal to one that uses iter.Pull.
package goroutine

// ID returns a number that no other running goroutine has. One that has ended may have had it.
func ID() uintptr { return id() }

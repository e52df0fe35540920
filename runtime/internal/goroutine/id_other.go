//go:build !(amd64 || arm64) || !gc || purego

package goroutine

import "runtime"

// id reads the number in the first line of a traceback, which takes some microseconds.
func id() (number uintptr) {
	var line [32]byte
	for _, c := range line[len("goroutine "):runtime.Stack(line[:], false)] {
		if c < '0' || c > '9' {
			break
		}
		number = 10*number + uintptr(c-'0')
	}
	return number
}

package main

import (
	"os"
	"syscall"
)

// peakMiB returns the most memory that a finished process had resident. Linux
// starts the count at the parent's size, so it says nothing of a tiny process.
func peakMiB(state *os.ProcessState) (float64, error) {
	return float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024, nil
}

// Package timing measures a benchmark's kernel as TIME in peers/bench.h measures
// its peer's.
package timing

import (
	"fmt"
	"os"
	"runtime"
	"time"
)

// Report calls work once, to start the workers and touch the memory, and then
// reps times more. It prints the time of those together, and the allocations of
// each, on standard error.
func Report(reps int, work func()) {
	work()
	allocationsBefore := allocations()
	start := time.Now()
	for range reps {
		work()
	}
	elapsed := time.Since(start)
	// Rounding down, as package testing does, leaves out what is allocated only once.
	allocationsPerRep := (allocations() - allocationsBefore) / uint64(max(reps, 1))
	fmt.Fprintf(os.Stderr, "seconds=%.6f\nallocations=%d\n", elapsed.Seconds(), allocationsPerRep)
}

func allocations() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.Mallocs
}

// Package timing measures a benchmark's kernel as TIME in peers/bench.h measures
// its peer's.
package timing

import (
	"fmt"
	"os"
	"runtime"
	"strconv"
	"time"
)

// Report calls work once, to start the workers and touch the memory, and then
// reps times more. On standard error it prints the time of those together, the
// allocations of each, and the memory that all the calls allocated.
func Report(reps int, work func()) {
	cold := memoryStats()
	work()
	warm := memoryStats()
	start := time.Now()
	for range reps {
		work()
	}
	elapsed := time.Since(start)
	end := memoryStats()

	fmt.Fprintf(os.Stderr, "seconds=%.6f\n", elapsed.Seconds())
	// Rounding down, as package testing does, leaves out what is allocated only once.
	fmt.Fprintf(os.Stderr, "allocations=%d\n", (end.Mallocs-warm.Mallocs)/uint64(max(reps, 1)))
	fmt.Fprintf(os.Stderr, "MiB/worker=%.3f\n", float64(end.TotalAlloc-cold.TotalAlloc)/(1<<20)/float64(workers()))
}

func memoryStats() (stats runtime.MemStats) {
	runtime.ReadMemStats(&stats)
	return stats
}

func workers() int {
	if n, err := strconv.Atoi(os.Getenv("GOPAR_WORKERS")); err == nil {
		return n
	}
	return runtime.GOMAXPROCS(0)
}

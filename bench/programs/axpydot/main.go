// Axpydot repeats the two vector operations of an iterative solver. The loops
// are short, so it measures what it costs to start and finish one.
package main

import (
	"flag"
	"fmt"
	"os"
	"runtime"
	"time"

	"github.com/gopar/gopar/samples/checksum"
)

// alpha is a power of two, so the products are exact. The C peer may therefore
// fuse them with the addition and still give the same bits.
const alpha = 0x1p-10

// operations repeat their work reps times, and return the total of the dot products.
var operations = map[string]func(x, y []float64, reps int) float64{
	"axpy": func(x, y []float64, reps int) float64 {
		for range reps {
			axpy(alpha, x, y)
		}
		return 0
	},
	"dot": func(x, y []float64, reps int) (total float64) {
		for range reps {
			total += dot(x, y)
		}
		return total
	},
	"both": func(x, y []float64, reps int) (total float64) {
		for range reps {
			axpy(alpha, x, y)
			total += dot(x, y)
		}
		return total
	},
}

func main() {
	n := flag.Int("n", 20000, "elements of each vector")
	reps := flag.Int("reps", 100000, "repetitions")
	op := flag.String("op", "both", "axpy, dot, or both in turn")
	flag.Parse()
	repeat, ok := operations[*op]
	if !ok || *reps < 1 {
		flag.Usage()
		os.Exit(2)
	}

	x, y := newVectors(*n)
	allocationsBefore := allocations()
	start := time.Now()
	total := repeat(x, y, *reps)
	elapsed := time.Since(start)
	// Rounding down, as package testing does, leaves out what is allocated only once.
	allocationsPerRep := (allocations() - allocationsBefore) / uint64(*reps)

	fmt.Fprintf(os.Stderr, "seconds=%.6f\nallocations=%d\n", elapsed.Seconds(), allocationsPerRep)
	fmt.Printf("dots=%.17g\nchecksum=%016x\n", total, checksum.Float64(y))
}

func allocations() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.Mallocs
}

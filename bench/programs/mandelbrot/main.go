// Mandelbrot computes a picture of the Mandelbrot set.
package main

import (
	"flag"
	"fmt"

	"github.com/gopar/gopar/bench/internal/timing"
)

func main() {
	width := flag.Int("width", 1536, "pixels in a row")
	height := flag.Int("height", 1024, "rows")
	limit := flag.Int("limit", 500, "most steps for a pixel")
	reps := flag.Int("reps", 5, "repetitions")
	flag.Parse()

	steps := make([]int32, *width**height)
	timing.Report(*reps, func() { escapeTimes(steps, *width, *height, *limit) })

	// The C peer fuses multiply and add, which changes a few pixels at the set's edge.
	total := 0
	for p, n := range steps {
		total += (p%7 + 1) * int(n)
	}
	fmt.Printf("steps=%d\n", total)
}

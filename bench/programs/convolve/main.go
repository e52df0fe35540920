// Convolve filters an image with a square of weights whose size is known only
// at run time.
package main

import (
	"flag"
	"fmt"

	"github.com/gopar/gopar/bench/internal/timing"
	"github.com/gopar/gopar/samples/checksum"
)

func main() {
	width := flag.Int("width", 3000, "pixels in a row")
	height := flag.Int("height", 2000, "rows")
	radius := flag.Int("radius", 3, "pixels from the centre of the filter to its edge")
	reps := flag.Int("reps", 5, "repetitions")
	flag.Parse()

	// Whole pixels and weights in 64ths make every sum exact. The C peer may
	// therefore fuse and reorder, and still give the same bits.
	pixels, side := *width**height, 2**radius+1
	in, out, weights := make([]float32, pixels), make([]float32, pixels), make([]float32, side*side)
	for p := range in {
		in[p] = float32(p * 31 % 251)
	}
	for p := range weights {
		weights[p] = float32(p*5%17-6) / 64
	}
	timing.Report(*reps, func() { convolve(out, in, weights, *width, *height, *radius) })
	fmt.Printf("checksum=%016x\n", checksum.Float32(out))
}

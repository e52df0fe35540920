// Nbody computes the gravitational forces between all pairs of bodies.
package main

import (
	"flag"
	"fmt"
	"math"

	"github.com/gopar/gopar/bench/internal/timing"
)

func main() {
	n := flag.Int("n", 8000, "bodies")
	reps := flag.Int("reps", 5, "repetitions")
	flag.Parse()

	x, y, z, mass := scattered(*n, 1009), scattered(*n, 1013), scattered(*n, 1019), scattered(*n, 1021)
	ax, ay, az := make([]float64, *n), make([]float64, *n), make([]float64, *n)
	timing.Report(*reps, func() { accelerate(ax, ay, az, x, y, z, mass) })

	// The C peer fuses and reorders its sums, so their bits cannot be compared.
	var total float64
	for i := range *n {
		total += float64(i%7+1) * (math.Abs(ax[i]) + 2*math.Abs(ay[i]) + 3*math.Abs(az[i]))
	}
	fmt.Printf("forces=%.17g\n", total)
}

// scattered returns n numbers from 0 to 1.
func scattered(n, prime int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = float64(i*i%prime) / float64(prime)
	}
	return values
}

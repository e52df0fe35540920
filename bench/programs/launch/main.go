// Launch measures what starting a loop on a device costs the host. It runs a loop that is too
// short to take any time itself, so it needs GOPAR_DEVICE to name the device.
//
// Usage:
//
//	launch [-launches 100000]
//
// It prints an element of the result. The time of all the launches goes to standard error.
package main

import (
	"flag"
	"fmt"
	"os"
	"time"
)

func main() {
	launches := flag.Int("launches", 100000, "times to run the loop")
	flag.Parse()

	x, y := make([]int32, 256), make([]int32, 256)
	for i := range x {
		x[i] = int32(i)
	}
	accumulate(y, x, 1) // opens the device and compiles the kernel
	start := time.Now()
	accumulate(y, x, *launches)
	fmt.Fprintf(os.Stderr, "seconds=%.6f\n", time.Since(start).Seconds())
	fmt.Println(y[len(y)-1])
}

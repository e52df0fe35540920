// Command driver compares kernels with their plain loops, at the level that GOPAR_SIMD allows.
package main

import (
	"flag"
	"fmt"
	"os"

	_ "driver/arithmetic"
	_ "driver/memory"
	_ "driver/nests"
	_ "driver/pixels"
	"driver/probe"
	_ "driver/random"
	_ "driver/reductions"
	_ "driver/shadowed"
	_ "driver/shapes"
	_ "driver/sparse"

	"github.com/gopar/gopar/runtime/simd"
)

func main() {
	flag.BoolVar(&probe.Emulated, "emulated", false, "try fewer lengths, and avoid the values that Bochs gets wrong")
	flag.Parse()
	if simd.Name() != os.Getenv("GOPAR_SIMD") {
		fmt.Println("skipped: the level is", simd.Name())
		return
	}
	lengths := []int{0, 1, 2, 3, 5, 8, 15, 16, 17, 31, 32, 33, 47, 64, 70, 157}
	if !probe.Emulated {
		lengths = []int{127, 128, 129, 1000, 1<<14 + 37}
		for n := range 71 {
			lengths = append(lengths, n)
		}
	}
	runs, failures := probe.CompareAll(lengths)
	fmt.Printf("%s: %d runs, %d loops differ\n", simd.Name(), runs, failures)
	if failures > 0 {
		os.Exit(1)
	}
}

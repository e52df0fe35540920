//go:build !gopar

// Faults passes data along a ring of arrays, and prints from each result, so that a lost
// launch or copy shows in the next line. No loop needs more than two arrays at once.
package main

import "fmt"

const (
	arrays = 4
	length = 1 << 15
	rounds = 6
)

//par:region
func circulate(ring [][]int64) {
	for round := range rounds {
		from, to := ring[round%arrays], ring[(round+1)%arrays]
		//par:parallel
		for i := range to {
			to[i] += 3 * from[i]
		}
		var sum int64
		//par:reduction sum(sum)
		for i := range to {
			sum += to[i] % 1000
		}
		fmt.Println(round, sum, to[round])
	}
}

func main() {
	ring := make([][]int64, arrays)
	for k := range ring {
		ring[k] = make([]int64, length)
		for i := range length {
			ring[k][i] = int64(i + k)
		}
	}
	circulate(ring)
	var hash int64
	for _, array := range ring {
		for _, x := range array {
			hash = 31*hash + x
		}
	}
	fmt.Println(hash)
}

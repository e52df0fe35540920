// Devicescans runs scans that a device can take, and prints a digest of each result's bits.
//
// Usage:
//
//	devicescans CASE,CASE.. LENGTH..
package main

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"log"
	"os"
	"strconv"
	"strings"
)

var state uint32

func below(limit int) int {
	state = state*1664525 + 1013904223
	return int(state>>8) % limit
}

// numbers returns integers from lo to hi, whose sums are exact as floats too.
func numbers[T number](n, lo, hi int) []T {
	xs := make([]T, n)
	for i := range xs {
		xs[i] = T(lo + below(hi-lo+1))
	}
	return xs
}

// kept is what the present case has made. It counts even if the case panics.
var kept []any

func keep(values ...any) { kept = append(kept, values...) }

func run(f func(n int), n int) (result string) {
	defer func() {
		digest := fnv.New64()
		for _, value := range kept {
			if binary.Write(digest, binary.LittleEndian, value) != nil {
				fmt.Fprint(digest, value)
			}
		}
		result = fmt.Sprintf("%016x %v", digest.Sum64(), recover())
	}()
	kept, state = nil, uint32(n)
	f(n)
	return ""
}

func main() {
	for name := range strings.SplitSeq(os.Args[1], ",") {
		for _, length := range os.Args[2:] {
			n, err := strconv.Atoi(length)
			if err != nil || cases[name] == nil {
				log.Fatalf("no case %s of length %s", name, length)
			}
			fmt.Println(name, n, run(cases[name], n))
		}
	}
}

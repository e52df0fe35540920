// Sequential times the plain int32 loop of samples/matmul on the first rows of the
// product. The whole of a large one takes minutes, and every row is the same work:
// it reads one row of a and all of b.
//
// Usage:
//
//	sequential [-n 4000] [-rows 100]
package main

import (
	"flag"
	"fmt"
	"os"
	"time"
)

func main() {
	n := flag.Int("n", 4000, "rows and columns of each matrix")
	rows := flag.Int("rows", 100, "rows of the product to compute")
	flag.Parse()
	if flag.NArg() > 0 || *rows < 1 || *rows > *n {
		flag.Usage()
		os.Exit(2)
	}
	a, b, c := make([]int32, *n**n), make([]int32, *n**n), make([]int32, *n**n)
	for at := range a {
		i, j := at / *n, at%*n
		a[at], b[at] = int32((7*i+13*j)%101-50)/3, int32((17*i+5*j)%103-51)/7
	}
	start := time.Now()
	multiplyRows(c, a, b, *n, *rows)
	fmt.Fprintf(os.Stderr, "seconds=%.6f\n", time.Since(start).Seconds())
	fmt.Printf("first=%d\n", c[0])
}

func multiplyRows(c, a, b []int32, n, rows int) {
	for i := range rows {
		for j := range n {
			var sum int32
			for k := range n {
				sum += a[i*n+k] * b[k*n+j]
			}
			c[i*n+j] = sum
		}
	}
}

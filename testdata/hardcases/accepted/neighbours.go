//go:build !gopar

package main

import (
	"os"
	"sync"
	"sync/atomic"
	"time"
)

// Loops that leave alone some of the memory between what they store, which another goroutine is using.

func init() {
	register(neighbourAlpha, neighbourField, neighbourUnderAMask, neighbourNeverAdded, neighbourTriangle, neighbourWithoutDepths)
}

// keepsCount repeats a loop while another goroutine counts in an element, and reports whether no count was lost.
// A store that rewrites the element shows only if the two run at once, so a busy machine may miss it.
func keepsCount[T uint8 | int32](n int, element *T, loop func()) bool {
	// GOPAR_CHECK and devices copy whole ranges.
	if n < 1000 || os.Getenv("GOPAR_CHECK") != "" || os.Getenv("GOPAR_DEVICE") != "" {
		loop()
		return true
	}
	var stop atomic.Bool
	var counted atomic.Int64
	var counter sync.WaitGroup
	before := *element
	counter.Go(func() {
		for ; !stop.Load(); counted.Add(1) {
			*element++
		}
	})
	for start, overlaps := time.Now(), 0; overlaps < 20 && time.Since(start) < 10*time.Millisecond; {
		earlier := counted.Load()
		if loop(); counted.Load() != earlier {
			overlaps++
		}
	}
	stop.Store(true)
	counter.Wait()
	return *element == before+T(counted.Load())
}

func neighbourAlpha(n int) any {
	pix := make([]uint8, 4*300)
	return keepsCount(n, &pix[4*20+3], func() {
		//par:parallel
		for p := range len(pix) / 4 { // runs: vector
			pix[4*p], pix[4*p+1], pix[4*p+2] = pix[4*p+2]+1, pix[4*p], pix[4*p+1]
		}
	})
}

func neighbourField(n int) any {
	points := make([]struct {
		x, y, z float32
		tag     int32
	}, 300)
	return keepsCount(n, &points[20].tag, func() {
		//par:parallel
		for p := range points { // runs: vector
			at := &points[p]
			at.x, at.y, at.z = at.y*2+1, at.z*at.x, at.x/3
		}
	})
}

func neighbourUnderAMask(n int) any {
	out, mask := make([]uint8, 300), ints[uint8](300)
	mask[20] = 0
	return keepsCount(n, &out[20], func() {
		//par:parallel
		for p, m := range mask { // runs: vector
			if m > 0 {
				out[p] = 3*m + 1
			}
		}
	})
}

// The element would stay in a register through the inner loop.
func neighbourNeverAdded(n int) any {
	sums, x := make([]int32, 40), ints[int32](40)
	x[20] = -1 << 31
	return keepsCount(n, &sums[20], func() {
		//par:parallel
		for p := range sums { // runs: vector
			for q := range x {
				if x[p] > x[q] {
					sums[p] = 3*sums[p] + x[q]
				}
			}
		}
	})
}

func neighbourTriangle(n int) any {
	size := min(n, 20)
	c, a := make([]int32, size*size+6), ints[int32](size*size)
	kept := keepsCount(n, &c[5], func() {
		//par:parallel
		for p := range size { // runs: tiled
			for q := range size {
				if q > p {
					continue
				}
				var sum int32
				for r := range size {
					sum += a[p*size+r] * a[q*size+r]
				}
				c[p*size+q] = sum
			}
		}
	})
	return all(kept, c[size:])
}

func neighbourWithoutDepths(n int) any {
	size := min(n, 20)
	c, a := make([]int32, size*size+6), ints[int32](size*size)
	return keepsCount(n, &c[5], func() {
		//par:parallel
		for p := range size { // runs: tiled
			for q := range size {
				for r := q; r <= p; r++ {
					c[p*size+q] += a[p*size+r] * a[r*size+q]
				}
			}
		}
	})
}

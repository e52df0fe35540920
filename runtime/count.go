package runtime

import (
	"math"
	"unsafe"
)

// Integer is any type that can count a loop.
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// Count returns the number of iterations of "for i := lo; i < hi; i++", or a negative number if no int holds it.
func Count[T Integer](lo, hi T) int {
	if hi <= lo {
		return 0
	}
	n := uint64(hi) - uint64(lo)
	if uint64(uint(n)) != n {
		return -1
	}
	return int(n)
}

// CountThrough is Count for "i <= hi". It is also negative if the loop never ends. Unlike CountBy it is inlined, as a short inner loop needs.
func CountThrough[T Integer](lo, hi T) int {
	if hi+1 < hi {
		return -1
	}
	return Count(lo, hi+1)
}

// Test is the comparison in a loop's condition.
type Test int

// The tests.
const (
	Below  Test = iota // <
	UpTo               // <=
	Above              // >
	DownTo             // >=
	Until              // !=
)

func passes[T Integer](x T, test Test, bound T) bool {
	return [...]bool{x < bound, x <= bound, x > bound, x >= bound, x != bound}[test]
}

// CountBy returns the number of iterations of a loop that adds step to index while tested, which
// moves with index, passes the test. It returns -1 if an iteration would see a counter that has
// wrapped around, or if the loop never ends.
func CountBy[T, U Integer](index T, tested U, test Test, bound U, step int64) int {
	if !passes(tested, test, bound) {
		return 0
	}
	if step == 0 {
		return -1
	}
	up, stride, distance := step > 0, uint64(step), uint64(bound)-uint64(tested)
	if !up {
		stride, distance = -stride, -distance
	}
	last := headroom(tested, up) / stride // the number of the last iteration before a wrap
	towards := up == (tested < bound) || tested == bound && up == (test == UpTo)
	switch {
	case !towards:
	case test == UpTo && up || test == DownTo && !up:
		last = distance / stride
	case test == Below || test == Above || test == Until && distance%stride == 0:
		last = (distance - 1) / stride
	}
	if last >= math.MaxInt || last > headroom(index, up)/stride {
		return -1
	}
	// The increment that ends the loop may wrap, as in "for i := n - 1; i < n; i--" with an unsigned i.
	n := int(last) + 1
	if final := tested - U(index) + U(index+T(n)*T(step)); passes(final, test, bound) {
		return -1
	}
	return n
}

// headroom returns how far x can move without wrapping around.
func headroom[T Integer](x T, up bool) uint64 {
	lowest, highest := T(0), ^T(0)
	if highest < 0 {
		lowest = T(1) << (8*unsafe.Sizeof(x) - 1)
		highest = ^lowest
	}
	if up {
		return uint64(highest) - uint64(x)
	}
	return uint64(x) - uint64(lowest)
}

// Advance returns what start becomes after it has been advanced by step, n times over.
func Advance[T Integer](start T, n int, step int64) T { return start + T(n)*T(step) }

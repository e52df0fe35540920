//go:build !gopar

// Package rejected holds loops that gopar must refuse. Each must get one
// error, on the line that has the "want" comment.
package rejected

import "slices"

func assignsCounter(u []int) {
	//par:parallel
	for pos := 0; pos < len(u); pos++ {
		if u[pos] == 0 {
			pos++ // want `\bpos\b`
		}
	}
}

func assignsOuterCounter(u []int) (pos int) {
	//par:parallel
	for pos = 0; pos < len(u); pos++ {
		pos += u[pos] // want `\bpos\b`
	}
	return pos
}

func assignsBound(u []int, limit int) {
	//par:parallel
	for p := 0; p < limit; p++ {
		if u[p] == 0 {
			limit-- // want `\blimit\b`
		}
	}
}

func assignsStep(u []int, stride int) {
	//par:parallel
	for p := 0; p < len(u); p += stride {
		stride = u[p] // want `\bstride\b`
	}
}

func shortensWhatBoundsIt(queue []int) {
	//par:parallel
	for p := 0; p < len(queue); p++ {
		queue = queue[1:] // want `\bqueue\b`
	}
}

func onlyACondition(busy func() bool) {
	//par:parallel
	for busy() { // want `count|range`
	}
}

func endless() {
	//par:parallel
	for { // want `count|range`
	}
}

func multipliesCounter(u []int) {
	//par:parallel
	for pos := 1; pos < len(u); pos *= 2 { // want `\bpos\b|step`
		u[pos] = 0
	}
}

func floatCounter() {
	//par:parallel
	for x := 0.0; x < 1; x += 0.125 { // want `integer`
		_ = x
	}
}

type node struct {
	next  *node
	value int
}

func linkedList(head *node) {
	//par:parallel
	for at := head; at != nil; at = at.next { // want `integer|count|range`
		at.value++
	}
}

func overString(s string) {
	//par:parallel
	for range s { // want `string`
	}
}

func overMap(m map[int]*int) {
	//par:parallel
	for range m { // want `map`
	}
}

func overChannel(c chan int) {
	//par:parallel
	for range c { // want `chan`
	}
}

func overFunction(u []int) {
	//par:parallel
	for range slices.Values(u) { // want `func|iterator`
	}
}

//go:build unix

package device

import (
	"runtime"
	"syscall"
	"testing"
)

var global [64]byte

func TestResidentOutsideTheHeap(t *testing.T) {
	mapped, err := syscall.Mmap(-1, 0, 4096, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	clear(global[:])
	for _, x := range [][]byte{mapped, global[:]} {
		r := newRig(Always, plenty)
		s := r.engine.Enter()
		s.Resident(memoryOf(x))
		r.increment(s, x)
		s.Flush()
		runtime.GC()
		expectAll(t, x, 0)
		s.Host(Read, rangeOf(x))
		expectAll(t, x, 1)
	}
}

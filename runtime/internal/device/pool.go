package device

import (
	"errors"
	"fmt"
	"math/bits"

	"github.com/gopar/gopar/runtime/internal/driver"
)

// An allocation is a buffer and its size class.
type allocation struct {
	driver.Buffer
	class int
}

// A pool keeps buffers for reuse. Commands run in order, so a buffer may be reused while a kernel still has it.
type pool struct {
	idle  map[int][]driver.Buffer
	bytes int64
}

// sizeClass rounds bytes up, by a sixteenth at most once they are more than a few.
func sizeClass(bytes int) int {
	step := max(1<<bits.Len(uint(bytes))>>5, 256)
	return (max(bytes, 1) + step - 1) / step * step
}

// allocate makes room, if it must, by evicting blocks that the present launch does not use.
func (e *Engine) allocate(bytes int) (allocation, error) {
	class := sizeClass(bytes)
	for {
		if idle := e.pool.idle[class]; len(idle) > 0 {
			e.pool.idle[class], e.pool.bytes = idle[:len(idle)-1], e.pool.bytes-int64(class)
			return allocation{idle[len(idle)-1], class}, nil
		}
		buffer, err := e.device.Alloc(class)
		if err == nil {
			return allocation{buffer, class}, nil
		}
		if !errors.Is(err, driver.ErrOutOfMemory) || int64(class) > e.info.Memory || !e.drain() && !e.evictOldest() {
			return allocation{}, fmt.Errorf("allocating %d bytes: %w", bytes, err)
		}
	}
}

// recycle leaves other programs half of the device at least.
func (e *Engine) recycle(a allocation) {
	if a.Buffer == 0 {
		return
	}
	if e.pool.bytes += int64(a.class); e.pool.idle == nil {
		e.pool.idle = map[int][]driver.Buffer{}
	}
	if e.pool.idle[a.class] = append(e.pool.idle[a.class], a.Buffer); e.pool.bytes > e.info.Memory/2 {
		e.drain()
	}
}

// drain frees the idle buffers, and reports whether there were any.
func (e *Engine) drain() bool {
	for _, idle := range e.pool.idle {
		for _, buffer := range idle {
			if err := e.device.Free(buffer); err != nil {
				e.fail(e.lastLoop, fmt.Errorf("freeing memory: %w", err))
			}
		}
	}
	freed := e.pool.bytes > 0
	e.pool = pool{}
	return freed
}

// evictOldest reports whether there was a block to evict. Resident ones go last, and other goroutines' stay.
func (e *Engine) evictOldest() bool {
	for _, st := range []*store{&e.launching.store, &e.resident.store} {
		var oldest *block
		for _, b := range st.blocks {
			if b.used != e.launches && (oldest == nil || b.used < oldest.used) {
				oldest = b
			}
		}
		if oldest != nil {
			e.evict(st, oldest)
			return true
		}
	}
	return false
}

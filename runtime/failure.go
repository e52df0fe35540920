package runtime

import (
	"fmt"
	"math"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
)

// A failure is the first iteration, in source order, that has ended the loop early.
type failure struct {
	unit atomic.Int64 // of the task that it belongs to
	mu   sync.Mutex
	exit int // for a jump out of the loop
	stop stopped
}

// stopped is a panic or a Goexit that must continue in the caller. The zero value is neither.
type stopped struct {
	value any
	stack []byte
	exits bool
}

func (f *failure) reset() {
	if f.happened() {
		f.unit.Store(math.MaxInt64)
		f.exit, f.stop = 0, stopped{}
	}
}

func (f *failure) happened() bool { return f.unit.Load() != math.MaxInt64 }

// precedes reports whether the loop ends before the given unit.
func (f *failure) precedes(unit int) bool { return f.unit.Load() < int64(unit) }

func (f *failure) record(unit, exit int, stop stopped) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.precedes(unit) {
		f.unit.Store(int64(unit))
		f.exit, f.stop = exit, stop
	}
}

// resume panics with the iteration's own value, which is what recover returns. That panic is raised
// from within another, so that a program that dies of it also prints where the iteration was.
func (s stopped) resume() {
	if s.exits {
		runtime.Goexit()
	}
	if s.value != nil {
		defer func() { panic(s.value) }()
		panic(origin(s))
	}
}

// origin is a panic as the worker saw it.
type origin stopped

func (o origin) Error() string {
	frames := string(o.stack)
	if _, body, found := strings.Cut(frames, "\npanic("); found {
		frames = "panic(" + body
	}
	return fmt.Sprintf("%v\n\nin an iteration of a parallel loop:\n%s", o.value, frames)
}

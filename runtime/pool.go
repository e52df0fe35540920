package runtime

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// spinTime is how long a goroutine polls before it parks. Waking one takes about as long.
const spinTime = 100 * time.Microsecond

// pool holds the workers, which are started when first needed and never stop.
var pool workerPool

type workerPool struct {
	workers atomic.Pointer[[]*worker]
	growing sync.Mutex
	// lastMissed is when a short loop last did without the parked workers.
	lastMissed atomic.Int64
	// crowded is set when there are more workers than processors, so that spinning must yield.
	crowded atomic.Bool
}

// A worker's mailbox is nil while it spins, one of the two marks below, or a task that it has yet to accept.
// A caller takes only workers that are idle, so nested and concurrent loops never wait for each other.
type worker struct {
	mailbox atomic.Pointer[Task]
	wake    chan struct{}
	_       [cacheLine]byte
}

var parked, busy = new(Task), new(Task)

// offer hands tasks to idle workers, and returns how many of the first it placed.
// Unless wakes is set, it wakes parked workers only for loops that come in quick succession.
func (p *workerPool) offer(tasks []*Task, wakes bool) (placed int) {
	workers := p.atLeast(len(tasks))
	for _, w := range workers {
		if placed == len(tasks) {
			break
		}
		t := tasks[placed]
		t.worker = w
		if w.mailbox.CompareAndSwap(nil, t) {
			placed++
			continue
		}
		if w.mailbox.Load() != parked {
			continue
		}
		if !wakes {
			at := int64(now())
			if wakes = at-p.lastMissed.Swap(at) < int64(2*spinTime); !wakes {
				break
			}
		}
		if w.mailbox.CompareAndSwap(parked, t) {
			w.wake <- struct{}{}
			placed++
		}
	}
	return placed
}

func (p *workerPool) atLeast(count int) []*worker {
	if workers := p.workers.Load(); workers != nil && len(*workers) >= count {
		return *workers
	}
	p.growing.Lock()
	defer p.growing.Unlock()
	var workers []*worker
	if existing := p.workers.Load(); existing != nil {
		workers = slices.Clone(*existing)
	}
	for len(workers) < count {
		w := &worker{wake: make(chan struct{}, 1)}
		workers = append(workers, w)
		go w.serve()
	}
	p.workers.Store(&workers)
	p.checkCrowding()
	return workers
}

func (p *workerPool) checkCrowding() {
	if workers := p.workers.Load(); workers != nil {
		p.crowded.Store(len(*workers) >= min(runtime.GOMAXPROCS(0), runtime.NumCPU()))
	}
}

// withdraw takes back a task that w has not accepted.
func (w *worker) withdraw(t *Task) bool {
	return w.mailbox.Load() == t && w.mailbox.CompareAndSwap(t, nil)
}

func (w *worker) serve() {
	defer func() { go w.serve() }() // only a Goexit in a loop's body gets here
	for {
		if !spin(func() bool { return w.mailbox.Load() != nil }) && w.mailbox.CompareAndSwap(nil, parked) {
			<-w.wake
			pool.checkCrowding()
		}
		if t := w.mailbox.Load(); t != nil && w.mailbox.CompareAndSwap(t, busy) {
			w.run(t)
		}
	}
}

func (w *worker) run(t *Task) {
	defer t.call.leave()
	defer w.mailbox.Store(nil) // first, so that the caller's next loop finds w idle
	t.shares = 0
	t.call.participate(t)
}

// spin polls ready for up to spinTime, and reports whether it came true.
func spin(ready func() bool) bool { return spinFor(spinTime, ready) }

func spinFor(patience time.Duration, ready func() bool) bool {
	const pollsPerClock = 512
	var deadline time.Duration
	for {
		for range pollsPerClock {
			if ready() {
				return true
			}
		}
		if pool.crowded.Load() {
			runtime.Gosched()
		}
		if at := now(); deadline == 0 {
			deadline = at + patience
		} else if at > deadline {
			return false
		}
	}
}

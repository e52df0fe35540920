package runtime

import (
	"runtime/debug"
	"time"
)

// callerWaits is added to Call.pending when the caller has stopped spinning.
const callerWaits = 1 << 30

// share runs the units from first on, with as many workers as are idle.
func (c *Call) share(first int) {
	c.fillQueues(first)
	if c.participants > 1 {
		c.enlist()
	}
	c.finish()
}

// finish works through the queues and waits for the workers.
func (c *Call) finish() {
	returned := false
	defer func() {
		if c.enlisted > 0 {
			c.join()
		}
		if !returned { // the goroutine is exiting, so the twin will not reach End
			c.end()
		}
	}()
	c.tasks[0].shares = 0
	c.participate(c.tasks[0])
	returned = true
}

// participate runs units until none is left. After a panic or a Goexit it goes on
// with those that come earlier in source order, since they must all complete.
func (c *Call) participate(t *Task) {
	drained := false
	defer func() {
		if !drained {
			stop := stopped{exits: true}
			if value := recover(); value != nil {
				stop = stopped{value: value, stack: debug.Stack()}
			}
			c.failure.record(t.unit, 0, stop)
			c.participate(t)
		}
	}()
	for {
		lo, hi, ok := c.claim(t)
		if !ok || c.sharesOneQueue() && c.failure.precedes(lo) {
			break
		}
		if c.chain != nil {
			c.chain.run(t, lo)
		} else {
			c.runUnits(t, lo, hi)
		}
	}
	drained = true
}

func (c *Call) enlist() {
	wakes := env.splitAlways || c.expected >= minWakingWork
	c.pending.Store(int32(c.participants - 1))
	c.enlisted = pool.offer(c.tasks[1:c.participants], wakes)
	for _, t := range c.tasks[1+c.enlisted : c.participants] {
		t.worker = nil
	}
	if missing := c.participants - 1 - c.enlisted; missing > 0 {
		c.pending.Add(int32(-missing))
	}
}

// standsInFor reports whether no worker has accepted t, and sees to it that none will. Only the caller may ask.
func (c *Call) standsInFor(t *Task) bool {
	if t.worker != nil && t.worker.withdraw(t) {
		t.worker = nil
		c.pending.Add(-1)
	}
	return t.worker == nil
}

// othersFinishSoon waits a moment for the workers, since even a look at their mailboxes would slow them down.
func (c *Call) othersFinishSoon() bool {
	const polls = 4000
	if c.enlisted == 0 || c.enlisted < c.participants-1 {
		return false
	}
	for range polls {
		if c.pending.Load() == 0 {
			return true
		}
	}
	return false
}

func (c *Call) join() {
	if c.pending.Load() == 0 {
		return
	}
	for _, t := range c.tasks[1 : 1+c.enlisted] {
		c.standsInFor(t)
	}
	if !spin(func() bool { return c.pending.Load() == 0 }) && c.pending.Add(callerWaits) != callerWaits {
		<-c.done
	}
}

// leave is a worker's last use of c.
func (c *Call) leave() {
	if c.pending.Add(-1) == callerWaits {
		c.done <- struct{}{}
	}
}

// operationsPerNanosecond converts measured time to work.
const operationsPerNanosecond = 3

// expectedWork prefers the last measurement of a loop whose estimate is a guess. Unmeasured, it is taken to be long.
func (c *Call) expectedWork() float64 {
	if !c.uneven {
		return c.work
	}
	if pace := c.site.pace.Load(); pace > 0 {
		return float64(pace) / 1000 * operationsPerNanosecond * float64(c.iterations)
	}
	return max(c.work, minWakingWork)
}

// runMeasured runs a loop whose work only the clock can tell. If it was short last time, the
// caller starts alone, and calls for help only if the first eighth turns out long.
func (c *Call) runMeasured() {
	start, first := now(), 0
	if c.expected < minSharedWork && c.participants > 1 {
		first = ceilDiv(c.units, 8)
		c.runAlone(0, first)
		c.expected = float64(now()-start) * operationsPerNanosecond * float64(c.units) / float64(first)
		if c.expected < minSharedWork {
			c.runAlone(first, c.units)
			return
		}
	}
	c.share(first)
	elapsed := (now() - start) * time.Duration(1+c.enlisted)
	c.site.pace.Store(1 + 1000*int64(elapsed)/int64(max(c.iterations, 1)))
}

// runAlone runs the units from lo to hi on the calling goroutine.
func (c *Call) runAlone(lo, hi int) {
	participants := c.participants
	c.participants, c.dealt, c.direct = 1, 0, false
	c.tasks[0].queue.set(lo, hi)
	c.finish()
	c.participants = participants
}

package runtime

import (
	"math"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// A wavefront is a nest whose rows, the iterations of the annotated loop, depend on earlier ones.
//
// A unit is a band of rows. Workers claim the bands in source order, and run each from left to right in tiles,
// which lean by the skew. Before a tile they wait until the band above is far enough ahead:
//
//	band 0   / 0 / 1 / 2 / 3 /
//	band 1  / 1 / 2 / 3 / 4 /      the numbers are the earliest times
//	band 2 / 2 / 3 / 4 / 5 /
//
// The first unfinished band waits for nothing, and whoever claimed it is running, so any number of workers will do.
// Positions in a band are columns of its first row. No band is ever ahead of, or finished before, the one above it.
type wavefront struct {
	// progress is a ring with a slot for each band that can be under way. Slots only rise: see mark.
	progress []paddedProgress
	sleepers atomic.Int32
	mu       sync.Mutex
	advanced sync.Cond
}

type paddedProgress struct {
	atomic.Uint64
	_ [cacheLine]byte
}

// waveShape is what the twin says of a wavefront, and the width of its tiles once it runs as one.
type waveShape struct {
	isWavefront, inBands  bool
	columns, skew, margin int
	// tileWidth is 0 while the rows simply run one after the other.
	tileWidth int
}

// waveTask is a Task's place in its band.
type waveTask struct {
	row      int // being run
	from, to int // the positions of the tile
	extent   int // the position at which all the rows seen so far end
	// granted is how far the band above is known to have come, and abandoned is set if it will come no further.
	granted   uint64
	abandoned bool
}

const (
	// finished is the position of a band that has ended, as have all those above it.
	finished = math.MaxInt32
	// tallestBand keeps the rows of a tile within what a prefetcher follows.
	tallestBand = 16
	// tilesPerWorker is how many tiles wide a band should be for each worker, so that one seldom waits.
	tilesPerWorker = 4
	leastTileWork  = 1500
)

// mark encodes a band's position, so that all those of an earlier band are less.
func mark(band, position int) uint64 { return uint64(band+1)<<32 | uint64(min(position, finished)) }

// Wavefront says that the loop is a nest with about so many columns, in which column c of a row needs the row before
// it up to column c + skew. The statements around the inner loop concern margin columns at either end of other rows.
// With inBands, the body calls Row and Tile. Otherwise it calls Strip and Follows.
func (c *Call) Wavefront(columns, skew, margin int, inBands bool) {
	c.waveShape = waveShape{isWavefront: true, inBands: inBands, columns: max(columns, 1), skew: skew, margin: margin}
}

// runWavefront runs the loop on several workers. If that does not pay it reports false, and leaves the loop to one.
func (c *Call) runWavefront() bool {
	if c.alone || !c.cutTiles(c.expectedWork()) {
		c.alone = true
		return false
	}
	w := &c.wave
	w.advanced.L, w.progress = &w.mu, grown(w.progress, c.participants+1)
	for i := range w.progress {
		w.progress[i].Store(0)
	}
	c.schedule, c.chunk = Dynamic, 0
	c.prepare()
	c.share(0)
	return true
}

// cutTiles chooses the partition and the width of a tile, and reports whether more than one worker can be busy.
func (c *Call) cutTiles(work float64) bool {
	n, workers, height := c.iterations, workerCount(), 1
	if !env.splitAlways {
		workers = int(min(float64(workers), 2*work/minStolenWork))
	}
	if workers < 2 || n < 2 || n > maxUnits {
		return false
	}
	share := max(c.columns/(tilesPerWorker*workers), 1)
	if c.inBands {
		height = max(min(tallestBand, n/(tilesPerWorker*workers), share/max(c.skew, 1)), 1)
	}
	width := max(share, c.margin)
	if !env.splitAlways {
		tileWork := work / float64(n) / float64(c.columns) * float64(height)
		width = max(width, int(min(leastTileWork/tileWork, float64(c.columns))))
		workers = min(workers, c.columns/(width+c.skew*height))
	}
	units := ceilDiv(n, height)
	if workers = min(workers, units); workers < 2 {
		return false
	}
	c.partition = partition{participants: workers, units: units, grain: height, parts: 1, byTerm: true, expected: work}
	c.tileWidth = width
	return true
}

// runBand runs one unit of a wavefront.
func (c *Call) runBand(t *Task, band int) {
	if c.failure.precedes(band) {
		return
	}
	t.unit, t.left, t.wave = band, false, waveTask{extent: 1}
	t.Lo, t.Hi = band*c.grain, min((band+1)*c.grain, c.iterations)
	c.runTiles(t)
	if t.left {
		c.wave.wake()
	} else if c.failure.unit.Load() > int64(band) && t.await(finished) {
		t.post(finished)
	}
}

// runTiles runs what remains of t's band. After a panic or a Goexit it completes the rows above the one that failed.
func (c *Call) runTiles(t *Task) {
	returned := false
	defer func() {
		if returned {
			return
		}
		stop := stopped{exits: true}
		if value := recover(); value != nil {
			stop = stopped{value: value, stack: debug.Stack()}
		}
		c.failure.record(t.unit, 0, stop)
		c.wave.wake()
		if t.Hi = t.wave.row; c.inBands && t.Lo < t.Hi {
			c.runTiles(t)
		}
		t.unit = c.units // so that a Goexit is not recorded again, over what an earlier row did
	}()
	if !c.inBands {
		// The statements before the inner loop wait for the first strip of the row above.
		if t.await(1) {
			c.body(t)
		}
	}
	for at := &t.wave; c.inBands && at.to < at.extent; {
		if at.to > 0 && c.failure.unit.Load() > int64(t.unit) {
			t.post(min(at.to, finished-1))
		}
		if at.from, at.to = at.to, at.to+c.tileWidth; !t.await(at.to + c.skew*c.grain) {
			break
		}
		c.body(t)
	}
	returned = true
}

// Row notes that a tile goes on with the given iteration.
func (t *Task) Row(k int) { t.wave.row = k }

// Tile returns the columns that the current row, which has count of them, has in the current tile.
func (t *Task) Tile(count int) (from, to int) {
	count = columnCount(count)
	if t.call.tileWidth == 0 {
		return 0, count
	}
	at := &t.wave
	lag := (at.row - t.Lo) * t.call.skew
	at.extent = max(at.extent, count+lag)
	return min(max(at.from-lag, 0), count), min(max(at.to-lag, 0), count)
}

// columnCount takes a loop whose counter wraps around to be endless.
func columnCount(count int) int { return int(min(uint(count), math.MaxInt/2)) }

// Strip notes that a row of count columns has run those before done, and returns the next once they may run.
// It returns none at the row's end, or if an earlier row has ended the loop.
func (t *Task) Strip(done, count int) (from, to int) {
	c, count := t.call, columnCount(count)
	if c.tileWidth == 0 || done == count {
		return done, count
	}
	if done > 0 {
		t.post(min(done, finished-1))
	}
	to = done + c.tileWidth
	needed := to + c.skew
	if to >= count-c.margin {
		to, needed = count, finished
	}
	if !t.await(needed) {
		return done, done
	}
	return done, to
}

// Follows waits for all earlier rows, and reports whether they are complete. If not, the task must end.
func (t *Task) Follows() bool { return t.call.tileWidth == 0 || t.await(finished) }

// await reports whether the band above t's has reached position, and waits until it has or never will.
func (t *Task) await(position int) bool {
	c, at, wanted := t.call, &t.wave, mark(t.unit-1, position)
	if t.unit == 0 || at.granted >= wanted || at.abandoned {
		return !at.abandoned
	}
	w := &c.wave
	above := &w.progress[(t.unit-1)%len(w.progress)]
	settled := func() bool { return above.Load() >= wanted || c.failure.precedes(t.unit) }
	if !spin(settled) {
		w.mu.Lock()
		w.sleepers.Add(1)
		for !settled() {
			w.advanced.Wait()
		}
		w.sleepers.Add(-1)
		w.mu.Unlock()
	}
	at.granted = above.Load()
	at.abandoned = c.failure.precedes(t.unit)
	return !at.abandoned
}

// post says that t's band has run everything before position.
func (t *Task) post(position int) {
	w := &t.call.wave
	w.progress[t.unit%len(w.progress)].Store(mark(t.unit, position))
	w.wake()
}

func (w *wavefront) wake() {
	if w.sleepers.Load() > 0 {
		w.mu.Lock()
		w.advanced.Broadcast()
		w.mu.Unlock()
	}
}

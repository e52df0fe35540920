package tiling

import "github.com/gopar/gopar/runtime/tile"

// MaxMemory bounds the bytes in one worker's buffers.
const MaxMemory = 8 << 20

const (
	// maxStretch is the most depths in an update. A block is loaded and stored once for each stretch.
	maxStretch = 256
	// The most bytes in each kind of buffer. Together they leave room for padding below MaxMemory.
	leftBytes, rightBytes, pointBytes, accumulatorBytes = 128 << 10, 5 << 18, 1 << 20, 4 << 20
	// A tile packs each operand once, so its sides are how often that is used.
	longestSide = 1280
	// skewedBands is the least number of bands in a tile of a triangle.
	skewedBands = 8
	// tilesPerWorker evens out the workers' shares.
	tilesPerWorker = 8

	cacheLine = 64
	maxSize   = 8 // of an element
)

// sizes are those of a tile and its parts, in points and depths.
type sizes struct {
	tileColumns       int
	down              int // tiles that share the same columns
	bandRows, stretch int
}

func ceilDiv(n, d int) int { return (n + d - 1) / d }
func roundUp(n, d int) int { return ceilDiv(n, d) * d }

// evenly returns the size, a multiple of unit, of the fewest pieces of about limit that make up n.
func evenly(n, limit, unit int) int {
	return roundUp(ceilDiv(n, ceilDiv(n, max(limit/unit, 1)*unit)), unit)
}

// Cut divides the nest among at most so many workers, and returns the number of tiles.
func (j *Job) Cut(workers int) (tiles int) {
	var bytes [tile.Finish + 1]int
	for _, b := range j.buffers {
		bytes[b.Stage] += b.Size
	}
	rows, columns := j.whole[row].len(), j.whole[column].len()
	j.stretch = evenly(j.whole[depth].len(), maxStretch, 4)
	band := max(leftBytes/(tile.LeftPitch*bytes[tile.Left]), j.blockRows)
	widest := min(longestSide, rightBytes/(j.stretch*bytes[tile.Right]), pointBytes/(band*(bytes[tile.Start]+bytes[tile.Finish]+1)))
	across := ceilDiv(columns, max(widest/j.blockColumns, 1)*j.blockColumns)
	down := ceilDiv(rows, min(longestSide, accumulatorBytes/(roundUp(ceilDiv(columns, across), j.blockColumns)*bytes[tile.Update])))
	down, across = j.balance(down, across, workers)

	j.tileColumns = roundUp(ceilDiv(columns, across), j.blockColumns)
	if j.skewed || j.ragged {
		band = min(band, ceilDiv(rows, skewedBands*down))
	}
	j.bandRows = evenly(ceilDiv(rows, down), band, j.blockRows)
	j.down = min(down, ceilDiv(rows, j.bandRows))
	return j.down * ceilDiv(columns, j.tileColumns)
}

// balance cuts the longer side of the tiles until each worker gets the same, or so many that it hardly matters.
func (j *Job) balance(down, across, workers int) (int, int) {
	rows, columns := j.whole[row].len(), j.whole[column].len()
	for down*across < tilesPerWorker*workers {
		even := down*across%workers == 0
		if j.skewed || j.ragged {
			even = down%workers == 0
		}
		tall, wide := ceilDiv(rows, down), ceilDiv(columns, across)
		switch {
		case even:
			return down, across
		case tall > j.blockRows && (2*tall >= wide || wide <= j.blockColumns):
			down++
		case wide > j.blockColumns:
			across++
		default:
			return down, across
		}
	}
	return down, across
}

// panelPitch returns the elements from one panel of a buffer to the next. The padding keeps them in different sets of the cache.
func (j *Job) panelPitch(lines int) int {
	const padding, period = 16, 256
	if lines*j.blockColumns%period == 0 {
		return lines*j.blockColumns + padding
	}
	return lines * j.blockColumns
}

// elements returns the length of the buffers of a stage.
func (j *Job) elements(stage tile.Stage) int {
	panels := j.tileColumns / j.blockColumns
	switch {
	case stage == tile.Left:
		return j.bandRows * tile.LeftPitch
	case stage == tile.Right:
		return panels * j.panelPitch(j.stretch)
	case stage == tile.Update && j.whole[depth].len() > j.stretch: // they outlast their band's turn
		return ceilDiv(j.whole[row].len(), j.down*j.bandRows) * panels * j.panelPitch(j.bandRows)
	}
	return panels * j.panelPitch(j.bandRows)
}

// Memory returns the bytes that a worker needs for a tile.
func (j *Job) Memory() int {
	total := cacheLine
	for _, b := range j.buffers {
		total += j.bytes(b)
	}
	return total
}

// bytes allows for a stage's last granule.
func (j *Job) bytes(b tile.Buffer) int {
	return roundUp((j.elements(b.Stage)+tile.Granule)*b.Size, cacheLine)
}

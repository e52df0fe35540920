package tiling

import "github.com/gopar/gopar/runtime/tile"

// MaxMemory bounds the bytes in one worker's buffers.
const MaxMemory = 8 << 20

const (
	// maxStretch is the most depths in an update. A block is loaded and stored once for each stretch.
	maxStretch = 256
	// The most bytes in each kind of buffer. Together they leave room for padding below MaxMemory.
	leftBytes, rightBytes, pointBytes, accumulatorBytes = 128 << 10, 1 << 20, 1 << 20, 4 << 20
	// A tile packs each operand once, so its sides are how often that is used.
	longestSide, balancedSide, skewedSide = 1024, 448, 192
	// tilesPerWorker evens out the workers' shares.
	tilesPerWorker = 8

	cacheLine = 64
	maxSize   = 8 // of an element
)

// sizes are those of a tile and its parts, in points and depths.
type sizes struct {
	tileRows, tileColumns int
	across                int // tiles in a row of them
	bandRows, stretch     int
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
	j.tileColumns = evenly(columns, widest, j.blockColumns)
	j.tileRows = evenly(rows, min(longestSide, accumulatorBytes/(j.tileColumns*bytes[tile.Update])), j.blockRows)

	side := balancedSide
	if j.skewed || j.ragged {
		side = skewedSide
	}
	for down, across := ceilDiv(rows, j.tileRows), ceilDiv(columns, j.tileColumns); ; {
		j.across = ceilDiv(columns, j.tileColumns)
		tiles = ceilDiv(rows, j.tileRows) * j.across
		large := j.tileRows*j.tileColumns >= 3*side*side/2
		if workers == 1 || tiles >= tilesPerWorker*workers || tiles%workers == 0 && !large {
			break
		}
		if j.tileRows >= j.tileColumns && j.tileRows > j.blockRows {
			down++
		} else if across++; j.tileColumns == j.blockColumns {
			if down++; j.tileRows == j.blockRows {
				break
			}
		}
		j.tileRows, j.tileColumns = roundUp(ceilDiv(rows, down), j.blockRows), roundUp(ceilDiv(columns, across), j.blockColumns)
	}
	j.bandRows = evenly(j.tileRows, band, j.blockRows)
	return tiles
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
		return ceilDiv(j.tileRows, j.bandRows) * panels * j.panelPitch(j.bandRows)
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

//go:build !gopar

// Package region has loops for a device.
package region

import "math"

// Image is stored row by row.
type Image struct {
	Pixels        []float32
	Width, Height int
}

func (m *Image) at(x, y int) float32 { return m.Pixels[y*m.Width+x] }

// Edges sets out to the strength of m's edges, and returns the strongest, where it is, and the sum of all.
//
//par:region
func Edges(out [][]float32, m *Image) (strongest float32, where int, total float64) {
	//par:reduction maxloc(strongest, where)
	for y := 1; y < m.Height; y++ {
		for x := 1; x < m.Width; x++ {
			dx, dy := m.at(x, y)-m.at(x-1, y), m.at(x, y)-m.at(x, y-1)
			edge := float32(math.Sqrt(float64(dx*dx + dy*dy)))
			if out[y][x] = edge; edge > strongest {
				strongest, where = edge, y*m.Width+x
			}
		}
	}
	//par:reduction sum(total)
	for _, row := range out {
		total += float64(row[len(row)/2])
	}
	return strongest, where, total
}

// Count adds the keys to bins. A key that is out of range panics.
//
//par:region
func Count(bins []int32, keys []int8) {
	//par:reduction sum(bins)
	for _, key := range keys {
		bins[key]++
	}
}

// Measure cannot run on a device.
//
//par:region
func Measure(lengths []int, words []string) {
	//par:parallel
	for i := range words {
		lengths[i] = len(words[i])
	}
}

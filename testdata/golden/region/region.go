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

// Vec is a point of the plane.
type Vec struct{ X, Y float32 }

func (v Vec) dot(w Vec) float32 { return v.X*w.X + v.Y*w.Y }

// Light says how bright a scene is.
type Light struct {
	Gain   float32
	Levels int
}

func (l Light) scale(x float32) float32 { return l.Gain * x }

func clamp[T int | float32](x, lo, hi T) T {
	if x < lo {
		return lo
	}
	return min(x, hi)
}

// double has the name of a C type.
func double(v Vec) (twice Vec, isLong bool) {
	twice = Vec{2 * v.X, 2 * v.Y}
	return twice, twice.dot(twice) > 16
}

func horner(coefficients [3]float32, x float32) (y float32) {
	for _, c := range coefficients {
		y = y*x + c
	}
	return y
}

func mirror(i, n int) int { return n - 1 - i }

// wrap may panic, so it is inlined.
func wrap(i, n int) int { return clamp(i, 0, 100) % n }

// Shade calls helpers that become device functions. Its checks are hoisted through them.
//
//par:region
func Shade(shades []float32, points []Vec, light Light) {
	//par:parallel
	for i := range shades {
		v, isLong := double(points[mirror(i, len(shades))])
		clamp := clamp(light.scale(v.dot(points[i])), 0, 4)
		if isLong {
			clamp = horner([3]float32{1, 2, float32(wrap(i, light.Levels))}, clamp)
		}
		shades[i] = clamp
	}
}

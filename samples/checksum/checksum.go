//go:build !gopar

//go:generate go tool gopar

// Package checksum condenses an array into one number that depends on every
// bit of every element and on its position. It is an integer sum, so the order
// of the additions cannot change it.
package checksum

import "math"

// Int32 returns the checksum of x.
func Int32(x []int32) uint64 {
	var sum uint64
	//par:reduction sum(sum)
	for i, v := range x {
		sum += mix(uint64(uint32(v)), i)
	}
	return sum
}

// Float32 returns the checksum of x.
func Float32(x []float32) uint64 {
	var sum uint64
	//par:reduction sum(sum)
	for i, v := range x {
		sum += mix(uint64(math.Float32bits(v)), i)
	}
	return sum
}

// Float64 returns the checksum of x.
func Float64(x []float64) uint64 {
	var sum uint64
	//par:reduction sum(sum)
	for i, v := range x {
		sum += mix(math.Float64bits(v), i)
	}
	return sum
}

// Float32Grid returns the checksum of rows of equal length, laid end to end.
func Float32Grid(rows [][]float32) uint64 {
	var sum uint64
	//par:reduction sum(sum)
	for i, row := range rows {
		for j, v := range row {
			sum += mix(uint64(math.Float32bits(v)), i*len(row)+j)
		}
	}
	return sum
}

// mix is one-to-one in bits, so a single wrong element always shows, and not
// linear, so that errors and swaps do not cancel.
func mix(bits uint64, position int) uint64 {
	const odd = 0x9e3779b97f4a7c15 // 2⁶⁴ divided by the golden ratio
	h := bits + uint64(position+1)*odd
	h = (h ^ h>>32) * odd
	return h ^ h>>32
}

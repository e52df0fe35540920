//go:build !gopar

// Package histogram has a reduction into a slice.
package histogram

// Count adds the number of times that each key occurs to its bin.
func Count(bins []int, keys []uint8) {
	//par:reduction sum(bins)
	for _, key := range keys {
		bins[key]++
	}
}

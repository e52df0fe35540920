//go:build !gopar

// Package unknown has a loop that gopar cannot prove independent, and the same loop vouched for.
package unknown

// Scatter runs in source order, with a warning.
func Scatter(dst, src, to []int) {
	//par:parallel
	for i, v := range src {
		dst[to[i]] = v
	}
}

// Permute is Scatter for positions that do not repeat.
func Permute(dst, src, to []int) {
	//par:parallel independent
	for i, v := range src {
		dst[to[i]] = v
	}
}

//go:build !purego

package tiling

import "unsafe"

// hasMovers is set where the functions below exist. Unlike Go they can prefetch, and packing mostly waits for memory.
const hasMovers = true

// moveChunks copies pieces whose size is a multiple of chunk, and prefetches as many bytes from ahead.
//
//go:noescape
func moveChunks(to, from, ahead unsafe.Pointer, pieces, size, toPitch, fromPitch int)

// transpose32 makes the first four of from, which have a multiple of 16 bytes, neighbouring columns of lines
// that begin pitch bytes apart. It prefetches the other four.
//
//go:noescape
func transpose32(to unsafe.Pointer, from *[8]unsafe.Pointer, bytes, pitch int)

// transpose64 is transpose32 for elements of 8 bytes.
//
//go:noescape
func transpose64(to unsafe.Pointer, from *[8]unsafe.Pointer, bytes, pitch int)

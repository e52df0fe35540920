//go:build !amd64 || purego

package tiling

import "unsafe"

const hasMovers = false

func moveChunks(_, _, _ unsafe.Pointer, _, _, _, _ int)        {}
func transpose32(unsafe.Pointer, *[8]unsafe.Pointer, int, int) {}
func transpose64(unsafe.Pointer, *[8]unsafe.Pointer, int, int) {}

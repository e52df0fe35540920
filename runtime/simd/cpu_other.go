//go:build !amd64 || race || purego

package simd

func supported() Level { return Off }

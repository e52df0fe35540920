//go:build linux || darwin

package main

import (
	"os"
	"syscall"
	"unsafe"
)

// beforeForbiddenPage moves xs to where reading past its end crashes the program.
func beforeForbiddenPage(xs []float32) (moved []float32, release func()) {
	page, size := os.Getpagesize(), 4*len(xs)
	usable := (size/page + 1) * page
	memory, err := syscall.Mmap(-1, 0, usable+page, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err == nil {
		err = syscall.Mprotect(memory[usable:], syscall.PROT_NONE)
	}
	if err != nil {
		panic(err)
	}
	moved = unsafe.Slice((*float32)(unsafe.Pointer(&memory[usable-size])), len(xs))
	copy(moved, xs)
	return moved, func() { syscall.Munmap(memory) }
}

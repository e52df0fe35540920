//go:build !race && !purego

package simd

import "golang.org/x/sys/cpu"

func supported() Level {
	x86 := &cpu.X86
	switch {
	case !x86.HasAVX2 || !x86.HasFMA:
		return Off
	case x86.HasAVX512F && x86.HasAVX512DQ && x86.HasAVX512BW && x86.HasAVX512VL:
		return AVX512
	}
	return AVX2
}

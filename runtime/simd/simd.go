// Package simd tells generated code which vector kernel to run: the best that
// the CPU has, capped by GOPAR_SIMD=off|avx2|avx512, and for a generic loop the
// one that matches its type arguments. Only generated code should import it.
package simd

import (
	"fmt"
	"os"
	"slices"
)

// Level is a set of vector instructions. Each level includes those before it.
type Level int

// The levels.
const (
	Off    Level = iota
	AVX2         // with FMA
	AVX512       // F, DQ, BW and VL
)

var levelNames = []string{Off: "off", AVX2: "avx2", AVX512: "avx512"}

var active = levelAtStart()

// Active returns the level that kernels use. It is Off on architectures other
// than amd64, and in race and purego builds.
func Active() Level { return active }

// Name returns the active level as GOPAR_SIMD spells it.
func Name() string { return levelNames[active] }

func levelAtStart() Level {
	level, err := capped(supported(), os.Getenv("GOPAR_SIMD"))
	if err != nil {
		fmt.Fprintln(os.Stderr, "gopar:", err)
		os.Exit(2)
	}
	return level
}

func capped(best Level, setting string) (Level, error) {
	if setting == "" {
		return best, nil
	}
	limit := slices.Index(levelNames, setting)
	if limit < 0 {
		return Off, fmt.Errorf("GOPAR_SIMD=%q is not valid; use off, avx2 or avx512", setting)
	}
	return min(best, Level(limit)), nil
}

package vector_test

import (
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

// TestKernelsMatchPlainLoops builds the loops of testdata, and some random ones, into one
// program. That compares each kernel with its plain loop: see testdata/driver/probe.
//
// On a CPU without AVX-512, run it with -keep DIR, and then:
//
//	scripts/avx512sim DIR env GOPAR_SIMD=avx512 ./driver -emulated
func TestKernelsMatchPlainLoops(t *testing.T) {
	if runtime.GOARCH != "amd64" || runtime.GOOS != "linux" && runtime.GOOS != "darwin" {
		t.Skip("it needs amd64, and mprotect for its guard pages")
	}
	m := newModule(t)
	for _, name := range []string{"arithmetic", "reductions", "shapes", "shadowed", "memory", "nests", "sparse"} {
		m.write(name, translate(t, string(read(t, "testdata/"+name+".go"))))
	}
	m.write("random", translate(t, randomLoops(*randomSeed, *randomCount)))
	m.write("pixels", translate(t, randomPixelLoops(*randomSeed, *randomCount/2)))
	m.run(nil, "go", "build", "-o", "driver", ".")

	for _, level := range []string{"avx2", "avx512"} {
		t.Run(level, func(t *testing.T) {
			m := module{t, m.dir}
			if out := m.run([]string{"GOPAR_SIMD=" + level}, filepath.Join(m.dir, "driver")); !strings.HasPrefix(out, level+":") {
				t.Skipf("this CPU lacks %s", level)
			}
		})
	}
	t.Run("vet", func(t *testing.T) {
		module{t, m.dir}.run(nil, "go", "vet", "./arithmetic", "./nests", "./reductions", "./shapes", "./shadowed", "./memory", "./sparse")
	})
	t.Run("escapes", func(t *testing.T) {
		out := module{t, m.dir}.run(nil, "go", "build", "-gcflags=-m", "./shapes", "./memory", "./sparse")
		if leaks := regexp.MustCompile(`simd\.gopar.*(leaking param:|moved to heap|escapes to heap).*`).FindAllString(out, -1); leaks != nil {
			t.Errorf("the wrappers let their operands escape:\n%s", strings.Join(leaks, "\n"))
		}
	})
	t.Run("preemption", func(t *testing.T) {
		if out := (module{t, m.dir}).run(nil, "go", "tool", "objdump", "-s", "Jacobi.*AVX2", "driver"); !strings.Contains(out, "morestack") {
			t.Errorf("a kernel has no stack check at which to be preempted:\n%s", out)
		}
	})
	t.Run("stubs", func(t *testing.T) {
		module{t, m.dir}.run(nil, "go", "vet", "-tags", "purego", "./shapes", "./shadowed")
	})
}

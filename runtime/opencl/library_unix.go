//go:build gopar_opencl && !windows

package opencl

import (
	"runtime"

	"github.com/ebitengine/purego"
)

func loaderNames() []string {
	if runtime.GOOS == "darwin" {
		return []string{"/System/Library/Frameworks/OpenCL.framework/OpenCL"}
	}
	return []string{"libOpenCL.so.1", "libOpenCL.so"}
}

// openLibrary makes the symbols global, so that lookup finds a preloaded library first, as a linked program would.
func openLibrary(name string) (uintptr, error) {
	return purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_GLOBAL)
}

func lookup(_ uintptr, name string) (uintptr, error) { return purego.Dlsym(purego.RTLD_DEFAULT, name) }

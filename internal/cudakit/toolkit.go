package cudakit

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// A toolkit is the folders of an installation. Both are empty if none was found; the compiler's
// own search paths may still serve, as they do for Debian's packages.
type toolkit struct{ include, lib string }

// findToolkit takes the installation that the user names, or else the first in the usual places.
func findToolkit() (toolkit, error) {
	for _, name := range []string{"CUDA_HOME", "CUDA_PATH"} {
		if root := os.Getenv(name); root != "" {
			if kit, ok := toolkitAt(root); ok {
				return kit, nil
			}
			return toolkit{}, fmt.Errorf("no CUDA toolkit in %s=%s; name the folder that holds include/cuda.h", name, root)
		}
	}
	for _, root := range []string{nvccRoot(), os.Getenv("CONDA_PREFIX"), "/usr/local/cuda", "/opt/cuda"} {
		if kit, ok := toolkitAt(root); ok {
			return kit, nil
		}
	}
	return toolkit{}, nil
}

func nvccRoot() string {
	nvcc, err := exec.LookPath("nvcc")
	if err == nil {
		nvcc, err = filepath.EvalSymlinks(nvcc)
	}
	if err != nil {
		return ""
	}
	return filepath.Dir(filepath.Dir(nvcc))
}

// targetNames are NVIDIA's for the folders under targets, by GOARCH.
var targetNames = map[string]string{"amd64": "x86_64-linux", "arm64": "sbsa-linux"}

func toolkitAt(root string) (toolkit, bool) {
	if root == "" {
		return toolkit{}, false
	}
	if absolute, err := filepath.Abs(root); err == nil { // cgo runs in each package's folder
		root = absolute
	}
	for _, dir := range []string{filepath.Join(root, "targets", targetNames[runtime.GOARCH]), root} {
		kit := toolkit{include: filepath.Join(dir, "include"), lib: filepath.Join(dir, "lib")}
		if !exists(filepath.Join(kit.include, "cuda.h")) {
			continue
		}
		if exists(kit.lib + "64") {
			kit.lib += "64"
		}
		return kit, true
	}
	return toolkit{}, false
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (k toolkit) compilerFlags() []string {
	if k.include == "" {
		return nil
	}
	return []string{"-I" + k.include}
}

// linkerFlags link against the driver's stub, so that building needs no driver, and record
// where the program will find NVRTC. LD_LIBRARY_PATH still comes first.
func (k toolkit) linkerFlags() []string {
	if k.lib == "" {
		return nil
	}
	return []string{"-L" + filepath.Join(k.lib, "stubs"), "-Wl,--enable-new-dtags,-rpath," + k.lib}
}

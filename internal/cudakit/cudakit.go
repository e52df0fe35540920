// Package cudakit finds the CUDA toolkit, works out the cgo flags for it, and says what
// a machine lacks to build or run a CUDA program.
//
// It asks the C compiler that cgo will use, through the two small programs in probes.
// So the answers are those of the real build and of the real loader.
package cudakit

import (
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

var (
	//go:embed include/cuda.h
	adapter []byte
	//go:embed probes/build.c
	buildProbe string
	//go:embed probes/machine.c
	machineProbe string
)

// Need says what is to be done with a CUDA program.
type Need int

// Each need includes those before it.
const (
	Build   Need = iota // the toolkit
	Start               // the driver
	Compute             // a GPU and NVRTC
)

// Prepare returns the "NAME=value" settings under which the go command can build a CUDA
// program. Its error has a line for each thing that is missing. It writes files in scratch.
func Prepare(need Need, scratch string) (env []string, err error) {
	cgo, err := readCgo(scratch)
	if err != nil {
		return nil, err
	}
	cgo, err = withToolkit(cgo)
	if need > Build {
		err = errors.Join(err, checkMachine(cgo, need))
	}
	return cgo.env(), err
}

// withToolkit adds the flags for CUDA, unless the user's own are enough.
func withToolkit(c cgo) (cgo, error) {
	if _, err := c.compile(buildProbe, "-lcuda"); err == nil {
		return c, nil
	}
	kit, err := findToolkit()
	if err != nil {
		return c, err
	}
	adapterDir, err := installAdapter()
	if err != nil {
		return c, err
	}
	c = c.prepend(append([]string{"-I" + adapterDir}, kit.compilerFlags()...), kit.linkerFlags())
	_, err = c.compile(buildProbe, "-lcuda")
	switch {
	case err == nil:
		return c, nil
	case kit.include == "":
		return c, errors.New("no CUDA toolkit found; install version 12 or 13, and set CUDA_HOME to the folder that holds its include/cuda.h")
	}
	return c, fmt.Errorf("cannot build against the CUDA toolkit with %s; set CUDA_HOME to a complete one, of version 12 or 13:\n%w",
		filepath.Join(kit.include, "cuda.h"), err)
}

// installAdapter returns a folder with gopar's cuda.h. Its name follows the content, since
// Go's build cache knows the flags but not the headers.
func installAdapter() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "gopar", fmt.Sprintf("include-%.8x", sha256.Sum256(adapter)))
	path := filepath.Join(dir, "cuda.h")
	if _, err := os.Stat(path); err == nil {
		return dir, nil
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	partial := fmt.Sprintf("%s.%d", path, os.Getpid())
	if err := os.WriteFile(partial, adapter, 0o666); err != nil {
		return "", err
	}
	return dir, os.Rename(partial, path)
}

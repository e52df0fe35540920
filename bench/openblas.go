package main

import (
	"fmt"
	"os"
	"path/filepath"
)

const openBLASVersion = "0.3.34"

// An openBLASProgram is a peer in C that calls OpenBLAS.
type openBLASProgram struct {
	source string
}

func (openBLASProgram) kind() string { return "OpenBLAS" }

func (p openBLASProgram) build(dir string) (string, error) {
	prefix, err := installFromCondaForge("openblas", openBLASVersion)
	if err != nil {
		return "", err
	}
	lib := filepath.Join(prefix, "lib")
	return compileC(dir, p.source, "-I"+filepath.Join(prefix, "include"), "-L"+lib, "-Wl,-rpath,"+lib, "-lopenblas")
}

// installFromCondaForge returns a folder in the user's cache that holds conda-forge's
// build of a package, which is newer than a distribution's and so knows more CPUs.
func installFromCondaForge(name, version string) (prefix string, err error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	prefix = filepath.Join(cache, "gopar", name+"-"+version)
	complete := filepath.Join(prefix, "complete") // An interrupted install leaves the folder without it.
	if _, err := os.Stat(complete); err == nil {
		return prefix, nil
	}
	if _, err := execute(".", "micromamba", "create", "--quiet", "--yes", "--prefix", prefix,
		"--override-channels", "--channel", "conda-forge", name+"="+version); err != nil {
		return "", fmt.Errorf("%s is fetched once, from conda-forge with micromamba: %w", name, err)
	}
	return prefix, os.WriteFile(complete, nil, 0o666)
}

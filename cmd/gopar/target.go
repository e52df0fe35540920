package main

import (
	"os"
	"slices"
	"strings"

	"github.com/gopar/gopar/internal/buildtag"
	"github.com/gopar/gopar/internal/cudakit"
	"github.com/gopar/gopar/internal/gocmd"
)

const targetHelp = `  -target t   where regions may run: cpu (the default), cuda or opencl. For cuda,
              gopar finds the toolkit (CUDA_HOME) and sets the cgo flags
`

// A target is a value of -target. Each is also a value of GOPAR_DEVICE.
type target string

const (
	targetCPU    target = "cpu"
	targetCUDA   target = "cuda"
	targetOpenCL target = "opencl"
)

const deviceVariable = "GOPAR_DEVICE"

func parseTarget(name string) (target, error) {
	switch t := target(name); t {
	case targetCPU, targetCUDA, targetOpenCL:
		return t, nil
	case "mpi":
		return "", usagef("-target mpi is not implemented yet; use cpu, cuda or opencl")
	}
	return "", usagef("unknown target %q; use cpu, cuda or opencl", name)
}

// tagsFlag returns the -tags flag of the parallel build.
func (t target) tagsFlag(userTags []string) string {
	if t != targetCPU {
		userTags = append(slices.Clone(userTags), buildtag.Parallel+"_"+string(t))
	}
	return gocmd.TagsFlag(userTags, buildtag.Parallel)
}

// prepare sets gopar's environment so that the go command can build for t, or says what is missing.
// An OpenCL program needs nothing: it looks for its driver as it runs.
func (t target) prepare(runsHere bool) error {
	if t != targetCUDA {
		return nil
	}
	need := cudakit.Compute
	if !runsHere {
		need = cudakit.Build
	} else if target(os.Getenv(deviceVariable)) == targetCPU {
		need = cudakit.Start
	}
	return inScratch(func(scratch string) error {
		env, err := cudakit.Prepare(need, scratch)
		if err != nil {
			return err
		}
		for _, setting := range env {
			name, value, _ := strings.Cut(setting, "=")
			if err := os.Setenv(name, value); err != nil {
				return err
			}
		}
		return nil
	})
}

// insist makes programs use t's device for every loop that can, unless the user has chosen otherwise.
func (t target) insist() error {
	if t == targetCPU || os.Getenv(deviceVariable) != "" {
		return nil
	}
	return os.Setenv(deviceVariable, string(t))
}

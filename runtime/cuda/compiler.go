//go:build gopar_cuda

package cuda

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// nvrtcVersions are the major versions that gopar knows, best first.
var nvrtcVersions = []int{13, 12}

// exactArithmetic makes kernels round as Go does. Only the first differs from NVRTC's default.
var exactArithmetic = []string{"--fmad=false", "--ftz=false", "--prec-div=true", "--prec-sqrt=true"}

// A compiler turns CUDA C into images for one kind of GPU.
type compiler struct {
	library *nvrtc
	format  format
	options []string
}

// findCompiler picks the newest NVRTC whose output suits the driver and the GPU.
// An older one may be needed for an old GPU: version 13 starts at architecture 75.
func findCompiler(driverVersion, architecture int) (*compiler, error) {
	var reasons []string
	for _, version := range nvrtcVersions {
		if version > driverVersion {
			reasons = append(reasons, fmt.Sprintf("version %d is too new for a CUDA %d driver", version, driverVersion))
			continue
		}
		c, err := newCompiler(version, architecture)
		if err == nil {
			return c, nil
		}
		reasons = append(reasons, err.Error())
	}
	return nil, errors.New("no usable NVRTC, the CUDA toolkit's compiler library; put its folder on LD_LIBRARY_PATH (" +
		strings.Join(reasons, "; ") + ")")
}

func newCompiler(version, architecture int) (*compiler, error) {
	library, err := openNVRTC(fmt.Sprintf("libnvrtc.so.%d", version))
	if err != nil {
		return nil, err
	}
	// A GPU that is newer than NVRTC gets PTX, which the driver translates.
	known := slices.DeleteFunc(slices.Clone(library.architectures), func(a int) bool { return a > architecture })
	if len(known) == 0 {
		return nil, fmt.Errorf("NVRTC %s does not support compute capability %d.%d", library.version, architecture/10, architecture%10)
	}
	c, target := &compiler{library: library, format: cubin}, fmt.Sprintf("sm_%d", architecture)
	if newest := slices.Max(known); newest != architecture {
		c.format, target = ptx, fmt.Sprintf("compute_%d", newest)
	}
	c.options = append([]string{"--gpu-architecture=" + target}, exactArithmetic...)
	return c, nil
}

// identity covers all but the source on which an image depends.
func (c *compiler) identity() string { return c.library.version + " " + strings.Join(c.options, " ") }

func (c *compiler) compile(source string) ([]byte, error) {
	return c.library.compile(source, c.options, c.format)
}

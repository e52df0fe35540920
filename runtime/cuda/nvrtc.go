//go:build gopar_cuda

package cuda

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/ebitengine/purego"
)

// The types of nvrtc.h.
type (
	nvrtcResult  int32
	nvrtcProgram uintptr
)

// format is a kind of NVRTC's output, as spelled in the names of the functions that fetch it.
type format string

const (
	cubin      format = "CUBIN"
	ptx        format = "PTX"
	programLog format = "ProgramLog"
)

// nvrtc is an open NVRTC library.
type nvrtc struct {
	version       string
	architectures []int

	errorString    func(nvrtcResult) string
	createProgram  func(p *nvrtcProgram, source, name string, headerCount int32, headers, headerNames **byte) nvrtcResult
	destroyProgram func(*nvrtcProgram) nvrtcResult
	compileProgram func(p nvrtcProgram, optionCount int32, options []*byte) nvrtcResult
	outputs        map[format]*output
}

// output is the pair of functions that fetch one format.
type output struct {
	size    func(nvrtcProgram, *uint64) nvrtcResult
	content func(nvrtcProgram, []byte) nvrtcResult
}

func openNVRTC(file string) (*nvrtc, error) {
	handle, err := purego.Dlopen(file, purego.RTLD_NOW|purego.RTLD_LOCAL)
	if err != nil {
		return nil, err
	}
	var (
		version           func(major, minor *int32) nvrtcResult
		architectureCount func(*int32) nvrtcResult
		architectures     func([]int32) nvrtcResult
	)
	n := &nvrtc{outputs: map[format]*output{cubin: {}, ptx: {}, programLog: {}}}
	functions := map[string]any{
		"nvrtcVersion":              &version,
		"nvrtcGetNumSupportedArchs": &architectureCount,
		"nvrtcGetSupportedArchs":    &architectures,
		"nvrtcGetErrorString":       &n.errorString,
		"nvrtcCreateProgram":        &n.createProgram,
		"nvrtcDestroyProgram":       &n.destroyProgram,
		"nvrtcCompileProgram":       &n.compileProgram,
	}
	for format, output := range n.outputs {
		functions["nvrtcGet"+string(format)+"Size"] = &output.size
		functions["nvrtcGet"+string(format)] = &output.content
	}
	for name, function := range functions {
		address, err := purego.Dlsym(handle, name)
		if err != nil {
			return nil, err
		}
		purego.RegisterFunc(function, address)
	}

	var major, minor, count int32
	if err := cmp.Or(n.check("nvrtcVersion", version(&major, &minor)),
		n.check("nvrtcGetNumSupportedArchs", architectureCount(&count))); err != nil {
		return nil, err
	}
	supported := make([]int32, count)
	if err := n.check("nvrtcGetSupportedArchs", architectures(supported)); err != nil {
		return nil, err
	}
	n.version = fmt.Sprintf("%d.%d", major, minor)
	for _, architecture := range supported {
		n.architectures = append(n.architectures, int(architecture))
	}
	return n, nil
}

func (n *nvrtc) check(function string, result nvrtcResult) error {
	if result == 0 {
		return nil
	}
	return fmt.Errorf("%s: %s", function, n.errorString(result))
}

// compile returns an image, or an error that ends with the compiler's log.
func (n *nvrtc) compile(source string, options []string, f format) ([]byte, error) {
	var program nvrtcProgram
	if err := n.check("nvrtcCreateProgram", n.createProgram(&program, source, "kernels.cu", 0, nil, nil)); err != nil {
		return nil, err
	}
	defer n.destroyProgram(&program)

	words := make([]*byte, len(options))
	for i, option := range options {
		words[i] = &append([]byte(option), 0)[0]
	}
	if err := n.check("nvrtcCompileProgram", n.compileProgram(program, int32(len(words)), words)); err != nil {
		log, _ := n.fetch(program, programLog) // the error is worth reporting without it
		return nil, fmt.Errorf("%w\n%s", err, strings.TrimRight(string(log), "\x00\n"))
	}
	return n.fetch(program, f)
}

func (n *nvrtc) fetch(program nvrtcProgram, f format) ([]byte, error) {
	var size uint64
	if err := n.check("nvrtcGet"+string(f)+"Size", n.outputs[f].size(program, &size)); err != nil {
		return nil, err
	}
	content := make([]byte, size)
	return content, n.check("nvrtcGet"+string(f), n.outputs[f].content(program, content))
}

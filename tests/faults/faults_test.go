// Package faults makes the simulated CUDA driver fail under the program in testdata/faults,
// and takes OpenCL's driver away from it.
package faults

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gopar/gopar/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// arrayBytes is the size of each of the program's four arrays.
const arrayBytes = 8 << 15

// auto tries even this program's short loops on the device.
var auto = []string{"GOPAR_DEVICE=auto", "GOPAR_SPLIT=always"}

// subject is the translated program.
type subject struct {
	module *harness.Module
	loops  []harness.Loop
	want   string // the sequential output
}

func newSubject(t *testing.T) subject {
	t.Helper()
	s := subject{module: harness.NewModule(t), loops: harness.ParseSource(t, harness.Testdata(t, "faults")).Loops}
	s.module.Copy(t, harness.Testdata(t, "faults"), ".")
	s.module.Generate(t).MustSucceed(t)
	sequential := s.module.Build(t, ".", harness.Sequential).Run(t)
	sequential.MustSucceed(t)
	s.want = sequential.Stdout
	return s
}

// succeeds requires the sequential output, and returns standard error and the events of each category.
func (s subject) succeeds(t *testing.T, config harness.Config) (stderr string, events map[harness.Category]int) {
	t.Helper()
	result, trace := s.module.Build(t, ".", config).Trace(t)
	if result.ExitCode != 0 || result.Stdout != s.want {
		t.Errorf("%s: exit status %d and output\n%swant 0 and\n%s%s", config, result.ExitCode, result.Stdout, s.want, result.Stderr)
	}
	events = map[harness.Category]int{}
	for _, event := range trace {
		events[event.Category]++
	}
	return result.Stderr, events
}

// fails requires that the program stops early, having printed nothing wrong. It returns standard error.
func (s subject) fails(t *testing.T, config harness.Config) string {
	t.Helper()
	result := s.module.Build(t, ".", config).Run(t)
	if result.ExitCode == 0 || result.Stdout == s.want || !strings.HasPrefix(s.want, result.Stdout) {
		t.Errorf("%s: exit status %d and output\n%swant a failure and a beginning of\n%s", config, result.ExitCode, result.Stdout, s.want)
	}
	return result.Stderr
}

func mentions(t *testing.T, message string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(message, word) {
			t.Errorf("the message lacks %q:\n%s", word, message)
		}
	}
}

func (s subject) namesLoop(t *testing.T, message string) {
	t.Helper()
	if !slices.ContainsFunc(s.loops, func(l harness.Loop) bool { return strings.Contains(message, l.Name()+":") }) {
		t.Errorf("the message names no loop:\n%s", message)
	}
}

func TestDeviceFaults(t *testing.T) {
	harness.NeedSimulator(t)
	s := newSubject(t)
	for _, test := range []struct {
		fault, message string
		// losesData says that a kernel has run whose results are out of reach, so that the CPU cannot take over.
		losesData bool
	}{
		{"compile", "NVRTC_ERROR_COMPILATION\nerror: cudasim was told to fail", false},
		{"load", "cuModuleLoadData: CUDA_ERROR_INVALID_IMAGE", false},
		{"launch", "cuLaunchKernel: CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES", false},
		{"launch:2", "cuLaunchKernel: CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES", false},
		{"launch:3", "cuLaunchKernel: CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES", true}, // the second kernel of the reduction
		{"upload", "cuMemcpyHtoD: CUDA_ERROR_UNKNOWN", false},
		{"upload:4", "cuMemcpyHtoD: CUDA_ERROR_UNKNOWN", false},
		{"kernel", "CUDA_ERROR_ILLEGAL_ADDRESS", true},
		{"kernel:7", "CUDA_ERROR_ILLEGAL_ADDRESS", true},
		{"download", "cuMemcpyDtoH: CUDA_ERROR_UNKNOWN", true},
		{"download:2", "cuMemcpyDtoH: CUDA_ERROR_UNKNOWN", true},
		{"download:7", "cuMemcpyDtoH: CUDA_ERROR_UNKNOWN", true},
	} {
		t.Run(test.fault, func(t *testing.T) {
			t.Parallel()
			for _, isNamed := range []bool{true, false} {
				// An empty cache, so that there is a compilation to fail.
				config := harness.CUDA.With("CUDASIM_FAULT="+test.fault, "XDG_CACHE_HOME="+t.TempDir())
				var message string
				switch {
				case isNamed:
					message = s.fails(t, config)
				case test.losesData:
					message = s.fails(t, config.With(auto...))
				default:
					message, _ = s.succeeds(t, config.With(auto...))
					mentions(t, message, "warning", "stays on the CPU")
				}
				mentions(t, message, test.message)
				s.namesLoop(t, message)
			}
		})
	}
	t.Run("out of memory", s.outOfMemory)
	t.Run("missing GPU", func(t *testing.T) {
		s.missing(t, harness.CUDA.With("CUDASIM_FAULT=nodevice"), "no usable NVIDIA GPU", "CUDA_ERROR_NO_DEVICE")
	})
	t.Run("GPU too old", func(t *testing.T) {
		s.missing(t, harness.CUDA.With("CUDASIM_ARCH=30"), "NVRTC", "compute capability 3.0")
	})
	t.Run("GPU newer than NVRTC", func(t *testing.T) {
		if _, events := s.succeeds(t, harness.CUDA.With("CUDASIM_ARCH=990")); events["cuda"] == 0 {
			t.Error("no loop ran on the device")
		}
	})
}

func (s subject) outOfMemory(t *testing.T) {
	withRoomFor := func(arrays float64) harness.Config {
		return harness.CUDA.With(fmt.Sprintf("CUDASIM_MEMORY=%.0f", arrays*arrayBytes))
	}
	_, roomy := s.succeeds(t, withRoomFor(5).With(auto...))
	if roomy["cuda"] == 0 || roomy[harness.CPU] > 0 {
		t.Errorf("with room for all, the events are %v", roomy)
	}
	_, tight := s.succeeds(t, withRoomFor(2.5).With(auto...))
	if tight["cuda"] != roomy["cuda"] || tight[harness.Upload] <= roomy[harness.Upload] {
		t.Errorf("with room for one loop, want evictions; the events are %v, against %v", tight, roomy)
	}
	for _, config := range []harness.Config{withRoomFor(1.5), withRoomFor(0.5), harness.CUDA.With("CUDASIM_FAULT=alloc")} {
		if _, events := s.succeeds(t, config.With(auto...)); events[harness.CPU] == 0 {
			t.Errorf("%s: want loops on the CPU; the events are %v", config, events)
		}
		message := s.fails(t, config)
		mentions(t, message, "cuMemAlloc: CUDA_ERROR_OUT_OF_MEMORY")
		s.namesLoop(t, message)
	}
	for call := 1; call <= 6; call++ {
		s.succeeds(t, harness.CUDA.With(auto...).With(fmt.Sprint("CUDASIM_FAULT=alloc:", call)))
	}
}

// missing checks a config whose device cannot be had: an error if it is named, and the CPU under auto.
func (s subject) missing(t *testing.T, config harness.Config, reasons ...string) {
	t.Helper()
	mentions(t, s.fails(t, config), append(reasons, "GOPAR_DEVICE="+config.Setting("GOPAR_DEVICE"), "missing")...)
	for _, config := range []harness.Config{config.With(auto...), config.With("GOPAR_DEVICE=")} {
		if message, events := s.succeeds(t, config); message != "" || events[harness.CPU] == 0 || len(events) > 1 {
			t.Errorf("%s: want silence and loops on the CPU; got %q and %v", config, message, events)
		}
	}
}

// This needs no device: the loader, if there is one, finds no driver in an empty folder.
func TestOpenCLWithoutDriver(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("skipping: only Linux's loader can be told where drivers are")
	}
	newSubject(t).missing(t, harness.OpenCL.With("OCL_ICD_VENDORS="+t.TempDir(), "OCL_ICD_FILENAMES="), "OpenCL")
}

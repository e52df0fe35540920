package cudasim

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestMistakesShow gives the simulator kernels that are wrong in ways that a GPU may forgive.
func TestMistakesShow(t *testing.T) {
	simulator, toolkit := os.Getenv("CUDASIM_DIR"), os.Getenv("CUDA_HOME")
	if simulator == "" {
		t.Skip("needs to run under scripts/cudasim")
	}
	launch := filepath.Join(t.TempDir(), "launch")
	stubs := filepath.Join(toolkit, "lib", "stubs")
	if out, err := exec.Command("gcc", "-o", launch, "testdata/launch.c",
		"-I"+filepath.Join(toolkit, "include"), "-L"+stubs, "-lcuda", "-lnvrtc").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}

	const (
		lastWins  = "out[0] = blockIdx.x; out[1] = threadIdx.x;"
		noBarrier = "__shared__ int s; if (threadIdx.x == 0) s = 1; __syncwarp(); out[threadIdx.x / 32] = s;"
		crash     = "error 700 from cuMemcpyDtoH"
	)
	for _, test := range []struct{ name, body, order, want string }{
		{"forward", lastWins, "forward", "2 3f"},
		{"reverse", lastWins, "reverse", "0 0"},
		{"global memory is poisoned", "out[0] = 1;", "", "1 7b7b7b7b"},
		{"shared memory is poisoned for each block",
			"__shared__ int s; out[0] = out[1] = s; __syncthreads(); s = 1;", "", "7b7b7b7b 7b7b7b7b"},
		{"a missing barrier may pass", noBarrier, "forward", "1 1"},
		{"a missing barrier fails in the other order", noBarrier, "reverse", "1 7b7b7b7b"},
		{"a shuffle from a lane that has left",
			"if (threadIdx.x < 2) out[threadIdx.x] = __shfl_down_sync(3, 5, 1);", "", "5 7b7b7b7b"},
		{"votes", "int n = __syncthreads_count(threadIdx.x < 40); out[0] = n; out[1] = __ballot_sync(~0u, threadIdx.x % 2);",
			"", "28 aaaaaaaa"},
		{"the host's memory", "out[0] = *host;", "", crash},
		{"past the end", "out[64] = 0;", "", "cudasim: stray access"},
		{"misaligned", "out[0] = *(long long *)(out + threadIdx.x % 2);", "", "misaligned access in k"},
		{"divergent barriers", "if (threadIdx.x % 2) __syncthreads(); else __syncwarp();", "", "a lane that never comes"},
		{"NVRTC has the first word", "out[0] = __builtin_ia32_rdtsc();", "", "error 6 from nvrtcCompileProgram"},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			cmd := exec.Command(launch, test.body, "3", "64")
			cmd.Env = append(cmd.Environ(), "CUDASIM_ORDER="+test.order)
			if out, _ := cmd.CombinedOutput(); !strings.Contains(string(out), test.want) {
				t.Errorf("got %q, want %q", out, test.want)
			}
		})
	}
}

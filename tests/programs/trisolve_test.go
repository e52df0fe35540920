package programs

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gopar/gopar/tests/harness"
)

func TestTriangularSolveOnDevices(t *testing.T) {
	// Each row depends on the rows at a half and a third of its number, so the levels double in size.
	const rows, levels, reps = 2000, 11, 3
	var text strings.Builder
	fmt.Fprintf(&text, "%%%%MatrixMarket matrix coordinate real general\n%d %d %d\n", rows, rows, 3*(rows-1))
	for i := 2; i <= rows; i++ {
		fmt.Fprintf(&text, "%d %d 0.3\n%[1]d %[3]d -0.7\n%[1]d %[1]d 1.1\n", i, i/2, max(i/3, 1))
	}
	matrix := filepath.Join(t.TempDir(), "a.mtx")
	if err := os.WriteFile(matrix, []byte(text.String()), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, device := range harness.Devices(t) {
		t.Run(device.String(), func(t *testing.T) {
			module := harness.NewModule(t)
			module.Copy(t, filepath.Join(harness.Root(t), "samples", "trisolve"), "trisolve")
			trace := onDevice(t, module, "./trisolve", device, "-reps", fmt.Sprint(reps), matrix)
			launches := map[string]int{}
			for _, e := range trace[device.DeviceCategory()] {
				file, _, _ := strings.Cut(e.Name, ":")
				launches[file]++
			}
			const orderingLoops = 10
			if launches["schedule.go"] != orderingLoops || launches["solve.go"] != reps*(levels+1) {
				t.Errorf("launches by file: %v; want %d for the ordering, and one for each level and for x", launches, orderingLoops)
			}
			if downloads := len(trace[harness.Download]); downloads >= levels*reps {
				t.Errorf("%d downloads, want none for a level", downloads)
			}
		})
	}
}

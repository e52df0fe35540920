// Package devicesolvers tests that the solvers of samples/sparse keep their data
// on a device, with the program in testdata/devicesolvers. Only some combinations
// run, unless the test has the flag -all.
package devicesolvers

import (
	"flag"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gopar/gopar/tests/harness"
)

var all = flag.Bool("all", false, "run every combination of method, storage and preconditioner")

// The program's vectors have vectorBytes, and the least that a format stores is in storedBytes.
const (
	rows        = 24 * 24
	entries     = 5*rows - 4*24
	vectorBytes = 8 * rows
	// A solver has at most so many vectors, the preconditioner's included.
	vectors = 12
)

var storedBytes = map[string]int64{
	"csr": 12*entries + 4*(rows+1), "coo": 16 * entries, "dia": 5*8*rows + 5*8, "ell": 5 * 12 * rows,
	"hyb": 5*12*rows + 2*16, "dense": 8 * rows * rows, "method": 0, "closure": 0,
}

func TestMain(m *testing.M) { harness.Main(m) }

func TestDeviceSolvers(t *testing.T) {
	devices := harness.Devices(t)
	module := harness.NewModule(t)
	module.Copy(t, harness.Testdata(t, "devicesolvers"), ".")
	module.Generate(t).MustSucceed(t)
	combinations := [][3]string{{"cg", "csr", "diagonal"}, {"bicgstab", "hyb", "diagonal"}, {"cg", "closure", "none"}}
	if *all {
		combinations = nil
		for storage := range storedBytes {
			for _, method := range []string{"cg", "bicgstab"} {
				combinations = append(combinations, [3]string{method, storage, "none"}, [3]string{method, storage, "diagonal"})
			}
		}
	}
	for _, device := range devices {
		for _, c := range combinations {
			iterations := 52 // enough to recompute the residual
			if c[1] == "dense" {
				iterations = 4 // It is slow in a simulator, and a second upload of it already shows.
			}
			arg := fmt.Sprintf("%s,%s,%s,%d", c[0], c[1], c[2], iterations)
			t.Run(device.Setting("GOPAR_DEVICE")+"/"+arg, func(t *testing.T) { checkSolve(t, module, device, arg, storedBytes[c[1]]) })
		}
	}
}

func checkSolve(t *testing.T, module *harness.Module, device harness.Config, arg string, matrixBytes int64) {
	t.Helper()
	want := module.Build(t, ".", harness.Translated).Run(t, arg)
	want.MustSucceed(t)
	got, events := module.Build(t, ".", device).Trace(t, arg)
	got.MustSucceed(t)
	if diff := cmp.Diff(want.Stdout, got.Stdout); diff != "" {
		t.Errorf("output differs (-threads +%s):\n%s", device, diff)
	}
	count, bytes := map[harness.Category]int{}, map[harness.Category]int64{}
	for _, event := range events {
		count[event.Category]++
		bytes[event.Category] += event.Args.Bytes
	}
	t.Logf("events %v, bytes %v", count, bytes)
	if count[harness.CPU]+count[harness.Seq] > 0 || count[device.DeviceCategory()] == 0 {
		t.Errorf("not all loops ran on the device: %v", count)
	}
	// Anything that crossed in each iteration would break the bound on the counts.
	const matrixArrays = 5
	if up := bytes[harness.Upload]; up < matrixBytes || up > matrixBytes+vectors*vectorBytes || count[harness.Upload] > matrixArrays+vectors {
		t.Errorf("%d uploads of %d bytes, want the matrix's %d and each vector at most once", count[harness.Upload], up, matrixBytes)
	}
	if down := bytes[harness.Download]; down > vectors*vectorBytes || count[harness.Download] > vectors {
		t.Errorf("%d downloads of %d bytes, want each vector at most once", count[harness.Download], down)
	}
}

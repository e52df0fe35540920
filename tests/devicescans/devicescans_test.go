// Package devicescans tests the kernels of scans, with the program in testdata/devicescans.
// Since every kernel must be compiled, only some cases run, unless the test has the flag -cases=all.
package devicescans

import (
	"flag"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gopar/gopar/tests/harness"
)

var chosen = flag.String("cases", "expansion,turningBack", `the cases to run, separated by commas, or "all"`)

// lengths end within a warp, at and after the largest tile, and in a tree of three levels of the smallest.
var lengths = []string{"17", "5888", "5889", "270000"}

// A path is how many times a case launches a kernel at each length, and whether the CPU must then take over.
type path struct {
	launches int
	isUndone bool
}

var paths = map[string]path{
	"inclusive": {launches: 1}, "generic": {launches: 3}, "overlapping": {launches: 1}, "inPlace": {launches: 1},
	"backwards": {launches: 1}, "operators": {launches: 1}, "extremes": {launches: 1}, "compaction": {launches: 1},
	"partition": {launches: 1}, "expansion": {launches: 1}, "reductions": {launches: 1}, "fields": {launches: 1},
	"chained": {launches: 6}, "rounding": {launches: 1}, "abutting": {launches: 1},
	"turningBack": {1, true}, "cursorsMeet": {1, true}, "shortOutput": {1, true}, "shortInput": {1, true},
}

// roundedBits is what that case prints on any device, since a scan has one order there.
const roundedBits = "roundedBits 200000 4f03b71b3c8b8a46 <nil>\n"

func TestMain(m *testing.M) { harness.Main(m) }

func TestDeviceScans(t *testing.T) {
	devices := harness.Devices(t)
	module := harness.NewModule(t)
	module.Copy(t, harness.Testdata(t, "devicescans"), ".")
	generation := module.Generate(t)
	if generation.MustSucceed(t); len(generation.Diagnostics) > 0 {
		t.Errorf("unexpected: %v", generation.Diagnostics)
	}
	names, lengths := strings.Split(*chosen, ","), lengths
	if *chosen == "all" {
		names = slices.Sorted(maps.Keys(paths))
	}
	if testing.Short() { // for an interpreter, which would also report the races in a launch that is undone
		lengths = []string{"8500"}
		names = slices.DeleteFunc(names, func(name string) bool { return paths[name].isUndone })
	}
	for _, device := range devices {
		for _, name := range names {
			t.Run(device.Setting("GOPAR_DEVICE")+"/"+name, func(t *testing.T) { checkCase(t, module, device, name, lengths) })
		}
		if testing.Short() {
			continue
		}
		t.Run(device.Setting("GOPAR_DEVICE")+"/roundedBits", func(t *testing.T) {
			if got := module.Build(t, ".", device).Run(t, "roundedBits", "200000"); got.Stdout != roundedBits {
				t.Errorf("got %q, want %q\n%s", got.Stdout, roundedBits, got.Stderr)
			}
		})
	}
}

func checkCase(t *testing.T, module *harness.Module, device harness.Config, name string, lengths []string) {
	t.Helper()
	args := append([]string{name}, lengths...)
	want := module.Build(t, ".", harness.Sequential).Run(t, args...)
	want.MustSucceed(t)
	got, events := module.Build(t, ".", device).Trace(t, args...)
	got.MustSucceed(t)
	if diff := cmp.Diff(want.Stdout, got.Stdout); diff != "" {
		t.Errorf("output differs (-sequential +%s):\n%s", device, diff)
	}
	count := map[harness.Category]int{}
	for _, event := range events {
		count[event.Category]++
	}
	launches, onHost := count[device.DeviceCategory()], count[harness.CPU]+count[harness.Seq]
	if path := paths[name]; launches != path.launches*len(lengths) || (onHost > 0) != path.isUndone {
		t.Errorf("%d launches and %d loops on the host at %d lengths, want %+v", launches, onHost, len(lengths), path)
	}
	if name == "chained" && (count[harness.Upload] != len(lengths) || count[harness.Download] != len(lengths)) {
		t.Errorf("%d uploads and %d downloads, want one of each at each length", count[harness.Upload], count[harness.Download])
	}
}

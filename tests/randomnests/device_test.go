package randomnests

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gopar/gopar/tests/harness"
	"github.com/gopar/gopar/tests/randomnests/nestgen"
	"github.com/gopar/gopar/tests/randomnests/probe"
)

var deviceNests = flag.Int("device-nests", 56, "how many of the nests to run on a device, which compiles each")

// devicePasses adds weight to the profiles that a device has a pass for, so that even a few nests hold some of each.
var devicePasses = []*nestgen.Profile{nestgen.Product, nestgen.Pointwise, nestgen.RowSums, nestgen.RowSums, nestgen.RowSums}

func devicePaths(device harness.Config) []codePath {
	return []codePath{
		sometimes("the device", nearlyAll, func(e harness.Event) bool { return e.Category == device.DeviceCategory() }, cleanProfiles...),
		sometimes("a device's tiles", most, func(e harness.Event) bool { return strings.Contains(e.Args.Kernel, "Tiles") }, nestgen.Product),
		sometimes("a team for each row", most, func(e harness.Event) bool { return e.Args.Team > 1 }, nestgen.RowSums),
		fusedPath(nestgen.Pointwise),
	}
}

// sameBitsButForArrays lets only the float reductions of arrays differ from the CPU's.
func sameBitsButForArrays(b probe.Buffer, want, got probe.Contents) bool {
	if b.Binned {
		return allowRounding(b, want, got)
	}
	return sameBits(b, want, got)
}

func TestRandomNestsOnDevices(t *testing.T) {
	devices, shares := harness.Devices(t), tally{}
	all := numbers()
	for numbers := range slices.Chunk(all[:min(len(all), *deviceNests)], batchSize) {
		t.Run(fmt.Sprint("from", numbers[0]), func(t *testing.T) {
			b := translate(t, draw(numbers, profiles(t, devicePasses...)), nestgen.InRegion)
			if len(b.Nests) == 0 {
				return
			}
			sequential := b.run(t, harness.Sequential)
			for _, device := range devices {
				// Without this setting, only large nests run in tiles.
				onDevice := b.runTraced(t, configuration{device.With("GOPAR_SPLIT=always"), devicePaths(device)}, shares)
				b.compare(t, sequential, onDevice, allowRounding)
				b.compare(t, b.run(t, device.With("GOPAR_DEVICE=cpu")), onDevice, sameBitsButForArrays)
			}
		})
	}
	shares.judge(t)
}

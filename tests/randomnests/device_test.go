package randomnests

import (
	"flag"
	"fmt"
	"slices"
	"testing"

	"github.com/gopar/gopar/tests/harness"
	"github.com/gopar/gopar/tests/randomnests/nestgen"
	"github.com/gopar/gopar/tests/randomnests/probe"
)

var deviceNests = flag.Int("device-nests", 56, "how many of the nests to run on a device, which compiles each")

func devicePath(device harness.Config) codePath {
	return codePath{
		name:     "the device",
		profiles: []*nestgen.Profile{nestgen.General, nestgen.Vector},
		taken: func(events []harness.Event) bool {
			// Some rounds are empty, or so tiny that their sums keep to source order.
			return slices.ContainsFunc(events, func(e harness.Event) bool { return e.Category == device.DeviceCategory() })
		},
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
			b := translate(t, draw(numbers, profiles(t)), nestgen.InRegion)
			if len(b.Nests) == 0 {
				return
			}
			sequential := b.run(t, harness.Sequential)
			for _, device := range devices {
				onDevice := b.runTraced(t, configuration{device, []codePath{devicePath(device)}}, shares)
				b.compare(t, sequential, onDevice, allowRounding)
				b.compare(t, b.run(t, device.With("GOPAR_DEVICE=cpu")), onDevice, sameBitsButForArrays)
			}
		})
	}
	// Each profile's share is too small to be judged alone.
	together := new(share)
	for _, s := range shares {
		together.total, together.missed = together.total+s.total, append(together.missed, s.missed...)
	}
	slices.Sort(together.missed)
	tally{"clean nests reach a device": together}.judge(t)
}

package golden

import (
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gopar/gopar/tests/harness"
)

// TestGoldenOnDevices compiles and runs the kernels whose text is pinned.
func TestGoldenOnDevices(t *testing.T) {
	const name = "region"
	devices, module := harness.Devices(t), harness.NewModule(t)
	copyInputs(t, module, name)
	module.Generate(t).MustSucceed(t)
	module.Write(t, "main.go", driver([]string{name}))
	want := module.Build(t, ".", harness.Sequential).Run(t, name)
	want.MustSucceed(t)
	for _, device := range devices {
		got, events := module.Build(t, ".", device).Trace(t, name)
		got.MustSucceed(t)
		if diff := cmp.Diff(want.Stdout, got.Stdout); diff != "" || got.Stderr != "" {
			t.Errorf("%s: output differs (-sequential +device):\n%s%s", device, diff, got.Stderr)
		}
		loops := harness.ByLoop(slices.DeleteFunc(events, func(e harness.Event) bool { return e.Category != device.DeviceCategory() }))
		if diff := cmp.Diff([]string{"region.go:100", "region.go:21", "region.go:31", "region.go:42"}, slices.Sorted(maps.Keys(loops))); diff != "" {
			t.Errorf("%s: loops on the device (-want +got):\n%s", device, diff)
		}
	}
}

// Package devicetiles tests the kernels that run a nest in tiles, with the program in testdata/devicetiles.
// Since every kernel must be compiled, only some cases run, unless the test has the flag -cases=all.
package devicetiles

import (
	"flag"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gopar/gopar/tests/harness"
)

var chosen = flag.String("cases", "triangles", `the cases to run, separated by commas, or "all"`)

// sizes end within a tile and within a panel. The last is too narrow for any tile.
var sizes = []string{"131x135x19", "70x67x16", "9x70x9"}

const large, wide, small, untiled = "128x128", "64x128", "64x64", "untiled"

// wanted lists the tiles in which each case runs at each of sizes.
var wanted = map[string][]string{
	"textbook":     {large, small, untiled},
	"fused":        {large, small, untiled},
	"transposed":   {wide, small, untiled},
	"interchanged": {large, small, untiled},
	"triangles":    {large, small, untiled},
	"band":         {small, small, untiled},
	"minPlus":      {large, small, untiled},
	"nearest":      {small, small, untiled},
	"bytes":        {large, small, untiled},
	"backwards":    {large, small, untiled},
	"arrays":       {large, small, untiled},
	"guardedStore": {large, small, untiled},
	"shortOperand": {untiled, untiled, untiled},
	"crowdedRows":  {untiled, untiled, untiled},
	"raggedRows":   {untiled, untiled, untiled},
}

var tiledEntry = regexp.MustCompile(`Tiles(\d+x\d+)$`)

func TestMain(m *testing.M) { harness.Main(m) }

func TestDeviceTiles(t *testing.T) {
	devices := harness.Devices(t)
	module := harness.NewModule(t)
	module.Copy(t, harness.Testdata(t, "devicetiles"), ".")
	generation := module.Generate(t)
	if generation.MustSucceed(t); len(generation.Diagnostics) > 0 {
		t.Errorf("unexpected: %v", generation.Diagnostics)
	}
	names := strings.Split(*chosen, ",")
	if *chosen == "all" {
		names = slices.Sorted(maps.Keys(wanted))
	}
	first := 0
	if testing.Short() { // for an interpreter
		first = 1
	}
	for _, device := range devices {
		for _, name := range names {
			t.Run(device.Setting("GOPAR_DEVICE")+"/"+name, func(t *testing.T) {
				reference, args := harness.Sequential, append([]string{name}, sizes[first:]...)
				if name == "fused" { // which the sequential build is not
					reference = device.With("GOPAR_DEVICE=cpu")
				}
				want := module.Build(t, ".", reference).Run(t, args...)
				want.MustSucceed(t)
				got, events := module.Build(t, ".", device.With("GOPAR_SPLIT=always")).Trace(t, args...)
				got.MustSucceed(t)
				if diff := cmp.Diff(want.Stdout, got.Stdout); diff != "" {
					t.Errorf("output differs (-%s +%s):\n%s", reference, device, diff)
				}
				if tiles := tilesOf(events, device); !slices.Equal(tiles, wanted[name][first:]) {
					t.Errorf("ran in the tiles %q, want %q", tiles, wanted[name][first:])
				}
			})
		}
	}
}

func tilesOf(events []harness.Event, device harness.Config) (tiles []string) {
	for _, event := range events {
		if match := tiledEntry.FindStringSubmatch(event.Args.Kernel); match != nil {
			tiles = append(tiles, match[1])
		} else if event.Category == device.DeviceCategory() {
			tiles = append(tiles, untiled)
		}
	}
	return tiles
}

//go:build gopar_cuda || gopar_opencl

package runtime

import "github.com/gopar/gopar/runtime/internal/device"

// Devices reports whether the program was built with a device's tag.
// Twins put their device code under it, so that other builds compile none of it.
const Devices = true

func addDriver(d device.Driver) bool {
	drivers = append(drivers, d)
	return true
}

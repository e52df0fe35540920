//go:build gopar_opencl

package runtime

import (
	"github.com/gopar/gopar/runtime/internal/device"
	"github.com/gopar/gopar/runtime/opencl"
)

var _ = addDriver(device.Driver{Name: "opencl", Open: opencl.Open})

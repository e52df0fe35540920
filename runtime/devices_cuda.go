//go:build gopar_cuda

package runtime

import (
	"github.com/gopar/gopar/runtime/cuda"
	"github.com/gopar/gopar/runtime/internal/device"
)

var _ = addDriver(device.Driver{Name: "cuda", Open: cuda.Open})

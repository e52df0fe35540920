//go:build !linux

package main

import (
	"errors"
	"os"
)

func peakMiB(*os.ProcessState) (float64, error) {
	return 0, errors.New("peak memory is measured only on Linux")
}

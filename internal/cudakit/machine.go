package cudakit

import (
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
)

// oldestDriver is the first major version that the runtime supports.
const oldestDriver = 12

// machine is the output of probes/machine.c. A version is a major one, and 0 if the library is missing.
type machine struct {
	Driver      int
	GPUError    string
	OldestNVRTC int
}

func checkMachine(c cgo, need Need) error {
	probe, err := c.compile(machineProbe, "-ldl")
	if err != nil {
		return err
	}
	var m machine
	out, err := exec.Command(probe).Output()
	if err == nil {
		err = json.Unmarshal(out, &m)
	}
	if err != nil {
		return fmt.Errorf("cannot query the NVIDIA driver: %w", err)
	}
	if need == Start {
		return m.checkDriver()
	}
	return errors.Join(m.checkDriver(), m.checkGPU(), m.checkNVRTC())
}

func (m machine) checkDriver() error {
	switch {
	case m.Driver == 0:
		return errors.New("no NVIDIA driver found; a CUDA program cannot start without its libcuda.so.1")
	case m.Driver < oldestDriver:
		return fmt.Errorf("the NVIDIA driver is for CUDA %d; install one for CUDA %d or later", m.Driver, oldestDriver)
	}
	return nil
}

func (m machine) checkGPU() error {
	if m.GPUError == "" {
		return nil
	}
	return fmt.Errorf("no usable NVIDIA GPU: the driver says %s; check nvidia-smi and CUDA_VISIBLE_DEVICES", m.GPUError)
}

func (m machine) checkNVRTC() error {
	switch {
	case m.OldestNVRTC == 0:
		return errors.New("no NVRTC found; install the toolkit's libnvrtc.so.12 or .13, or put its folder on LD_LIBRARY_PATH")
	case m.Driver >= oldestDriver && m.OldestNVRTC > m.Driver:
		return fmt.Errorf("NVRTC %d is too new for a CUDA %d driver; update the driver, or use a CUDA %[2]d toolkit", m.OldestNVRTC, m.Driver)
	}
	return nil
}

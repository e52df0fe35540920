//go:build gopar_cuda

package cuda

/*
#include <cuda.h>
#undef cuInit // gopar's cuda.h gives cu one that hides failures
*/
import "C"

import (
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	"gorgonia.org/cu"

	"github.com/gopar/gopar/runtime/internal/driver"
)

// This file holds the few calls for which cu's own will not do.

// A callError is the failure of one of the driver's functions.
type callError struct {
	function string
	result   C.CUresult
}

// Error asks the driver for the result's name, since cu knows only those of CUDA 10.
func (e callError) Error() string {
	var name *C.char
	if C.cuGetErrorName(e.result, &name) != C.CUDA_SUCCESS {
		return fmt.Sprintf("%s: error %d", e.function, e.result)
	}
	return e.function + ": " + C.GoString(name)
}

func (e callError) Is(target error) bool {
	return errors.Is(target, driver.ErrOutOfMemory) && e.result == C.CUDA_ERROR_OUT_OF_MEMORY
}

func checkResult(function string, result C.CUresult) error {
	if result == C.CUDA_SUCCESS {
		return nil
	}
	return callError{function, result}
}

// check names the function behind an error from cu.
func check(function string, err error) error {
	if err == nil {
		return nil
	}
	if code := reflect.ValueOf(err); code.Type() == reflect.TypeOf(cu.Success) {
		return callError{function, C.CUresult(code.Int())}
	}
	return fmt.Errorf("%s: %w", function, err)
}

func initialise() error { return checkResult("cuInit", C.cuInit(0)) }

// upload and download pass the address of an element, so that cgo checks only the slice. Given cu's
// unsafe.Pointer it checks the whole object, and refuses an array in a struct that also has pointers.

func upload(dst cu.DevicePtr, src []byte) error {
	return checkResult("cuMemcpyHtoD", C.cuMemcpyHtoD(C.CUdeviceptr(dst), unsafe.Pointer(&src[0]), C.size_t(len(src))))
}

func download(dst []byte, src cu.DevicePtr) error {
	return checkResult("cuMemcpyDtoH", C.cuMemcpyDtoH(unsafe.Pointer(&dst[0]), C.CUdeviceptr(src), C.size_t(len(dst))))
}

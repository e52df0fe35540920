//go:build gopar_opencl

package opencl

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/gopar/gopar/runtime/internal/driver"
)

// From CL/cl.h.
const (
	clTrue = 1

	clDeviceTypeCPU = 1 << 1
	clDeviceTypeGPU = 1 << 2
	clDeviceTypeAll = 0xFFFFFFFF

	clDeviceType              = 0x1000
	clDeviceMaxMemAllocSize   = 0x1010
	clDeviceSingleFPConfig    = 0x101B
	clDeviceGlobalMemSize     = 0x101F
	clDeviceEndianLittle      = 0x1026
	clDeviceAvailable         = 0x1027
	clDeviceCompilerAvailable = 0x1028
	clDeviceName              = 0x102B
	clDriverVersion           = 0x102D
	clDeviceProfile           = 0x102E
	clDeviceVersion           = 0x102F
	clDeviceExtensions        = 0x1030
	clDeviceDoubleFPConfig    = 0x1032
	clDeviceHostUnifiedMemory = 0x1035

	clFPDenorm                     = 1 << 0
	clFPInfNaN                     = 1 << 1
	clFPRoundToNearest             = 1 << 2
	clFPCorrectlyRoundedDivideSqrt = 1 << 7

	clMemReadWrite                     = 1 << 0
	clMigrateMemObjectContentUndefined = 1 << 1

	clProgramBinarySizes = 0x1165
	clProgramBinaries    = 0x1166
	clProgramBuildLog    = 0x1183
)

// A status is an OpenCL error code.
type status int32

const (
	allocationFailure status = -4
	outOfResources    status = -5
	outOfHostMemory   status = -6
	invalidBufferSize status = -61
)

var statusNames = map[status]string{
	-1: "DEVICE_NOT_FOUND", -2: "DEVICE_NOT_AVAILABLE", -3: "COMPILER_NOT_AVAILABLE",
	allocationFailure: "MEM_OBJECT_ALLOCATION_FAILURE", outOfResources: "OUT_OF_RESOURCES", outOfHostMemory: "OUT_OF_HOST_MEMORY",
	-8: "MEM_COPY_OVERLAP", -11: "BUILD_PROGRAM_FAILURE", -14: "EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST",
	-30: "INVALID_VALUE", -32: "INVALID_PLATFORM", -33: "INVALID_DEVICE", -34: "INVALID_CONTEXT", -36: "INVALID_COMMAND_QUEUE",
	-38: "INVALID_MEM_OBJECT", -42: "INVALID_BINARY", -43: "INVALID_BUILD_OPTIONS", -44: "INVALID_PROGRAM",
	-45: "INVALID_PROGRAM_EXECUTABLE", -46: "INVALID_KERNEL_NAME", -48: "INVALID_KERNEL", -49: "INVALID_ARG_INDEX",
	-50: "INVALID_ARG_VALUE", -51: "INVALID_ARG_SIZE", -52: "INVALID_KERNEL_ARGS", -54: "INVALID_WORK_GROUP_SIZE",
	-55: "INVALID_WORK_ITEM_SIZE", -59: "INVALID_OPERATION", invalidBufferSize: "INVALID_BUFFER_SIZE",
	-63: "INVALID_GLOBAL_WORK_SIZE", -1001: "PLATFORM_NOT_FOUND_KHR",
}

func (s status) Error() string {
	if name, ok := statusNames[s]; ok {
		return "CL_" + name
	}
	return fmt.Sprintf("OpenCL error %d", int32(s))
}

// Is tells the runtime which errors freeing memory may cure.
func (s status) Is(target error) bool {
	return target == driver.ErrOutOfMemory && (s == allocationFailure || s == outOfHostMemory || s == invalidBufferSize)
}

// A function is one of the loader's. It lives on the heap, and is called by one goroutine at a time.
type function struct {
	name    string
	address uintptr
	// args is passed to purego, which would otherwise make each call allocate.
	args   [9]uintptr
	status status
}

func (f *function) invoke(args []uintptr) uintptr {
	result, _, _ := purego.SyscallN(f.address, f.args[:copy(f.args[:], args)]...)
	return result
}

func (f *function) errorOf(s status) error {
	if s == 0 {
		return nil
	}
	return fmt.Errorf("%s: %w", f.name, s)
}

// call is for a function that returns a status. As with a system call, an argument may be uintptr(unsafe.Pointer(p)).
//
//go:uintptrescapes
func (f *function) call(args ...uintptr) error { return f.errorOf(status(f.invoke(args))) }

// callWithoutAllocating is call for arguments that point only to memory that the caller keeps on the heap.
func (f *function) callWithoutAllocating(args ...uintptr) error {
	return f.errorOf(status(f.invoke(args)))
}

// create is for a function that returns an object, and a status through a last argument, which create adds.
//
//go:uintptrescapes
func (f *function) create(args ...uintptr) (uintptr, error) {
	object := f.invoke(append(args, uintptr(unsafe.Pointer(&f.status))))
	return object, f.errorOf(f.status)
}

// text is for a function that answers a query. Its last three arguments, which text adds, receive a string.
func (f *function) text(args ...uintptr) string {
	answer := f.answer(args)
	return strings.TrimSpace(strings.TrimRight(string(answer), "\x00"))
}

// answer returns nothing if the query fails.
func (f *function) answer(args []uintptr) []byte {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	size := new(uintptr)
	pinner.Pin(size)
	if f.call(append(args, 0, 0, uintptr(unsafe.Pointer(size)))...) != nil || *size == 0 {
		return nil
	}
	answer := make([]byte, *size)
	pinner.Pin(&answer[0])
	if f.call(append(args, *size, uintptr(unsafe.Pointer(&answer[0])), 0)...) != nil {
		return nil
	}
	return answer
}

// api has the functions that the driver uses.
type api struct {
	getPlatformIDs, getDeviceIDs, getDeviceInfo, createContext, createCommandQueue function
	createProgramWithSource, createProgramWithBinary, buildProgram, releaseProgram function
	getProgramInfo, getProgramBuildInfo, createKernel, setKernelArg                function
	createBuffer, releaseMemObject, enqueueMigrateMemObjects, flush, finish        function
	enqueueWriteBuffer, enqueueReadBuffer, enqueueCopyBuffer, enqueueNDRangeKernel function
}

func (cl *api) load(names []string) error {
	var failures []string
	for _, name := range names {
		library, err := openLibrary(name)
		if err == nil {
			return cl.bind(library)
		}
		failures = append(failures, err.Error())
	}
	return errors.New("no OpenCL library is installed (" + strings.Join(failures, "; ") + ")")
}

func (cl *api) bind(library uintptr) error {
	for name, f := range map[string]*function{
		"clGetPlatformIDs": &cl.getPlatformIDs, "clGetDeviceIDs": &cl.getDeviceIDs, "clGetDeviceInfo": &cl.getDeviceInfo,
		"clCreateContext": &cl.createContext, "clCreateCommandQueue": &cl.createCommandQueue,
		"clCreateProgramWithSource": &cl.createProgramWithSource, "clCreateProgramWithBinary": &cl.createProgramWithBinary,
		"clBuildProgram": &cl.buildProgram, "clReleaseProgram": &cl.releaseProgram,
		"clGetProgramInfo": &cl.getProgramInfo, "clGetProgramBuildInfo": &cl.getProgramBuildInfo,
		"clCreateKernel": &cl.createKernel, "clSetKernelArg": &cl.setKernelArg,
		"clCreateBuffer": &cl.createBuffer, "clReleaseMemObject": &cl.releaseMemObject,
		"clEnqueueMigrateMemObjects": &cl.enqueueMigrateMemObjects, "clFlush": &cl.flush, "clFinish": &cl.finish,
		"clEnqueueWriteBuffer": &cl.enqueueWriteBuffer, "clEnqueueReadBuffer": &cl.enqueueReadBuffer,
		"clEnqueueCopyBuffer": &cl.enqueueCopyBuffer, "clEnqueueNDRangeKernel": &cl.enqueueNDRangeKernel,
	} {
		address, err := lookup(library, name)
		if err != nil {
			return fmt.Errorf("the OpenCL library is older than version 1.2: %w", err)
		}
		*f = function{name: name, address: address}
	}
	return nil
}

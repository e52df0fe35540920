//go:build gopar_opencl

package opencl

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/gopar/gopar/runtime/internal/diskcache"
	"github.com/gopar/gopar/runtime/internal/driver"
)

// A device is a driver.Device with one in-order queue.
type device struct {
	api
	id, context, queue uintptr
	info               driver.Info
	// largest is the greatest size of a buffer.
	largest uint64
	// identity has all about the device that a compiled program depends on.
	identity string
	options  string
	cache    diskcache.Cache

	// kernels has each kernel's arguments as they were last set.
	kernels map[driver.Kernel][]argument
	// frees counts the buffers freed, whose handles may come back as those of others.
	frees int
	// global and local are a launch's sizes, in a place that the driver can be pointed to.
	global, local [3]uintptr
	// crossing keeps the host memory of a transfer alive, and on the heap.
	crossing []byte
}

type argument struct {
	value uint64
	isSet bool
	frees int
}

func (d *device) Info() driver.Info { return d.info }

func (d *device) Compile(source string) (driver.Program, error) {
	key := diskcache.KeyOf("opencl", d.identity, d.options, source)
	if binary := d.cache.Load(key); binary != nil {
		if program, err := d.build(binary, true); err == nil {
			return driver.Program(program), nil
		}
	}
	program, err := d.build([]byte(source+"\n"), false)
	if err != nil {
		return 0, err
	}
	// PoCL has a cache of its own, and compiles every kernel once more when it is asked for a binary.
	if !d.info.IsCPU {
		d.keep(key, program)
	}
	return driver.Program(program), nil
}

func (d *device) build(text []byte, isBinary bool) (program uintptr, err error) {
	start, size := &text[0], uintptr(len(text))
	if isBinary {
		program, err = d.createProgramWithBinary.create(d.context, 1, uintptr(unsafe.Pointer(&d.id)),
			uintptr(unsafe.Pointer(&size)), uintptr(unsafe.Pointer(&start)), 0)
	} else {
		program, err = d.createProgramWithSource.create(d.context, 1, uintptr(unsafe.Pointer(&start)), uintptr(unsafe.Pointer(&size)))
	}
	if err != nil {
		return 0, err
	}
	if err := d.buildProgram.call(program, 1, uintptr(unsafe.Pointer(&d.id)), uintptr(unsafe.Pointer(cString(d.options))), 0, 0); err != nil {
		log := d.getProgramBuildInfo.text(program, d.id, clProgramBuildLog)
		return 0, errors.Join(fmt.Errorf("%w\n%s", err, log), d.releaseProgram.call(program))
	}
	return program, nil
}

// keep stores program's binary, if the driver gives one.
func (d *device) keep(key diskcache.Key, program uintptr) {
	var size uintptr
	if d.getProgramInfo.call(program, clProgramBinarySizes, unsafe.Sizeof(size), uintptr(unsafe.Pointer(&size)), 0) != nil || size == 0 {
		return
	}
	binary := make([]byte, size)
	start := &binary[0]
	if d.getProgramInfo.call(program, clProgramBinaries, unsafe.Sizeof(start), uintptr(unsafe.Pointer(&start)), 0) == nil {
		d.cache.Store(key, binary)
	}
}

func cString(s string) *byte { return &append([]byte(s), 0)[0] }

func (d *device) Kernel(p driver.Program, name string) (driver.Kernel, error) {
	kernel, err := d.createKernel.create(uintptr(p), uintptr(unsafe.Pointer(cString(name))))
	return driver.Kernel(kernel), err
}

func (d *device) Alloc(bytes int) (driver.Buffer, error) {
	if uint64(bytes) > d.largest {
		return 0, fmt.Errorf("%w: no buffer may exceed %d bytes", driver.ErrOutOfMemory, d.largest)
	}
	buffer, err := d.createBuffer.create(d.context, clMemReadWrite, uintptr(bytes), 0)
	if err == nil {
		// Drivers put off the allocation until the first use, which is too late to make room.
		err = d.enqueueMigrateMemObjects.call(d.queue, 1, uintptr(unsafe.Pointer(&buffer)), clMigrateMemObjectContentUndefined, 0, 0, 0)
		if err != nil {
			err = errors.Join(err, d.Free(driver.Buffer(buffer)))
		}
	}
	if errors.Is(err, outOfResources) {
		err = fmt.Errorf("%w: %w", driver.ErrOutOfMemory, err)
	}
	return driver.Buffer(buffer), err
}

// Free waits, so that the memory is there for the next Alloc.
func (d *device) Free(b driver.Buffer) error {
	d.frees++
	return errors.Join(d.Wait(), d.releaseMemObject.call(uintptr(b)))
}

func (d *device) Upload(dst driver.Buffer, offset int, src []byte) error {
	return d.transfer(&d.enqueueWriteBuffer, dst, offset, src)
}

func (d *device) Download(dst []byte, src driver.Buffer, offset int) error {
	return d.transfer(&d.enqueueReadBuffer, src, offset, dst)
}

func (d *device) transfer(f *function, b driver.Buffer, offset int, host []byte) error {
	d.crossing = host
	err := f.callWithoutAllocating(d.queue, uintptr(b), clTrue, uintptr(offset), uintptr(len(host)), uintptr(unsafe.Pointer(&host[0])), 0, 0, 0)
	d.crossing = nil
	return err
}

func (d *device) Copy(dst driver.Buffer, dstOffset int, src driver.Buffer, srcOffset, bytes int) error {
	return d.enqueueCopyBuffer.callWithoutAllocating(d.queue, uintptr(src), uintptr(dst), uintptr(srcOffset), uintptr(dstOffset), uintptr(bytes), 0, 0, 0)
}

func (d *device) Launch(k driver.Kernel, shape driver.Shape, args []uint64) error {
	set := d.kernels[k]
	if len(set) != len(args) {
		set = make([]argument, len(args))
		d.kernels[k] = set
	}
	for i, value := range args {
		if wanted := (argument{value, true, d.frees}); set[i] != wanted {
			set[i] = wanted
			if err := d.setKernelArg.callWithoutAllocating(uintptr(k), uintptr(i), unsafe.Sizeof(value), uintptr(unsafe.Pointer(&set[i].value))); err != nil {
				set[i].isSet = false
				return fmt.Errorf("argument %d: %w", i, err)
			}
		}
	}
	for axis, threads := range shape.Threads {
		d.global[axis], d.local[axis] = uintptr(shape.Blocks[axis]*threads), uintptr(threads)
	}
	if err := d.enqueueNDRangeKernel.callWithoutAllocating(d.queue, uintptr(k), uintptr(len(d.global)), 0,
		uintptr(unsafe.Pointer(&d.global)), uintptr(unsafe.Pointer(&d.local)), 0, 0, 0); err != nil {
		return err
	}
	return d.flush.callWithoutAllocating(d.queue) // or a driver may hold the kernel back until the host waits
}

func (d *device) Wait() error { return d.finish.callWithoutAllocating(d.queue) }

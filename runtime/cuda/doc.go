// Package cuda runs gopar's kernels on an NVIDIA GPU. The build tag gopar_cuda makes the
// runtime use it; programs have no need to import it.
//
// It reaches the driver through gorgonia.org/cu, and so needs cgo, the CUDA 12 or 13 headers,
// and the driver's library when the program starts. NVRTC is opened at first use, so one
// binary serves either version.
//
// It relies on these rules of the driver API:
//
//   - A context is current for a thread. Each call locks its goroutine to a thread and makes
//     the primary context current, which other CUDA libraries in the process share.
//   - The default stream runs commands in order, and a launch copies its arguments before it returns.
//   - A copy from pageable memory returns once the source has been staged, and a copy to the
//     host once it is complete. No Go pointer is used after a call.
//   - Any call may return the error of an earlier launch, after which the context is unusable.
//   - A cubin loads on any driver of the same or a later major version than its compiler's,
//     but PTX needs a driver that is as new as the compiler.
package cuda

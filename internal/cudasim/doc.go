// Package cudasim holds the simulated NVIDIA driver that scripts/cudasim builds, and its
// tests. Nothing in gopar imports it: programs meet it as libcuda.so.1 and libnvrtc.so.
//
// The C++ sources in src make three things:
//
//   - nvrtc.cc wraps the real NVRTC. A kernel must compile there, but the image that comes
//     back holds its source in place of machine code.
//   - driver.cc is libcuda. It checks arguments, handles and the thread's context as the
//     real driver does, injects faults, and queues commands for the device.
//   - device.cc and block.cc are the device: a process of its own, so that neither side can
//     follow the other's pointers. It compiles kernels with g++ against kernel.h, and runs
//     one block at a time, each thread up to its next barrier or shuffle.
//
// Launches are asynchronous. New global and shared memory is filled with a poison, each
// allocation lies between unmapped pages, and no address is used twice. A stray or misaligned
// access ends the device, after which every call fails, as on a GPU.
//
// The simulator cannot show speed, or a race that needs two blocks to run at once.
package cudasim

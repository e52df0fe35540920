// Adapts the toolkit's cuda.h to gorgonia.org/cu. This folder must precede the toolkit's on
// the include path of every cgo package, which only CGO_CFLAGS can arrange.
#ifndef GOPAR_CUDA_H
#define GOPAR_CUDA_H

#include_next <cuda.h>

// CUDA 13 gave these names to functions with other parameters. The driver still exports the old ones.
#if CUDA_VERSION >= 13000
#undef cuCtxCreate
#undef cuMemAdvise
#undef cuMemPrefetchAsync
#undef cuGraphAddDependencies
#undef cuGraphGetEdges
#define cuCtxCreate cuCtxCreate_v2
CUresult CUDAAPI cuCtxCreate(CUcontext *context, unsigned int flags, CUdevice device);
CUresult CUDAAPI cuMemAdvise(CUdeviceptr address, size_t size, CUmem_advise advice, CUdevice device);
CUresult CUDAAPI cuMemPrefetchAsync(CUdeviceptr address, size_t size, CUdevice device, CUstream stream);
CUresult CUDAAPI cuGraphAddDependencies(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to, size_t count);
CUresult CUDAAPI cuGraphGetEdges(CUgraph graph, CUgraphNode *from, CUgraphNode *to, size_t *count);
#endif

// cu ends the process before main if cuInit fails, as it does without a GPU. Hiding the failure
// from cu lets the program run on the CPU. gopar's runtime calls the real function again.
static inline CUresult gopar_try_cuInit(unsigned int flags) {
	cuInit(flags);
	return CUDA_SUCCESS;
}
#define cuInit gopar_try_cuInit

#endif

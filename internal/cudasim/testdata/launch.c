// usage: launch BODY BLOCKS THREADS
//
// Launches a kernel with that body, whose parameters are out, 64 ints that start uninitialised,
// and host, which points to the host's memory. Prints out[0] and out[1], or the first error.
#include <cuda.h>
#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call) check(call, #call)

static void check(int error, const char *call) {
	if (error) {
		printf("error %d from %s\n", error, call);
		exit(1);
	}
}

int main(int argc, char **argv) {
	static char source[4096], image[8192];
	snprintf(source, sizeof source, "extern \"C\" __global__ void k(int *out, int *host) { %s }", argv[1]);
	nvrtcProgram program;
	CHECK(nvrtcCreateProgram(&program, source, "k.cu", 0, NULL, NULL));
	CHECK(nvrtcCompileProgram(program, 2, (const char *[]){"--gpu-architecture=sm_90", "--fmad=false"}));
	CHECK(nvrtcGetCUBIN(program, image));

	CUcontext context;
	CUmodule module;
	CUfunction kernel;
	CUdeviceptr out;
	int results[2], *host = results;
	CHECK(cuInit(0));
	CHECK(cuDevicePrimaryCtxRetain(&context, 0));
	CHECK(cuMemAlloc(&out, 1) != CUDA_ERROR_INVALID_CONTEXT);
	CHECK(cuCtxSetCurrent(context));
	CHECK(cuModuleLoadData(&module, image));
	CHECK(cuModuleGetFunction(&kernel, module, "k"));
	CHECK(cuMemAlloc(&out, 64 * sizeof(int)));
	CHECK(cuLaunchKernel(kernel, atoi(argv[2]), 1, 1, atoi(argv[3]), 1, 1, 0, NULL, (void *[]){&out, &host}, NULL));
	CHECK(cuMemcpyDtoH(results, out, sizeof results));
	printf("%x %x\n", results[0], results[1]);
}

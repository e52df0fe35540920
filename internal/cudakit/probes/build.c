// This compiles and links only if gorgonia.org/cu will, with gopar's cuda.h before the toolkit's.
#include <cuda.h>

#ifndef GOPAR_CUDA_H
#error "gopar's cuda.h is not first on the include path"
#endif
#if CUDA_VERSION < 12000
#error "gopar needs CUDA 12 or later"
#endif

int main(void) { return cuInit(0); }

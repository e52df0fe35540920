// The peer of samples/matmul on a GPU: cuBLAS sgemm on the same inputs. It reports the least time
// of one product, from the call to its end, with the matrices on the device.
#include <algorithm>
#include <cmath>
#include <cublas_v2.h>

#include "peer.cuh"

inline void check(cublasStatus_t status, const char *call) {
	if (status != CUBLAS_STATUS_SUCCESS) {
		fprintf(stderr, "%s: %s\n", call, cublasGetStatusString(status));
		exit(1);
	}
}

// worst_error compares the last row of c with the exact one, relative to the terms' magnitudes.
double worst_error(const std::vector<float> &a, const std::vector<float> &b, const std::vector<float> &c, size_t n) {
	double worst = 0;
	for (size_t i = n - 1, j = 0; j < n; j++) {
		double sum = 0, magnitude = 1;
		for (size_t k = 0; k < n; k++) {
			double term = double(a[i * n + k]) * b[k * n + j];
			sum += term;
			magnitude += std::abs(term);
		}
		worst = std::max(worst, std::abs(c[i * n + j] - sum) / magnitude);
	}
	return worst;
}

int main(int argc, char **argv) {
	int n = flag(argc, argv, "-n", 512), reps = flag(argc, argv, "-reps", 1);
	std::vector<float> host_a(size_t(n) * n), host_b(host_a.size()), host_c(host_a.size());
	for (int i = 0; i < n; i++)
		for (int j = 0; j < n; j++) {
			host_a[size_t(i) * n + j] = float((7 * i + 13 * j) % 101 - 50) / 3;
			host_b[size_t(i) * n + j] = float((17 * i + 5 * j) % 103 - 51) / 7;
		}

	// By default sgemm uses no tensor cores, and these keep the environment from asking for them.
	setenv("NVIDIA_TF32_OVERRIDE", "0", 1);
	setenv("CUBLAS_EMULATE_SINGLE_PRECISION", "0", 1);
	cublasHandle_t blas;
	CHECK(cublasCreate(&blas));
	CHECK(cublasSetMathMode(blas, CUBLAS_DEFAULT_MATH));

	float *a, *b, *c;
	size_t bytes = host_a.size() * sizeof(float);
	CHECK(cudaMalloc(&a, bytes));
	CHECK(cudaMalloc(&b, bytes));
	CHECK(cudaMalloc(&c, bytes));
	CHECK(cudaMemcpy(a, host_a.data(), bytes, cudaMemcpyHostToDevice));
	CHECK(cudaMemcpy(b, host_b.data(), bytes, cudaMemcpyHostToDevice));
	CHECK(cudaDeviceSynchronize());

	const float one = 1, zero = 0;
	double least = INFINITY;
	for (int rep = 0; rep < reps; rep++) {
		auto start = Clock::now();
		// cuBLAS stores by columns, so it sees each matrix transposed, and multiplies them the other way round.
		CHECK(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, b, n, a, n, &zero, c, n));
		CHECK(cudaDeviceSynchronize());
		least = std::min(least, std::chrono::duration<double>(Clock::now() - start).count());
	}
	CHECK(cudaMemcpy(host_c.data(), c, bytes, cudaMemcpyDeviceToHost));
	if (double error = worst_error(host_a, host_b, host_c, n); !(error < 1e-5)) {
		fprintf(stderr, "the product is off by %g\n", error);
		return 1;
	}
	fprintf(stderr, "seconds=%.6f\n", least);
}

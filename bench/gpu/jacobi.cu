// The peer of samples/jacobi on a GPU. Like the sample's, its time runs from the
// grids being ready on the host to their being back.
#include "jacobi_kernels.cuh"
#include "peer.cuh"

int main(int argc, char **argv) {
	int rows = flag(argc, argv, "-rows", 2000), cols = flag(argc, argv, "-cols", 2000);
	int iters = flag(argc, argv, "-iters", 200);
	float tol = flag(argc, argv, "-eps", 0.5);

	std::vector<float> host_a(size_t(rows) * cols), host_b(host_a.size());
	for (int i = 1; i < rows - 1; i++)
		for (int j = 1; j < cols - 1; j++)
			host_b[size_t(i) * cols + j] = 3 + i + j;
	CHECK(cudaFree(nullptr)); // creates the context, as the sample has before main

	auto start = Clock::now();
	float4 *a, *b;
	size_t row_bytes = cols * sizeof(float), pitch_bytes;
	CHECK(cudaMallocPitch(&a, &pitch_bytes, row_bytes, rows));
	CHECK(cudaMalloc(&b, pitch_bytes * rows));
	CHECK(cudaMemcpy2D(a, pitch_bytes, host_a.data(), row_bytes, row_bytes, rows, cudaMemcpyHostToDevice));
	CHECK(cudaMemcpy2D(b, pitch_bytes, host_b.data(), row_bytes, row_bytes, rows, cudaMemcpyHostToDevice));
	unsigned *device_eps;
	float *eps;
	cudaEvent_t eps_ready;
	CHECK(cudaMalloc(&device_eps, sizeof *device_eps));
	CHECK(cudaMallocHost(&eps, sizeof *eps));
	CHECK(cudaEventCreateWithFlags(&eps_ready, cudaEventDisableTiming));

	int pitch = pitch_bytes / sizeof(float4);
	dim3 blocks((cols + 4 * block_threads - 1) / (4 * block_threads), (rows + strip_rows - 1) / strip_rows);
	for (int it = 1; it <= iters; it++) {
		// The host prints and queues the next iteration while average runs.
		CHECK(cudaMemsetAsync(device_eps, 0, sizeof *device_eps));
		save<<<blocks, block_threads>>>(a, b, rows, cols, pitch, device_eps);
		CHECK(cudaMemcpyAsync(eps, device_eps, sizeof *eps, cudaMemcpyDeviceToHost));
		CHECK(cudaEventRecord(eps_ready));
		average<<<blocks, block_threads>>>(a, b, rows, cols, pitch);
		CHECK(cudaGetLastError());
		CHECK(cudaEventSynchronize(eps_ready));
		printf("IT = %4d   EPS = %.7E\n", it, *eps);
		if (*eps < tol)
			break;
	}
	CHECK(cudaMemcpy2D(host_a.data(), row_bytes, a, pitch_bytes, row_bytes, rows, cudaMemcpyDeviceToHost));
	CHECK(cudaMemcpy2D(host_b.data(), row_bytes, b, pitch_bytes, row_bytes, rows, cudaMemcpyDeviceToHost));
	print_seconds_since(start);
	print_checksum(host_b);
}

// Times copies within the GPU's memory: the limit for any kernel that is bound by memory.
#include "peer.cuh"

int main(int argc, char **argv) {
	size_t bytes = flag(argc, argv, "-bytes", 4e8);
	int copies = flag(argc, argv, "-copies", 200);

	char *from, *to;
	CHECK(cudaMalloc(&from, bytes));
	CHECK(cudaMalloc(&to, bytes));
	CHECK(cudaMemset(from, 1, bytes));
	CHECK(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice));
	CHECK(cudaDeviceSynchronize());

	auto start = Clock::now();
	for (int i = 0; i < copies; i++)
		CHECK(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice));
	CHECK(cudaDeviceSynchronize());
	print_seconds_since(start);
}

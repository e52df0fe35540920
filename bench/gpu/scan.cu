// The peers of samples/scan on a GPU: the exclusive sum of CUB, or with -thrust 1 that of Thrust, on the same input.
// -bytes chooses int32 or float64. Each time is from the call to its end, with the data on the device.
#include <cub/device/device_scan.cuh>
#include <thrust/execution_policy.h>
#include <thrust/scan.h>

#include "peer.cuh"

// A Workspace keeps its memory, so that only the first scan pays for allocating it.
struct Workspace {
	using value_type = char;
	char *memory = nullptr;
	size_t size = 0;

	char *allocate(size_t bytes) {
		if (bytes > size) {
			CHECK(cudaFree(memory));
			CHECK(cudaMalloc(&memory, size = bytes));
		}
		return memory;
	}
	void deallocate(char *, size_t) {}
};

template <class T> void scan(int n, int reps, bool with_thrust) {
	std::vector<T> host(n);
	for (int i = 0; i < n; i++)
		host[i] = uint32_t(i) * 2654435761u >> 29;
	T *x = upload(host), *y = upload(host);
	Workspace workspace;
	if (with_thrust) {
		report_times(reps, [&] { thrust::exclusive_scan(thrust::cuda::par_nosync(workspace), x, x + n, y); });
	} else {
		size_t bytes = 0;
		CHECK(cub::DeviceScan::ExclusiveSum(nullptr, bytes, x, y, n));
		report_times(reps, [&] { CHECK(cub::DeviceScan::ExclusiveSum(workspace.allocate(bytes), bytes, x, y, n)); });
	}
	download(host, y);
	print_checksum(host);
}

int main(int argc, char **argv) {
	auto run = flag(argc, argv, "-bytes", 4) == 4 ? scan<int32_t> : scan<double>;
	run(flag(argc, argv, "-n", 1 << 20), flag(argc, argv, "-reps", 10), flag(argc, argv, "-thrust", 0) != 0);
}

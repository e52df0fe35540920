// What the CUDA peers share: flags, error checks, and the output that the Go programs give.
#pragma once

#include <algorithm>
#include <chrono>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#define CHECK(call) check(call, #call)

inline void check(cudaError_t error, const char *call) {
	if (error != cudaSuccess) {
		fprintf(stderr, "%s: %s\n", call, cudaGetErrorString(error));
		exit(1);
	}
}

// flag returns the number that follows the last name on the command line, or fallback.
inline double flag(int argc, char **argv, const char *name, double fallback) {
	for (int i = argc - 2; i > 0; i -= 2)
		if (strcmp(argv[i], name) == 0)
			return atof(argv[i + 1]);
	return fallback;
}

using Clock = std::chrono::steady_clock;

inline void print_seconds_since(Clock::time_point start) {
	fprintf(stderr, "seconds=%.6f\n", std::chrono::duration<double>(Clock::now() - start).count());
}

// report_times runs work once, and then reps times more. It prints the mean and the standard
// deviation of the time that one of those takes, until the device is idle again.
template <class Work> void report_times(int reps, Work work) {
	double sum = 0, squares = 0;
	for (int rep = 0; rep <= reps; rep++) {
		auto start = Clock::now();
		work();
		CHECK(cudaDeviceSynchronize());
		if (double seconds = std::chrono::duration<double>(Clock::now() - start).count(); rep > 0) {
			sum += seconds;
			squares += seconds * seconds;
		}
	}
	double variance = (squares - sum * sum / reps) / std::max(reps - 1, 1);
	fprintf(stderr, "mean=%.9f\ndeviation=%.9f\n", sum / reps, std::sqrt(std::max(variance, 0.0)));
}

// upload returns a copy on the device, which lasts as long as the program.
template <class T> T *upload(const std::vector<T> &elements) {
	T *copy;
	CHECK(cudaMalloc(&copy, elements.size() * sizeof(T)));
	CHECK(cudaMemcpy(copy, elements.data(), elements.size() * sizeof(T), cudaMemcpyHostToDevice));
	return copy;
}

template <class T> void download(std::vector<T> &elements, const T *copy) {
	CHECK(cudaMemcpy(elements.data(), copy, elements.size() * sizeof(T), cudaMemcpyDeviceToHost));
}

// print_checksum agrees with the Go package samples/checksum.
template <class T> void print_checksum(const std::vector<T> &elements) {
	const uint64_t odd = 0x9e3779b97f4a7c15;
	uint64_t sum = 0;
	for (size_t i = 0; i < elements.size(); i++) {
		uint64_t h = 0;
		memcpy(&h, &elements[i], sizeof(T));
		h += (i + 1) * odd;
		h = (h ^ h >> 32) * odd;
		sum += h ^ h >> 32;
	}
	printf("checksum=%016" PRIx64 "\n", sum);
}

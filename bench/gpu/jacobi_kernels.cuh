// The two loops of samples/jacobi. Both are bound by memory, so rows are padded to whole cache
// lines, and each thread moves 16 bytes at a time down a strip of rows. pitch counts float4s.
#pragma once

constexpr int block_threads = 128, strip_rows = 8;

// interior returns inner, but with outer's values in the border columns and the padding.
__device__ inline float4 interior(float4 inner, float4 outer, int column, int cols) {
	return {column >= 1 && column < cols - 1 ? inner.x : outer.x, column + 1 < cols - 1 ? inner.y : outer.y,
	        column + 2 < cols - 1 ? inner.z : outer.z, column + 3 < cols - 1 ? inner.w : outer.w};
}

__device__ inline bool has_border(int column, int cols) { return column == 0 || column + 3 >= cols - 1; }

// save copies b's interior to a, and raises *eps to the largest change.
// Floats that are not negative compare as their bits do.
extern "C" __global__ void __launch_bounds__(block_threads)
    save(float4 *__restrict__ a, const float4 *__restrict__ b, int rows, int cols, int pitch, unsigned *eps) {
	int x = blockIdx.x * block_threads + threadIdx.x, first = 1 + blockIdx.y * strip_rows;
	float change = 0;
	if (4 * x < cols) {
		float4 old[strip_rows], now[strip_rows];
#pragma unroll
		for (int i = 0; i < strip_rows; i++) {
			size_t at = size_t(min(first + i, rows - 1)) * pitch + x;
			old[i] = a[at], now[i] = b[at];
		}
#pragma unroll
		for (int i = 0; i < strip_rows; i++) {
			if (first + i < rows - 1) {
				float4 p = old[i], q = has_border(4 * x, cols) ? interior(now[i], p, 4 * x, cols) : now[i];
				change = fmaxf(change, fmaxf(fmaxf(fabsf(q.x - p.x), fabsf(q.y - p.y)), fmaxf(fabsf(q.z - p.z), fabsf(q.w - p.w))));
				a[size_t(first + i) * pitch + x] = q;
			}
		}
	}
	for (int step = 16; step > 0; step /= 2)
		change = fmaxf(change, __shfl_down_sync(~0u, change, step));
	__shared__ float warps[block_threads / 32];
	if (threadIdx.x % 32 == 0)
		warps[threadIdx.x / 32] = change;
	__syncthreads();
	if (threadIdx.x == 0) {
		for (int warp = 1; warp < block_threads / 32; warp++)
			change = fmaxf(change, warps[warp]);
		atomicMax(eps, __float_as_uint(change));
	}
}

// average sets each inner element of b to the mean of its neighbours in a.
extern "C" __global__ void __launch_bounds__(block_threads)
    average(const float4 *__restrict__ a, float4 *__restrict__ b, int rows, int cols, int pitch) {
	int x = blockIdx.x * block_threads + threadIdx.x, first = 1 + blockIdx.y * strip_rows;
	if (4 * x >= cols)
		return;
	float4 strip[strip_rows + 2];
#pragma unroll
	for (int i = 0; i < strip_rows + 2; i++)
		strip[i] = a[size_t(min(first + i - 1, rows - 1)) * pitch + x];
#pragma unroll
	for (int i = 0; i < strip_rows; i++) {
		if (first + i < rows - 1) {
			size_t at = size_t(first + i) * pitch + x;
			float4 up = strip[i], middle = strip[i + 1], down = strip[i + 2];
			float left = a[at - 1].w, right = a[at + 1].x; // in the cache: the adjacent threads have loaded them
			float4 mean = {(up.x + left + middle.y + down.x) / 4, (up.y + middle.x + middle.z + down.y) / 4,
			               (up.z + middle.y + middle.w + down.z) / 4, (up.w + middle.z + right + down.w) / 4};
			b[at] = has_border(4 * x, cols) ? interior(mean, b[at], 4 * x, cols) : mean;
		}
	}
}

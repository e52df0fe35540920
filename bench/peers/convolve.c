// The peer of programs/convolve. The loop over x is innermost, and cut into
// strips whose sums stay in registers while the weights go by.
#include "bench.h"

enum { strip = 8 * VECTOR_BYTES / sizeof(float) };

// convolve_strip computes count pixels. The first one's square begins at corner.
static inline void convolve_strip(float *restrict out, const float *restrict corner, const float *restrict weights,
                                  long width, long side, int count) {
	float sum[strip] = {0};
	for (long dy = 0; dy < side; dy++) {
		for (long dx = 0; dx < side; dx++) {
			float weight = weights[dy * side + dx];
#pragma omp simd
			for (int x = 0; x < count; x++)
				sum[x] += weight * corner[dy * width + dx + x];
		}
	}
#pragma omp simd
	for (int x = 0; x < count; x++)
		out[x] = sum[x];
}

static void convolve(float *restrict out, const float *restrict in, const float *restrict weights,
                     long width, long height, long radius) {
	long side = 2 * radius + 1, inner = width - 2 * radius;
#pragma omp parallel for schedule(static)
	for (long y = radius; y < height - radius; y++) {
		float *row = out + y * width + radius;
		const float *corners = in + (y - radius) * width;
		long x = 0;
		for (; x + strip <= inner; x += strip)
			convolve_strip(row + x, corners + x, weights, width, side, strip);
		convolve_strip(row + x, corners + x, weights, width, side, inner - x);
	}
}

int main(int argc, char **argv) {
	long width = flag(argc, argv, "-width", 3000), height = flag(argc, argv, "-height", 2000);
	long radius = flag(argc, argv, "-radius", 3), reps = flag(argc, argv, "-reps", 5);

	long pixels = width * height, side = 2 * radius + 1;
	float *in = allocate(pixels * sizeof *in), *out = allocate(pixels * sizeof *out);
	float *weights = allocate(side * side * sizeof *weights);
#pragma omp parallel for schedule(static)
	for (long p = 0; p < pixels; p++) {
		in[p] = p * 31 % 251;
		out[p] = 0;
	}
	for (long p = 0; p < side * side; p++)
		weights[p] = (float)(p * 5 % 17 - 6) / 64;
	TIME(reps, convolve(out, in, weights, width, height, radius));
	print_checksum(out, pixels, sizeof *out);
}

// The peer of programs/mandelbrot. gcc vectorises no loop with a varying exit, so
// a strip of pixels steps together until the last of them has escaped. The strip
// is several vectors wide, to hide the latency of a step.
#include "bench.h"

enum { strip = 4 * VECTOR_BYTES / sizeof(double), steps_between_checks = 4 };

// escape_strip counts the steps that each point spends inside the circle. One
// that has left never returns: it grows to infinity, and then to NaN.
static void escape_strip(int64_t *restrict counts, const double *restrict cx, double cy, long limit) {
	double x[strip] = {0}, y[strip] = {0};
	int64_t count[strip] = {0};
	for (long n = 0; n < limit; n += steps_between_checks) {
#pragma omp simd
		for (int p = 0; p < strip; p++) {
#pragma GCC unroll 4
			for (int step = 0; step < steps_between_checks; step++) {
				double xx = x[p] * x[p], yy = y[p] * y[p];
				count[p] += xx + yy <= 4;
				y[p] = 2 * x[p] * y[p] + cy;
				x[p] = xx - yy + cx[p];
			}
		}
		int64_t inside = 0;
		for (int p = 0; p < strip; p++)
			inside |= count[p] == n + steps_between_checks;
		if (!inside)
			break;
	}
	for (int p = 0; p < strip; p++)
		counts[p] = count[p] < limit ? count[p] : limit;
}

static void escape_times(int32_t *restrict steps, long width, long height, long limit) {
	double dx = 3.0 / width, dy = 2.0 / height;
#pragma omp parallel for schedule(dynamic)
	for (long row = 0; row < height; row++) {
		for (int col = 0; col < width; col += strip) {
			double cx[strip];
			int64_t counts[strip];
			for (int p = 0; p < strip; p++)
				cx[p] = (col + p) * dx - 2;
			escape_strip(counts, cx, row * dy - 1, limit);
			for (int p = 0; p < strip && col + p < width; p++)
				steps[row * width + col + p] = counts[p];
		}
	}
}

int main(int argc, char **argv) {
	long width = flag(argc, argv, "-width", 1536), height = flag(argc, argv, "-height", 1024);
	long limit = flag(argc, argv, "-limit", 500), reps = flag(argc, argv, "-reps", 5);

	int32_t *steps = allocate(width * height * sizeof *steps);
	TIME(reps, escape_times(steps, width, height, limit));

	long total = 0;
	for (long p = 0; p < width * height; p++)
		total += (p % 7 + 1) * steps[p];
	printf("steps=%ld\n", total);
}

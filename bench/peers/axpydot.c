// The peer of programs/axpydot with -op both.
#include "bench.h"

static void axpy(long n, double alpha, const double *restrict x, double *restrict y) {
#pragma omp parallel for simd schedule(simd : static)
	for (long i = 0; i < n; i++)
		y[i] += alpha * x[i];
}

// A plain "omp simd reduction" gets one accumulator from gcc, and then waits for
// each addition. Several partial sums keep the adders busy.
static double dot(long n, const double *restrict x, const double *restrict y) {
	enum { lanes = 16 };
	double sum = 0;
	long whole = n - n % lanes;
#pragma omp parallel reduction(+ : sum)
	{
		double partial[lanes] = {0};
#pragma omp for schedule(static) nowait
		for (long i = 0; i < whole; i += lanes) {
#pragma omp simd
			for (int lane = 0; lane < lanes; lane++)
				partial[lane] += x[i + lane] * y[i + lane];
		}
#pragma omp simd reduction(+ : sum)
		for (int lane = 0; lane < lanes; lane++)
			sum += partial[lane];
	}
	for (long i = whole; i < n; i++)
		sum += x[i] * y[i];
	return sum;
}

int main(int argc, char **argv) {
	long n = flag(argc, argv, "-n", 20000), reps = flag(argc, argv, "-reps", 100000);

	double *x = allocate(n * sizeof *x), *y = allocate(n * sizeof *y);
#pragma omp parallel for simd schedule(simd : static)
	for (long i = 0; i < n; i++) {
		x[i] = (double)(i % 101 + 1) / 7;
		y[i] = (double)(i % 103) / 3;
	}

	double total = 0, start = omp_get_wtime();
	for (long rep = 0; rep < reps; rep++) {
		axpy(n, 0x1p-10, x, y);
		total += dot(n, x, y);
	}
	print_seconds_since(start);
	printf("dots=%.17g\n", total);
	print_checksum(y, n, sizeof *y);
}

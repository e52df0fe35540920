// The peer of programs/csr. Vectors pay only on long rows, so there is a loop for
// each kind of matrix.
#include "bench.h"

struct matrix {
	long n;
	int32_t *start, *column;
	double *value;
};

static void multiply(double *restrict y, struct matrix a, const double *restrict x) {
	enum { long_row = 16 };
	if (a.start[a.n] < long_row * a.n) {
#pragma omp parallel for schedule(static)
		for (long i = 0; i < a.n; i++) {
			double sum = 0;
			for (long p = a.start[i]; p < a.start[i + 1]; p++)
				sum += a.value[p] * x[a.column[p]];
			y[i] = sum;
		}
		return;
	}
#pragma omp parallel for schedule(static)
	for (long i = 0; i < a.n; i++) {
		double sum = 0;
#pragma omp simd reduction(+ : sum)
		for (long p = a.start[i]; p < a.start[i + 1]; p++)
			sum += a.value[p] * x[a.column[p]];
		y[i] = sum;
	}
}

static long below(long limit) {
	static uint32_t state = 1;
	state = state * 1664525 + 1013904223;
	return (state >> 8) % limit;
}

static struct matrix new_matrix(long n, long shortest, long longest) {
	enum { widest_gap = 64 };
	struct matrix a = {n, allocate((n + 1) * sizeof *a.start), allocate(n * longest * sizeof *a.column),
	                   allocate(n * longest * sizeof *a.value)};
	long p = a.start[0] = 0;
	for (long i = 0; i < n; i++) {
		for (long column = i, end = p + shortest + below(longest - shortest + 1); p < end; p++) {
			a.column[p] = column % n;
			a.value[p] = (double)(below(101) - 50) / 8;
			column += 1 + below(widest_gap);
		}
		a.start[i + 1] = p;
	}
	return a;
}

int main(int argc, char **argv) {
	long n = flag(argc, argv, "-n", 200000), reps = flag(argc, argv, "-reps", 100);

	struct matrix a = new_matrix(n, flag(argc, argv, "-shortest", 5), flag(argc, argv, "-longest", 7));
	double *x = allocate(n * sizeof *x), *y = allocate(n * sizeof *y);
	for (long i = 0; i < n; i++)
		x[i] = (double)(i % 103 - 51) / 8;
	TIME(reps, multiply(y, a, x));
	print_checksum(y, n, sizeof *y);
}

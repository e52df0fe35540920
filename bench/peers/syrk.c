// The peer of programs/syrk. A thread transposes a few rows of a into a panel
// that stays in its cache, and computes those columns of c from it, several rows
// at a time, so that each load of the panel serves several sums.
#include "bench.h"

// The sums take 12 of 16 registers, or 24 of 32.
enum { block_rows = 6, block_cols = VECTOR_BYTES / 16 * VECTOR_BYTES / sizeof(double) };

static long smaller(long a, long b) { return a < b ? a : b; }

// update_block computes the block of c at i0, j0. At the edges it repeats the
// last row, and drops the sums that are not wanted.
static void update_block(double *restrict c, const double *restrict a, const double *restrict panel,
                         long n, long m, long i0, long j0, double alpha, double beta) {
	const double *rows[block_rows];
	for (int i = 0; i < block_rows; i++)
		rows[i] = a + smaller(i0 + i, n - 1) * m;
	double sum[block_rows][block_cols] = {0};
	for (long k = 0; k < m; k++) {
#pragma GCC unroll 6
		for (int i = 0; i < block_rows; i++) {
#pragma omp simd
			for (int j = 0; j < block_cols; j++)
				sum[i][j] += rows[i][k] * panel[k * block_cols + j];
		}
	}
	for (long i = i0; i < smaller(i0 + block_rows, n); i++)
		for (long j = j0; j < smaller(j0 + block_cols, i + 1); j++)
			c[i * n + j] = alpha * sum[i - i0][j - j0] + beta * c[i * n + j];
}

static void syrk(double *restrict c, const double *restrict a, long n, long m, double alpha, double beta) {
#pragma omp parallel
	{
		double *panel = allocate(m * block_cols * sizeof *panel);
#pragma omp for schedule(dynamic)
		for (long j0 = 0; j0 < n; j0 += block_cols) {
			for (long k = 0; k < m; k++)
				for (int j = 0; j < block_cols; j++)
					panel[k * block_cols + j] = a[smaller(j0 + j, n - 1) * m + k];
			for (long i0 = j0; i0 < n; i0 += block_rows)
				update_block(c, a, panel, n, m, i0, j0, alpha, beta);
		}
		free(panel);
	}
}

static double *new_matrix(long rows, long cols) {
	double *x = allocate(rows * cols * sizeof *x);
	for (long p = 0; p < rows * cols; p++)
		x[p] = (double)(p % 1009 - 504) / 8;
	return x;
}

int main(int argc, char **argv) {
	long n = flag(argc, argv, "-n", 1200), m = flag(argc, argv, "-m", 1000), reps = flag(argc, argv, "-reps", 5);

	double *a = new_matrix(n, m), *c = new_matrix(n, n);
	TIME(reps, syrk(c, a, n, m, 1.5, 0.5));
	print_checksum(c, n * n, sizeof *c);
}

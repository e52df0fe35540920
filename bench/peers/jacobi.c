// The peer of samples/jacobi.
#include "bench.h"
#include <math.h>

static float iterate(long rows, long cols, float a[restrict rows][cols], float b[restrict rows][cols]) {
	float eps = 0;
#pragma omp parallel
	{
#pragma omp for schedule(static) reduction(max : eps)
		for (long i = 1; i < rows - 1; i++) {
#pragma omp simd reduction(max : eps)
			for (long j = 1; j < cols - 1; j++) {
				// Unlike fmaxf, the comparison becomes one vector instruction.
				float change = fabsf(b[i][j] - a[i][j]);
				eps = change > eps ? change : eps;
				a[i][j] = b[i][j];
			}
		}
#pragma omp for schedule(static) nowait
		for (long i = 1; i < rows - 1; i++) {
#pragma omp simd
			for (long j = 1; j < cols - 1; j++)
				b[i][j] = (a[i - 1][j] + a[i][j - 1] + a[i][j + 1] + a[i + 1][j]) / 4;
		}
	}
	return eps;
}

int main(int argc, char **argv) {
	long rows = flag(argc, argv, "-rows", 2000), cols = flag(argc, argv, "-cols", 2000);
	int iters = flag(argc, argv, "-iters", 200);
	float tol = flag(argc, argv, "-eps", 0.5);

	float(*a)[cols] = allocate(rows * sizeof *a), (*b)[cols] = allocate(rows * sizeof *b);
#pragma omp parallel for schedule(static)
	for (long i = 0; i < rows; i++) {
		for (long j = 0; j < cols; j++) {
			int border = i == 0 || j == 0 || i == rows - 1 || j == cols - 1;
			a[i][j] = 0;
			b[i][j] = border ? 0 : 3 + i + j;
		}
	}

	double start = omp_get_wtime();
	for (int it = 1; it <= iters; it++) {
		float eps = iterate(rows, cols, a, b);
		printf("IT = %4d   EPS = %.7E\n", it, eps);
		if (eps < tol)
			break;
	}
	print_seconds_since(start);
	print_checksum(b, rows * cols, sizeof(float));
}

// The peer of programs/stencil.
#include "bench.h"

static void diffuse(double *restrict next, const double *restrict u, long n, double own, double neighbour) {
#pragma omp parallel for schedule(static)
	for (long z = 1; z < n - 1; z++) {
		for (long y = 1; y < n - 1; y++) {
#pragma omp simd
			for (long x = 1; x < n - 1; x++) {
				long p = (z * n + y) * n + x;
				next[p] = own * u[p] + neighbour * (u[p - 1] + u[p + 1] + u[p - n] + u[p + n] + u[p - n * n] + u[p + n * n]);
			}
		}
	}
}

int main(int argc, char **argv) {
	long n = flag(argc, argv, "-n", 256);
	int steps = flag(argc, argv, "-steps", 100);

	double *u = allocate(n * n * n * sizeof *u), *next = allocate(n * n * n * sizeof *next);
#pragma omp parallel for schedule(static)
	for (long p = 0; p < n * n * n; p++)
		u[p] = next[p] = (double)(p % 1009) / 7;

	double start = omp_get_wtime();
	for (int step = 0; step < steps; step++) {
		diffuse(next, u, n, 0.25, 0.125);
		double *old = u;
		u = next;
		next = old;
	}
	print_seconds_since(start);
	print_checksum(u, n * n * n, sizeof *u);
}

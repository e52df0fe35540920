// The peer of programs/minplus, with the loops over j and k interchanged.
#include "bench.h"

static void min_plus(int32_t *restrict c, const int32_t *restrict a, const int32_t *restrict b, long n) {
#pragma omp parallel for schedule(static)
	for (long i = 0; i < n; i++) {
		int32_t *restrict best = c + i * n;
		for (long j = 0; j < n; j++)
			best[j] = INT32_MAX;
		for (long k = 0; k < n; k++) {
			int32_t first = a[i * n + k];
#pragma omp simd
			for (long j = 0; j < n; j++) {
				int32_t length = first + b[k * n + j], known = best[j];
				best[j] = length < known ? length : known;
			}
		}
	}
}

static int32_t *new_distances(long n, long seed) {
	int32_t *d = allocate(n * n * sizeof *d);
	for (long p = 0; p < n * n; p++)
		d[p] = (p + seed) * (p % 1021 + seed) % 100003;
	return d;
}

int main(int argc, char **argv) {
	long n = flag(argc, argv, "-n", 1200), reps = flag(argc, argv, "-reps", 5);

	int32_t *a = new_distances(n, 7919), *b = new_distances(n, 104729), *c = allocate(n * n * sizeof *c);
	TIME(reps, min_plus(c, a, b, n));
	print_checksum(c, n * n, sizeof *c);
}

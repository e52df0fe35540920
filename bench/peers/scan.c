// The peer of samples/scan, for int32. It times OpenMP's inscan both on all
// threads and on one, and reports the faster.
#include "bench.h"

#include <math.h>

#define SCANS(name, pragma)                                                                \
	static void name##_inclusive(int32_t *restrict y, const int32_t *restrict x, long n) { \
		int32_t sum = 0;                                                                   \
		_Pragma(pragma) for (long i = 0; i < n; i++) {                                     \
			sum += x[i];                                                                   \
			_Pragma("omp scan inclusive(sum)") y[i] = sum;                                 \
		}                                                                                  \
	}                                                                                      \
	static void name##_exclusive(int32_t *restrict y, const int32_t *restrict x, long n) { \
		int32_t sum = 0;                                                                   \
		_Pragma(pragma) for (long i = 0; i < n; i++) {                                     \
			y[i] = sum;                                                                    \
			_Pragma("omp scan exclusive(sum)") sum += x[i];                                \
		}                                                                                  \
	}

SCANS(threads, "omp parallel for simd reduction(inscan, + : sum)")
SCANS(lanes, "omp simd reduction(inscan, + : sum)")

typedef void scan(int32_t *restrict y, const int32_t *restrict x, long n);

// The pointer is volatile, so that no repetition is optimised away.
static double seconds_of(scan *volatile run, int32_t *y, const int32_t *x, long n, long reps) {
	run(y, x, n);
	double start = omp_get_wtime();
	for (long rep = 0; rep < reps; rep++)
		run(y, x, n);
	return omp_get_wtime() - start;
}

int main(int argc, char **argv) {
	long n = flag(argc, argv, "-n", 1 << 20), reps = flag(argc, argv, "-reps", 10);
	int inclusive = 0;
	for (int i = 1; i < argc; i++)
		inclusive |= strcmp(argv[i], "-inclusive") == 0;

	int32_t *x = allocate(n * sizeof *x), *y = allocate(n * sizeof *y);
	for (long i = 0; i < n; i++)
		x[i] = (uint32_t)i * 2654435761u >> 29;
	double on_one = seconds_of(inclusive ? lanes_inclusive : lanes_exclusive, y, x, n, reps);
	double on_all = seconds_of(inclusive ? threads_inclusive : threads_exclusive, y, x, n, reps);
	fprintf(stderr, "seconds=%.6f\nsimd=%.6f\nparallel=%.6f\n", fmin(on_one, on_all), on_one, on_all);
	print_checksum(y, n, sizeof *y);
}

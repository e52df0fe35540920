// A peer of programs/gemm that calls OpenBLAS, which always fuses.
#include "bench.h"

#include <cblas.h>
#include <stdbool.h>

// best_kernels lists OpenBLAS's names for its kernels at this CPU's full width,
// or is NULL where any will do.
static const char *best_kernels(void) {
#if defined __AVX512F__
	return "SkylakeX Cooperlake SapphireRapids";
#elif defined __AVX2__
	return "Haswell Zen";
#else
	return NULL;
#endif
}

// require_full_strength stops the program rather than let it be a weak peer:
// OpenBLAS falls back to old kernels on a CPU that it does not know.
static void require_full_strength(void) {
	const char *kernels = openblas_get_corename(), *best = best_kernels();
	if (best && !strstr(best, kernels)) {
		fprintf(stderr, "OpenBLAS chose its %s kernels; this CPU calls for one of: %s\n", kernels, best);
		exit(1);
	}
	openblas_set_num_threads(omp_get_max_threads());
	fprintf(stderr, "kernels=%s\nthreads=%d\n", kernels, openblas_get_num_threads());
}

static void *new_matrix(long elements, long period, bool single) {
	void *x = allocate(elements * (single ? sizeof(float) : sizeof(double)));
	for (long p = 0; p < elements; p++) {
		long value = (p + p / 1009) % period - period / 2;
		if (single)
			((float *)x)[p] = value;
		else
			((double *)x)[p] = value;
	}
	return x;
}

int main(int argc, char **argv) {
	long n = flag(argc, argv, "-n", 512), m = flag(argc, argv, "-m", n), k = flag(argc, argv, "-k", n);
	long reps = flag(argc, argv, "-reps", 5);
	const char *type = flag_text(argc, argv, "-type");
	bool single = !type || strcmp(type, "float32") == 0;
	require_full_strength();

	size_t size = single ? sizeof(float) : sizeof(double);
	void *a = new_matrix(m * k, 61, single), *b = new_matrix(k * n, 59, single), *c = allocate(m * n * size);
	if (single)
		TIME(reps, cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, a, k, b, n, 0, c, n));
	else
		TIME(reps, cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, a, k, b, n, 0, c, n));
	print_checksum(c, m * n, size);
}

// The peer of programs/cg on the Poisson grid: compressed rows with 32-bit indices,
// one team of threads, and three passes for each iteration. It does less than
// samples/sparse, which also recomputes the residual and keeps the best x.
#include "bench.h"
#include <math.h>

struct matrix {
	long n;
	int32_t *start, *column;
	double *value;
};

static struct matrix poisson(long grid) {
	long n = grid * grid, k = 0;
	struct matrix a = {n, allocate((n + 1) * sizeof *a.start), allocate(5 * n * sizeof *a.column), allocate(5 * n * sizeof *a.value)};
	a.start[0] = 0;
	for (long node = 0; node < n; node++) {
		long i = node / grid, j = node % grid;
		long offset[] = {-grid, -1, 0, 1, grid};
		int inside[] = {i > 0, j > 0, 1, j < grid - 1, i < grid - 1};
		for (int d = 0; d < 5; d++) {
			if (inside[d]) {
				a.column[k] = node + offset[d];
				a.value[k++] = offset[d] ? -1 : 4;
			}
		}
		a.start[node + 1] = k;
	}
	return a;
}

// iterate takes r·r, and returns it as it is one iteration later.
static double iterate(struct matrix a, double *restrict x, double *restrict r, double *restrict p, double *restrict q, double rr) {
	double pq = 0, next = 0;
#pragma omp parallel
	{
#pragma omp for schedule(static) reduction(+ : pq)
		for (long i = 0; i < a.n; i++) {
			double sum = 0;
			for (long k = a.start[i]; k < a.start[i + 1]; k++)
				sum += a.value[k] * p[a.column[k]];
			q[i] = sum;
			pq += p[i] * sum;
		}
		double alpha = rr / pq;
#pragma omp for simd schedule(static) reduction(+ : next)
		for (long i = 0; i < a.n; i++) {
			r[i] -= alpha * q[i];
			next += r[i] * r[i];
		}
		double beta = next / rr;
#pragma omp for simd schedule(static) nowait
		for (long i = 0; i < a.n; i++) {
			x[i] += alpha * p[i];
			p[i] = r[i] + beta * p[i];
		}
	}
	return next;
}

int main(int argc, char **argv) {
	struct matrix a = poisson(flag(argc, argv, "-grid", 1000));
	long reps = flag(argc, argv, "-reps", 100);
	size_t bytes = a.n * sizeof(double);
	double *x = allocate(bytes), *r = allocate(bytes), *p = allocate(bytes), *q = allocate(bytes), rr = a.n;
#pragma omp parallel for schedule(static)
	for (long i = 0; i < a.n; i++) {
		x[i] = 0;
		r[i] = p[i] = 1;
	}
	TIME(reps, rr = iterate(a, x, r, p, q, rr));
	printf("residual=%.12e\n", sqrt(rr / a.n));
	// Using x keeps the compiler from dropping its update.
	return !isfinite(x[a.n / 2]);
}

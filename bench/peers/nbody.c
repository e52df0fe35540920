// The peer of programs/nbody, with lanes over the bodies that pull.
#include "bench.h"

#include <math.h>

static void accelerate(double *restrict ax, double *restrict ay, double *restrict az, const double *restrict x,
                       const double *restrict y, const double *restrict z, const double *restrict mass, long n) {
	const double softening = 1e-4;
#pragma omp parallel for schedule(static)
	for (long i = 0; i < n; i++) {
		double sum_x = 0, sum_y = 0, sum_z = 0;
#pragma omp simd reduction(+ : sum_x, sum_y, sum_z)
		for (long j = 0; j < n; j++) {
			double dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
			double squared = dx * dx + dy * dy + dz * dz + softening;
			double pull = mass[j] / (squared * sqrt(squared));
			sum_x += pull * dx;
			sum_y += pull * dy;
			sum_z += pull * dz;
		}
		ax[i] = sum_x;
		ay[i] = sum_y;
		az[i] = sum_z;
	}
}

static double *scattered(long n, long prime) {
	double *values = allocate(n * sizeof *values);
	for (long i = 0; i < n; i++)
		values[i] = (double)(i * i % prime) / prime;
	return values;
}

int main(int argc, char **argv) {
	long n = flag(argc, argv, "-n", 8000), reps = flag(argc, argv, "-reps", 5);

	double *x = scattered(n, 1009), *y = scattered(n, 1013), *z = scattered(n, 1019), *mass = scattered(n, 1021);
	double *ax = allocate(n * sizeof *ax), *ay = allocate(n * sizeof *ay), *az = allocate(n * sizeof *az);
	TIME(reps, accelerate(ax, ay, az, x, y, z, mass, n));

	double total = 0;
	for (long i = 0; i < n; i++)
		total += (i % 7 + 1) * (fabs(ax[i]) + 2 * fabs(ay[i]) + 3 * fabs(az[i]));
	printf("forces=%.17g\n", total);
}

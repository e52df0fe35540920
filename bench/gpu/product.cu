// The peer of the program product: cuSPARSE's SpMV on the same matrix, with the algorithm that -algorithm
// numbers. Each time is from the call to its end, with the data on the device.
#include <algorithm>
#include <cusparse.h>

#include "peer.cuh"

inline void check(cusparseStatus_t status, const char *call) {
	if (status != CUSPARSE_STATUS_SUCCESS) {
		fprintf(stderr, "%s: %s\n", call, cusparseGetErrorString(status));
		exit(1);
	}
}

struct Matrix {
	std::vector<int32_t> start{0}, column;
	std::vector<double> value;
};

Matrix new_matrix(int n, int shortest, int longest) {
	const int widest_gap = 16;
	uint32_t state = 1;
	auto below = [&](int limit) {
		state = state * 1664525 + 1013904223;
		return int(state >> 8) % limit;
	};
	Matrix a;
	for (int i = 0; i < n; i++) {
		int column = std::min(i, n - longest * widest_gap);
		for (int left = shortest + below(longest - shortest + 1); left > 0; left--) {
			a.column.push_back(column);
			a.value.push_back((1 + below(101)) / 8.0);
			column += 1 + below(widest_gap);
		}
		a.start.push_back(a.value.size());
	}
	return a;
}

int main(int argc, char **argv) {
	int n = flag(argc, argv, "-n", 100000), reps = flag(argc, argv, "-reps", 10);
	auto algorithm = flag(argc, argv, "-algorithm", 1) == 1 ? CUSPARSE_SPMV_CSR_ALG1 : CUSPARSE_SPMV_CSR_ALG2;
	Matrix host_a = new_matrix(n, flag(argc, argv, "-shortest", 5), flag(argc, argv, "-longest", 7));
	std::vector<double> host_x(n), host_y(n);
	for (int i = 0; i < n; i++)
		host_x[i] = (1 + i % 103) / 8.0;

	cusparseHandle_t sparse;
	cusparseSpMatDescr_t a;
	cusparseDnVecDescr_t x, y;
	double *result = upload(host_y);
	CHECK(cusparseCreate(&sparse));
	CHECK(cusparseCreateCsr(&a, n, n, host_a.value.size(), upload(host_a.start), upload(host_a.column), upload(host_a.value),
	                        CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
	CHECK(cusparseCreateDnVec(&x, n, upload(host_x), CUDA_R_64F));
	CHECK(cusparseCreateDnVec(&y, n, result, CUDA_R_64F));

	const double one = 1, zero = 0;
	auto call = [&](auto function, auto last) {
		return function(sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a, x, &zero, y, CUDA_R_64F, algorithm, last);
	};
	size_t bytes;
	void *workspace;
	CHECK(call(cusparseSpMV_bufferSize, &bytes));
	CHECK(cudaMalloc(&workspace, bytes));
	CHECK(call(cusparseSpMV_preprocess, workspace));
	report_times(reps, [&] { CHECK(call(cusparseSpMV, workspace)); });
	download(host_y, result);
	print_checksum(host_y);
}

// What the simulated NVRTC hands out in place of a cubin or PTX.
#pragma once

#include <cstddef>

// An Image is followed by its text: C++ that includes kernel.h and exports the kernels.
struct Image {
	static constexpr char expected_magic[8] = "cudasim";

	char magic[8];
	int architecture; // 90 for sm_90 or compute_90
	bool is_ptx;
	bool fuses; // multiply and add may become one operation
	size_t text_size;
};

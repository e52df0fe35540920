// What a compiled kernel and the device know of each other. Like NVRTC, this includes no
// system header, whose names a kernel is free to use.
#pragma once

namespace cudasim {

using Word = unsigned long long;

// Poison reads as a huge integer, float or double, which no sum or maximum can hide.
constexpr unsigned char poison = 0x7b;
constexpr unsigned warp_size = 32;

struct Dim {
	unsigned x, y, z;
};

struct Kernel {
	void (*run)(const Word *arguments);
	Word argument_count;
};

// Position is that of the running thread.
struct Position {
	Dim thread, block, block_size, grid_size;
	unsigned lane;
};
extern Position position;

// sync_block waits for the block's threads, and counts those whose vote is true.
unsigned sync_block(bool vote);

// Exchange is the outcome of a meeting in a warp.
struct Exchange {
	Word value;      // the source lane's, or poison if it took no part
	unsigned ballot; // the lanes that gave a value other than 0
};

// sync_warp waits for the lanes in mask.
Exchange sync_warp(unsigned mask, Word value, unsigned source_lane);

} // namespace cudasim

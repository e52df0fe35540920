// Package opencl holds what differs between a kernel for OpenCL and one for CUDA: a prelude that
// defines the same few macros. Package cuda prints the kernels themselves.
//
// OpenCL 1.2 has no shuffles, so threads exchange values through local memory. It fuses multiplications
// and additions unless told not to, and a device may lack float64 altogether. Functions are not
// forced inline, since Oclgrind cannot run what LLVM then makes of one that returns a struct.
package opencl

// Prelude is the start of every program.
const Prelude = `#pragma OPENCL FP_CONTRACT OFF
typedef uchar u8; typedef ushort u16; typedef uint u32; typedef ulong u64;
typedef char i8; typedef short i16; typedef int i32; typedef long i64;
#define KERNEL __kernel
#define DEVICE static inline
#define GLOBAL __global
#define LOCAL __local
#define SHARED __local
#define ALIGNED __attribute__((aligned(16)))
#define RESIDENT(blocks) __attribute__((reqd_work_group_size(BLOCK_SIZE, 1, 1)))
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)
#define GLOBAL_BARRIER barrier(CLK_GLOBAL_MEM_FENCE)
#define RESTRICT restrict
#define THREAD ((u32)get_local_id(0))
#define THREADS ((u32)get_local_size(0))
#define BLOCK ((u32)get_group_id(0))
#define BLOCKS ((u32)get_num_groups(0))
#define bitsF32 as_uint
#define fromBitsF32 as_float
#define bitsF64 as_ulong
#define fromBitsF64 as_double
#define fabsf fabs
#define sqrtf sqrt
#define floorf floor
#define ceilf ceil
#define truncf trunc
#define rintf rint
#define copysignf copysign
#define fmaf fma
#define atomicAdd atomic_add
#define atomicAnd atomic_and
#define atomicOr atomic_or
#define atomicXor atomic_xor
#define atomicMin atomic_min
#define atomicMax atomic_max
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#define WIDE_ATOMICS
#define atomicMin64 atom_min
#define atomicMax64 atom_max
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define FLOAT64
#endif

// Leaves in thread 0 the merge of all the block's totals.
#define MERGE_BLOCK(totals) \
	__local Totals posted[BLOCK_SIZE / 2]; \
	for (u32 span = THREADS / 2; span > 0; span /= 2) { \
		if (span <= THREAD && THREAD < 2 * span) posted[THREAD - span] = totals; \
		barrier(CLK_LOCAL_MEM_FENCE); \
		if (THREAD < span) totals = merge(totals, posted[THREAD]); \
		barrier(CLK_LOCAL_MEM_FENCE); \
	}

// Leaves in the first of each 32 threads the fold of their sums by halves. Its memory is declared outside any loop.
#define LANE_MEMORY(T, sum) __local T sum##posted[BLOCK_SIZE];
#define FOLD_LANES(sum, op) \
	for (u32 span = 16; span > 0; span /= 2) { \
		sum##posted[THREAD] = sum; \
		barrier(CLK_LOCAL_MEM_FENCE); \
		if (THREAD % 32 < span) sum = op(sum, sum##posted[THREAD + span]); \
		barrier(CLK_LOCAL_MEM_FENCE); \
	}

// A team is a whole block, since all of one must reach each barrier. Its members post values on a board in local memory.
#define TEAM_BOARD(slots) __local u64 board[32 * slots];
#define MEET barrier(CLK_GLOBAL_MEM_FENCE)
#define POST(T, slot, x) BARRIER; POSTED(T, slot, x, member) = x; BARRIER;
#define POSTED(T, slot, x, by) ((__local T *)(board + 32 * slot))[by]
#define TELL_TEAM(flag) POST(u32, 0, flag) for (u32 by = 0; by < team; by++) flag |= POSTED(u32, 0, flag, by);
`

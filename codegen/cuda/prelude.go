package cuda

// prelude is the start of every CUDA program. Package opencl has its counterpart.
const prelude = `typedef unsigned char u8; typedef unsigned short u16; typedef unsigned int u32; typedef unsigned long long u64;
typedef signed char i8; typedef short i16; typedef int i32; typedef long long i64;
#define KERNEL extern "C" __global__
#define DEVICE __device__ __forceinline__
#define GLOBAL
#define LOCAL
#define SHARED __shared__
#define ALIGNED __align__(16)
#define RESIDENT(blocks) __launch_bounds__(BLOCK_SIZE, blocks)
#define BARRIER __syncthreads()
#define GLOBAL_BARRIER __syncthreads()
#define RESTRICT __restrict__
#define THREAD threadIdx.x
#define THREADS blockDim.x
#define BLOCK blockIdx.x
#define BLOCKS gridDim.x
#define bitsF32 __float_as_uint
#define fromBitsF32 __uint_as_float
#define bitsF64(x) ((u64)__double_as_longlong(x))
#define fromBitsF64(x) __longlong_as_double((i64)(x))
#define FLOAT64
#define WIDE_ATOMICS
#define atomicMin64 atomicMin
#define atomicMax64 atomicMax

// Returns the x of the thread that is span further on in the warp.
template <class T> DEVICE T shuffleDown(T x, u32 span) {
	union { T value; u32 words[(sizeof(T) + 3) / 4]; } parts = {x};
	for (u32 i = 0; i < (sizeof(T) + 3) / 4; i++) parts.words[i] = __shfl_down_sync(0xffffffffu, parts.words[i], span);
	return parts.value;
}

// Leaves in thread 0 the merge of all the block's totals.
#define MERGE_BLOCK(totals) \
	__shared__ Totals warps[BLOCK_SIZE / 32]; \
	for (u32 span = 16; span > 0; span /= 2) totals = merge(totals, shuffleDown(totals, span)); \
	if (THREAD % 32 == 0) warps[THREAD / 32] = totals; \
	__syncthreads(); \
	if (THREAD == 0) for (u32 warp = 1; warp < BLOCK_SIZE / 32; warp++) totals = merge(totals, warps[warp]);

// Leaves in the first of each 32 threads the fold of their sums by halves.
#define LANE_MEMORY(T, sum)
#define FOLD_LANES(sum, op) \
	for (u32 span = 16; span > 0; span /= 2) sum = op(sum, shuffleDown(sum, span));

// A team is a part of a warp. What its members post stays in their registers.
#define MEMBERS (0xffffffffu >> (32 - team) << (THREAD % 32 - member))
#define TEAM_BOARD(slots) u64 *const board = 0;
#define MEET __syncwarp(MEMBERS)
#define POST(T, slot, x)
#define POSTED(T, slot, x, by) ((T)__shfl_sync(MEMBERS, x, by, team))
#define TELL_TEAM(flag) flag = __any_sync(MEMBERS, flag);
`

// common follows either prelude. BLOCK_SIZE and SHARED_BYTES are the runtime's BlockSize and sharedBytes.
const common = `
#define BLOCK_SIZE 256
#define WARPS (BLOCK_SIZE / 32)
#define SHARED_BYTES 16384
#define CHECK(condition) if (checked && !(condition)) { *failed = 1; goto done; }
#define CHECK_MEMBER(condition, next) if (checked && !(condition)) { stopped = 1; goto next; }

// A team of fewer than 32 makes its lanes in passes, in the order in which the fold by halves pairs them.
// As in counting, a pass's sum takes in those that wait at the low bits of its number, and waits at the next.
// Its first lane is that number's 5 bits reversed: by a table, since Oclgrind cannot run what LLVM makes of shifts.
#define FIRST_LANE(pass) (((u64)0xf7b3d591e6a2c480 >> 4 * (pass % 16) & 15) * 2 + pass / 16)
#define PASS_SUMS(T, sum) T sum = 0, sum##0 = 0, sum##1 = 0, sum##2 = 0, sum##3 = 0, sum##4 = 0;
#define CARRY(bit, sum, op, further) if (pass >> bit & 1) { sum = sum##bit op sum; further } else sum##bit = sum;
#define FOLD_PASS(sum, op) CARRY(0, sum, op, CARRY(1, sum, op, CARRY(2, sum, op, CARRY(3, sum, op, CARRY(4, sum, op, )))))

// Signed integers are kept in unsigned types, whose arithmetic wraps as Go's does.
#define INTEGERS(W) \
	DEVICE u##W minU##W(u##W x, u##W y) { return x < y ? x : y; } \
	DEVICE u##W maxU##W(u##W x, u##W y) { return x > y ? x : y; } \
	DEVICE u##W minI##W(u##W x, u##W y) { return (i##W)x < (i##W)y ? x : y; } \
	DEVICE u##W maxI##W(u##W x, u##W y) { return (i##W)x > (i##W)y ? x : y; } \
	DEVICE u##W divI##W(u##W x, u##W y) { return (i##W)y == -1 ? (u##W)(0 - x) : (u##W)((i##W)x / (i##W)y); } \
	DEVICE u##W remI##W(u##W x, u##W y) { return (i##W)y == -1 ? 0 : (u##W)((i##W)x % (i##W)y); } \
	DEVICE u##W shlU##W(u##W x, u64 n) { return n < W ? (u##W)((u64)x << n) : 0; } \
	DEVICE u##W shrU##W(u##W x, u64 n) { return n < W ? (u##W)(x >> n) : 0; } \
	DEVICE u##W shrI##W(u##W x, u64 n) { return (u##W)((i##W)x >> (n < W ? n : W - 1)); }
INTEGERS(8) INTEGERS(16) INTEGERS(32) INTEGERS(64)

// Every device has atomics of 32 bits in shared memory. The halves agree once all the updates are made.
DEVICE void atomicAdd64(LOCAL u64 *p, u64 x) {
	const u32 low = (u32)x, high = (u32)(x >> 32) + (atomicAdd((LOCAL u32 *)p, low) > ~low);
	if (high != 0) atomicAdd((LOCAL u32 *)p + 1, high);
}
#define BY_HALVES(name, op) DEVICE void name(LOCAL u64 *p, u64 x) { op((LOCAL u32 *)p, (u32)x); op((LOCAL u32 *)p + 1, (u32)(x >> 32)); }
BY_HALVES(atomicAnd64, atomicAnd) BY_HALVES(atomicOr64, atomicOr) BY_HALVES(atomicXor64, atomicXor)

// Go's min and max pass on a NaN and put -0 below 0. In math.Min and math.Max an infinity beats a NaN.
// They have no branches, which would keep the loads of several iterations from being under way at once.
#define FLOATS(W, INFINITE) \
	DEVICE f##W pickF##W(bool first, f##W x, f##W y) { return first ? x : y; } \
	DEVICE f##W minF##W(f##W x, f##W y) { return pickF##W(x == y, fromBitsF##W(bitsF##W(x) | bitsF##W(y)), pickF##W((x < y) | (x != x), x, y)); } \
	DEVICE f##W maxF##W(f##W x, f##W y) { return pickF##W(x == y, fromBitsF##W(bitsF##W(x) & bitsF##W(y)), pickF##W((x > y) | (x != x), x, y)); } \
	DEVICE f##W mathMinF##W(f##W x, f##W y) { f##W end = -fromBitsF##W(INFINITE); return pickF##W((x == end) | (y == end), end, minF##W(x, y)); } \
	DEVICE f##W mathMaxF##W(f##W x, f##W y) { f##W end = fromBitsF##W(INFINITE); return pickF##W((x == end) | (y == end), end, maxF##W(x, y)); }
typedef float f32;
FLOATS(32, (u32)0x7f800000)
#ifdef FLOAT64
typedef double f64;
FLOATS(64, (u64)0x7ff0000000000000)
#endif

// A slice of slices. Its table has a pair for each of them: where it starts, and its length.
typedef struct { GLOBAL u8 *buffer; GLOBAL const i64 *table; u64 at, len, cap; } Grid;
// Looks up the i-th pair. One that does not exist gives nothing.
DEVICE Grid plane(Grid g, u64 i) {
	Grid found = {g.buffer, g.table, 0, 0, 0};
	if (i < g.len) {
		found.at = g.table[2 * (g.at + i)];
		found.len = found.cap = g.table[2 * (g.at + i) + 1];
	}
	return found;
}
`

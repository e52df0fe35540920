// The part of CUDA C that the simulator knows, in terms that g++ compiles.
#pragma once

#include "abi.h"

#define __CUDACC__ 1
#define __CUDACC_RTC__ 1
#define __global__
#define __device__
#define __host__
#define __constant__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __align__(n) __attribute__((aligned(n)))
// One block runs at a time. Thread-local storage gathers the shared variables where the device can poison them.
#define __shared__ thread_local

using size_t = decltype(sizeof 0);

static const cudasim::Dim &threadIdx = cudasim::position.thread, &blockIdx = cudasim::position.block,
                          &blockDim = cudasim::position.block_size, &gridDim = cudasim::position.grid_size;
constexpr int warpSize = cudasim::warp_size;

struct alignas(16) float4 {
	float x, y, z, w;
};

namespace cudasim {

template <class T> struct Identity {
	using Type = T;
};
// Same keeps a parameter out of the deduction of T, so that its argument is converted.
template <class T> using Same = typename Identity<T>::Type;

template <class To, class From> To bit_cast(From from) {
	static_assert(sizeof(To) <= sizeof(Word) && sizeof(From) <= sizeof(Word));
	Word bits = 0;
	__builtin_memcpy(&bits, &from, sizeof from);
	To to;
	__builtin_memcpy(&to, &bits, sizeof to);
	return to;
}

// shuffle reads from a lane of the caller's group of width lanes. Outside it, the caller keeps its own value.
template <class T> T shuffle(unsigned mask, T value, long lane_in_group, unsigned width) {
	unsigned lane = position.lane;
	unsigned source = lane_in_group < 0 || lane_in_group >= width ? lane : lane - lane % width + lane_in_group;
	return bit_cast<T>(sync_warp(mask, bit_cast<Word>(value), source).value);
}

// Threads switch only at barriers, so a plain update is atomic.
template <class T> T replace(T *address, Same<T> value) {
	T old = *address;
	*address = value;
	return old;
}

template <auto function, class Type = decltype(function)> struct Entry;
template <auto function, class... Parameter> struct Entry<function, void (*)(Parameter...)> {
	template <size_t... i> static void call([[maybe_unused]] const Word *arguments) {
		function(bit_cast<Parameter>(arguments[i])...);
	}
	static constexpr Kernel kernel = {call<__integer_pack(sizeof...(Parameter))...>, sizeof...(Parameter)};
};

} // namespace cudasim

#define CUDASIM_EXPORT(name) extern "C" const cudasim::Kernel cudasim_kernel_##name = cudasim::Entry<name>::kernel;

// Barriers and warps.

inline void __syncthreads() { cudasim::sync_block(false); }
inline int __syncthreads_count(int vote) { return cudasim::sync_block(vote); }
inline int __syncthreads_or(int vote) { return cudasim::sync_block(vote) != 0; }
inline int __syncthreads_and(int vote) { return cudasim::sync_block(!vote) == 0; }
inline void __threadfence() {}
inline void __threadfence_block() {}
inline void __syncwarp(unsigned mask = ~0u) { cudasim::sync_warp(mask, 0, 0); }
inline unsigned __ballot_sync(unsigned mask, int vote) { return cudasim::sync_warp(mask, vote != 0, 0).ballot; }
inline int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0; }
inline int __all_sync(unsigned mask, int vote) { return __ballot_sync(mask, !vote) == 0; }

// The unary plus promotes narrow integers, as CUDA's overloads do.
template <class T> auto __shfl_sync(unsigned mask, T value, int lane, int width = warpSize) {
	return cudasim::shuffle(mask, +value, lane & (width - 1), width);
}
template <class T> auto __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = warpSize) {
	return cudasim::shuffle(mask, +value, long(cudasim::position.lane % width) - delta, width);
}
template <class T> auto __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = warpSize) {
	return cudasim::shuffle(mask, +value, long(cudasim::position.lane % width) + delta, width);
}
// Unlike the others, this one may read from an earlier group.
template <class T> auto __shfl_xor_sync(unsigned mask, T value, int lane_mask, int width = warpSize) {
	unsigned lane = cudasim::position.lane, source = lane ^ lane_mask;
	return cudasim::shuffle(mask, +value, source / width > lane / width ? lane : source, warpSize);
}

// Atomics.

template <class T> T atomicExch(T *p, cudasim::Same<T> x) { return cudasim::replace(p, x); }
template <class T> T atomicAdd(T *p, cudasim::Same<T> x) { return cudasim::replace(p, *p + x); }
template <class T> T atomicSub(T *p, cudasim::Same<T> x) { return cudasim::replace(p, *p - x); }
template <class T> T atomicAnd(T *p, cudasim::Same<T> x) { return cudasim::replace(p, *p & x); }
template <class T> T atomicOr(T *p, cudasim::Same<T> x) { return cudasim::replace(p, *p | x); }
template <class T> T atomicXor(T *p, cudasim::Same<T> x) { return cudasim::replace(p, *p ^ x); }
template <class T> T atomicMin(T *p, cudasim::Same<T> x) { return cudasim::replace(p, x < *p ? x : *p); }
template <class T> T atomicMax(T *p, cudasim::Same<T> x) { return cudasim::replace(p, x > *p ? x : *p); }
template <class T> T atomicCAS(T *p, cudasim::Same<T> expected, cudasim::Same<T> x) {
	return cudasim::replace(p, *p == expected ? x : *p);
}
inline unsigned atomicInc(unsigned *p, unsigned limit) { return cudasim::replace(p, *p >= limit ? 0 : *p + 1); }

// Bits and integers.

inline int __float_as_int(float x) { return cudasim::bit_cast<int>(x); }
inline unsigned __float_as_uint(float x) { return cudasim::bit_cast<unsigned>(x); }
inline float __int_as_float(int x) { return cudasim::bit_cast<float>(x); }
inline float __uint_as_float(unsigned x) { return cudasim::bit_cast<float>(x); }
inline long long __double_as_longlong(double x) { return cudasim::bit_cast<long long>(x); }
inline double __longlong_as_double(long long x) { return cudasim::bit_cast<double>(x); }
inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }
inline int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline unsigned __umulhi(unsigned x, unsigned y) { return cudasim::Word(x) * y >> 32; }
inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) { return __uint128_t(x) * y >> 64; }
template <class T> T __ldg(const T *p) { return *p; }
[[noreturn]] inline void __trap() { __builtin_trap(); }
extern "C" int printf(const char *format, ...);
extern "C" void *memcpy(void *to, const void *from, size_t size) noexcept;
extern "C" void *memset(void *to, int byte, size_t size) noexcept;

// Mathematics. CUDA spells the float form both with the suffix f and as an overload.

#define CUDASIM_UNARY(name)                                    \
	extern "C" double name(double) noexcept;               \
	extern "C" float name##f(float) noexcept;              \
	inline float name(float x) { return name##f(x); }
#define CUDASIM_BINARY(name, Second, SecondOfFloat)            \
	extern "C" double name(double, Second) noexcept;       \
	extern "C" float name##f(float, SecondOfFloat) noexcept; \
	inline float name(float x, SecondOfFloat y) { return name##f(x, y); }

CUDASIM_UNARY(fabs) CUDASIM_UNARY(sqrt) CUDASIM_UNARY(cbrt)
CUDASIM_UNARY(floor) CUDASIM_UNARY(ceil) CUDASIM_UNARY(trunc) CUDASIM_UNARY(round) CUDASIM_UNARY(rint)
CUDASIM_UNARY(exp) CUDASIM_UNARY(exp2) CUDASIM_UNARY(exp10) CUDASIM_UNARY(expm1)
CUDASIM_UNARY(log) CUDASIM_UNARY(log2) CUDASIM_UNARY(log10) CUDASIM_UNARY(log1p) CUDASIM_UNARY(logb)
CUDASIM_UNARY(sin) CUDASIM_UNARY(cos) CUDASIM_UNARY(tan) CUDASIM_UNARY(asin) CUDASIM_UNARY(acos) CUDASIM_UNARY(atan)
CUDASIM_UNARY(sinh) CUDASIM_UNARY(cosh) CUDASIM_UNARY(tanh) CUDASIM_UNARY(asinh) CUDASIM_UNARY(acosh) CUDASIM_UNARY(atanh)
CUDASIM_UNARY(erf) CUDASIM_UNARY(erfc) CUDASIM_UNARY(tgamma) CUDASIM_UNARY(lgamma)
CUDASIM_BINARY(fmin, double, float) CUDASIM_BINARY(fmax, double, float) CUDASIM_BINARY(fdim, double, float)
CUDASIM_BINARY(pow, double, float) CUDASIM_BINARY(atan2, double, float) CUDASIM_BINARY(hypot, double, float)
CUDASIM_BINARY(fmod, double, float) CUDASIM_BINARY(remainder, double, float)
CUDASIM_BINARY(copysign, double, float) CUDASIM_BINARY(nextafter, double, float) CUDASIM_BINARY(ldexp, int, int)

extern "C" double fma(double, double, double) noexcept;
extern "C" float fmaf(float, float, float) noexcept;
inline float fma(float x, float y, float z) { return fmaf(x, y, z); }
template <class T> bool isnan(T x) { return __builtin_isnan(x); }
template <class T> bool isinf(T x) { return __builtin_isinf(x); }
template <class T> bool isfinite(T x) { return __builtin_isfinite(x); }
template <class T> bool signbit(T x) { return __builtin_signbit(x); }
// As in CUDA, a NaN loses.
template <class X, class Y> auto min(X x, Y y) { return y < x || x != x ? y : x; }
template <class X, class Y> auto max(X x, Y y) { return y > x || x != x ? y : x; }

inline float __fadd_rn(float x, float y) { return x + y; }
inline float __fsub_rn(float x, float y) { return x - y; }
inline float __fmul_rn(float x, float y) { return x * y; }
inline float __fdiv_rn(float x, float y) { return x / y; }
inline float __fsqrt_rn(float x) { return sqrtf(x); }
inline float __fmaf_rn(float x, float y, float z) { return fmaf(x, y, z); }
inline double __dadd_rn(double x, double y) { return x + y; }
inline double __dsub_rn(double x, double y) { return x - y; }
inline double __dmul_rn(double x, double y) { return x * y; }
inline double __ddiv_rn(double x, double y) { return x / y; }
inline double __dsqrt_rn(double x) { return sqrt(x); }
inline double __fma_rn(double x, double y, double z) { return fma(x, y, z); }

// The extensions of GCC and Clang that the core uses. Other files use them through these names,
// except that simd/level.* asks for the CPU's features and names the instruction sets.
#pragma once

#include <cstdint>

// For a body shared by several instruction sets: it is compiled anew inside each caller.
#define FASTSIM_INLINE inline __attribute__((always_inline))
#define FASTSIM_NOINLINE __attribute__((noinline))

#define FASTSIM_LIKELY(condition) __builtin_expect(static_cast<bool>(condition), true)
#define FASTSIM_UNLIKELY(condition) __builtin_expect(static_cast<bool>(condition), false)

// using Floats = float FASTSIM_VECTOR(32); is a vector of eight floats, with lane-wise operators.
#define FASTSIM_VECTOR(bytes) __attribute__((vector_size(bytes)))
// Converts each lane of a vector to the lane type of another vector with as many lanes.
#define FASTSIM_CONVERT(vector, Type) __builtin_convertvector(vector, Type)

namespace fastsim {

// The position of the lowest set bit. `bits` must not be 0.
FASTSIM_INLINE int trailing_zeros(uint64_t bits) { return __builtin_ctzll(bits); }

FASTSIM_INLINE int popcount(uint64_t bits) { return __builtin_popcountll(bits); }

FASTSIM_INLINE uint32_t swap_bytes(uint32_t word) { return __builtin_bswap32(word); }

// Starts to load the cache line at `address`, which need not be valid.
FASTSIM_INLINE void prefetch_line(const void* address) {
    __builtin_prefetch(address);
    asm volatile("");  // or GCC drops the calls to a function that only prefetches
}

}  // namespace fastsim

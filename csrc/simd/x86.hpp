// The x86 intrinsics, and the steps that the int8 products share.
#pragma once

#include <cstdint>

#include "simd/level.hpp"

#if defined(FASTSIM_X86)
// GCC 12 warns about the deliberately undefined values inside its own AVX-512 header.
#if !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <immintrin.h>

namespace fastsim::simd {

FASTSIM_TARGET_AVX2 FASTSIM_INLINE __m256i load32(const int8_t* at) {
    return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(at));
}

// Adds neighbouring quarters: x's sums fill the lower half and y's the upper.
FASTSIM_TARGET_AVX512 FASTSIM_INLINE __m512i add_quarters(__m512i x, __m512i y) {
    return _mm512_add_epi32(_mm512_shuffle_i32x4(x, y, 0x88), _mm512_shuffle_i32x4(x, y, 0xDD));
}

}  // namespace fastsim::simd
#endif

// The x86 intrinsics, and the steps that the int8 products share.
#pragma once

#include <cstddef>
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

// Each half holds, for each of four registers, two parts of that half's sum modulo 2^16.
FASTSIM_TARGET_AVX2 FASTSIM_INLINE __m256i fold_four(const __m256i* sums) {
    __m256i twos[2];
    for (size_t k = 0; k < 2; ++k) {
        twos[k] = _mm256_add_epi16(_mm256_unpacklo_epi32(sums[2 * k], sums[2 * k + 1]),
                                   _mm256_unpackhi_epi32(sums[2 * k], sums[2 * k + 1]));
    }
    return _mm256_add_epi16(_mm256_unpacklo_epi64(twos[0], twos[1]),
                            _mm256_unpackhi_epi64(twos[0], twos[1]));
}

// The lower half for x and the upper for y, each with two parts of each of four sums.
FASTSIM_TARGET_AVX2 FASTSIM_INLINE __m256i add_halves(__m256i x, __m256i y) {
    return _mm256_add_epi16(_mm256_blend_epi32(x, y, 0xF0), _mm256_permute2x128_si256(x, y, 0x21));
}

// Adds neighbouring quarters: x's sums fill the lower half and y's the upper.
FASTSIM_TARGET_AVX512 FASTSIM_INLINE __m512i add_quarters(__m512i x, __m512i y) {
    return _mm512_add_epi32(_mm512_shuffle_i32x4(x, y, 0x88), _mm512_shuffle_i32x4(x, y, 0xDD));
}

}  // namespace fastsim::simd
#endif

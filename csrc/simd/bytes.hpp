// Sixteen bytes at a time, in the vectors that every 64-bit CPU has (SSE2, NEON).
#pragma once

#include <cstdint>
#include <cstring>

#include "base/compiler.hpp"

#if defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace fastsim::simd {

using Bytes = uint8_t FASTSIM_VECTOR(16);

inline Bytes load_bytes(const void* at) {
    Bytes bytes;
    std::memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

// One bit for each lane of a comparison's result.
template <class Comparison>
inline uint64_t lane_bits(Comparison lanes) {
#if defined(__SSE2__)
    return static_cast<uint32_t>(_mm_movemask_epi8(reinterpret_cast<__m128i>(lanes)));
#elif defined(__aarch64__)
    const uint8x16_t places = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    const uint8x16_t bits = vandq_u8(reinterpret_cast<uint8x16_t>(lanes), places);
    return vaddv_u8(vget_low_u8(bits)) | static_cast<uint64_t>(vaddv_u8(vget_high_u8(bits))) << 8;
#else
    uint64_t bits = 0;
    for (int lane = 0; lane < 16; ++lane) bits |= static_cast<uint64_t>(lanes[lane] & 1) << lane;
    return bits;
#endif
}

}  // namespace fastsim::simd

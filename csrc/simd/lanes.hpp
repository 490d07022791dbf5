// What each_target.inc needs at file scope.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "simd/level.hpp"

#if defined(FASTSIM_X86)
#include <immintrin.h>
#define FASTSIM_DISPATCH(function)                                                 \
    (::fastsim::simd::level() == ::fastsim::simd::Level::avx512 ? avx512::function \
     : ::fastsim::simd::has_avx2()                              ? avx2::function   \
                                                                : baseline::function)
#else
#define FASTSIM_DISPATCH(function) baseline::function
#endif

#if defined(FASTSIM_NEON)
#include <arm_neon.h>
#endif

namespace fastsim::simd {

// Buffers are padded to the widest vector, so that one layout serves every path.
constexpr size_t kMostLanes = 16;

constexpr size_t padded(size_t count) { return (count + kMostLanes - 1) / kMostLanes * kMostLanes; }

}  // namespace fastsim::simd

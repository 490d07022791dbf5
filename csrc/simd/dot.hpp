// Dot products of int8 vectors. The sums are integers, so every SIMD path gives the same bits.
// Values must lie in -127..127, and `dim` must be at most kMaxDotDim.
#pragma once

#include <cstddef>
#include <cstdint>

namespace fastsim::simd {

// Keeps every sum within int32.
inline constexpr size_t kMaxDotDim = 1 << 16;

// Any `dim` works, but a multiple of this wastes no work on any path.
inline constexpr size_t kDotAlignment = 64;

// out[i * cols + j] = a[i] . b[j]. The vectors are given by address, so that they are read where
// they lie in a table.
void dot_matrix(const int8_t* const* a, size_t rows, const int8_t* const* b, size_t cols,
                size_t dim, int32_t* out);

}  // namespace fastsim::simd

// Cosines of int8 vectors that are short enough for every product to fit in int16.
// The sums are integers, so every SIMD path gives the same bits.
#pragma once

#include <cstddef>
#include <cstdint>

namespace fastsim::simd {

// No value may be beyond kShortValue either way, and no vector longer than kShortLength.
constexpr int32_t kShortValue = 63, kShortLength = 181;

constexpr size_t kCosineTile = 4, kMostShortDim = 512;

alignas(64) inline constexpr int8_t kZeroVector[kMostShortDim] = {};

// One side of the product. `count` is a multiple of kCosineTile: pad with kZeroVector.
struct CosineSide {
    const int8_t* const* vectors;
    size_t count;
    float* rows;  // receives a row for each of these vectors, with a column for each of the others
    size_t stride;
};

// Writes scale * (a[i] . b[j]) into both matrices. 64 must divide `dim`, which is at most
// kMostShortDim.
void short_cosines(const CosineSide& a, const CosineSide& b, size_t dim, float scale);

// One such dot product.
int32_t short_dot(const int8_t* a, const int8_t* b, size_t dim);

}  // namespace fastsim::simd

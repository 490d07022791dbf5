// The sum of some words' vectors, rounded to the values of a simd::TextVector.
#pragma once

#include <cstddef>
#include <cstdint>

namespace fastsim::documents {

// The weights lie `stride` bytes apart, so that they can be fields of a larger record.
// Returns the scale of the rounded vector.
float weighted_sum(const int8_t* const* vectors, const float* weights, size_t stride, size_t count,
                   size_t dimensions, int8_t* values);

}  // namespace fastsim::documents

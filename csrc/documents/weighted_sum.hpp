// The sum of some words' vectors, rounded to the values of a simd::TextVector.
#pragma once

#include <cstddef>
#include <cstdint>

namespace fastsim::documents {

struct StretchSum {
    float scale;   // of the rounded vector
    float length;  // of the sum before rounding
};

// The weights lie `stride` bytes apart, so that they can be fields of a larger record.
StretchSum weighted_sum(const int8_t* const* vectors, const float* weights, size_t stride,
                        size_t count, size_t dimensions, int8_t* values);

}  // namespace fastsim::documents

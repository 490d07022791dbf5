// The int8 vector of a text or a passage. The cosine of two is an integer dot product times their
// scales, so it has the same bits on every SIMD path and in a matrix product.
#pragma once

#include <algorithm>
#include <cmath>

#include "simd/short_cosines.hpp"

namespace fastsim::simd {

// Keeps to the bounds of simd/short_cosines.hpp, and is never all zeros.
struct TextVector {
    const int8_t* values;
    float scale;  // 1 / its length
};

inline float cosine_of_dot(int32_t dot, float scale_a, float scale_b) {
    return static_cast<float>(dot) * (scale_a * scale_b);
}

inline float cosine(TextVector a, TextVector b, size_t dimensions) {
    return cosine_of_dot(short_dot(a.values, b.values, dimensions), a.scale, b.scale);
}

// The length before rounding, which adds at most half a step in each dimension.
inline float length_before_rounding(size_t dimensions) {
    return kShortLength - 1 - std::sqrt(static_cast<float>(dimensions)) / 2;
}

// The scale of rounded values. Words that cancel out get an arbitrary direction, so that every
// text has a cosine of 1 with itself.
inline float finish_vector(int8_t* values, int32_t squared_length) {
    if (squared_length == 0) squared_length = values[0] = 1;
    return 1 / std::sqrt(static_cast<float>(squared_length));
}

// Rounds a vector of the given length to int8, and returns the scale.
inline float round_vector(const float* vector, float length, size_t dimensions, int8_t* out) {
    const float factor = length_before_rounding(dimensions) / length;
    int32_t squares = 0;
    for (size_t d = 0; d < dimensions; ++d) {
        // The offset makes the conversion, which rounds towards zero, round to nearest.
        const int32_t rounded = static_cast<int32_t>(vector[d] * factor + 256.5f) - 256;
        const int32_t value = std::clamp(rounded, -kShortValue, kShortValue);
        out[d] = static_cast<int8_t>(value);
        squares += value * value;
    }
    return finish_vector(out, squares);
}

}  // namespace fastsim::simd

// The cosine of two texts' vectors, from their three dot products.
#pragma once

#include <algorithm>
#include <cmath>

namespace fastsim {

// 0 where either vector is zero.
inline float cosine_of(double dot, double square_a, double square_b) {
    const double squares = square_a * square_b;
    return squares > 0 ? static_cast<float>(std::clamp(dot / std::sqrt(squares), -1.0, 1.0)) : 0;
}

}  // namespace fastsim

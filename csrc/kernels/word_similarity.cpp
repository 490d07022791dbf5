#include "kernels/word_similarity.hpp"

#include <algorithm>
#include <cmath>

#include "simd/dot.hpp"

namespace fastsim {

float inverse_norm(const int8_t* vector, size_t dim) {
    int32_t squares = 0;
    for (size_t k = 0; k < dim; ++k) squares += vector[k] * vector[k];
    return squares ? 1.0f / std::sqrt(static_cast<float>(squares)) : 0.0f;
}

void WordSimilarity::matrix(const WordVectors& a, const WordVectors& b, size_t dim, float* out) {
    // A band of rows at a time keeps the integer products in cache.
    constexpr size_t kBandRows = 32;
    const size_t cols = b.size();
    if (dots_.size() < kBandRows * cols) dots_.resize(kBandRows * cols);
    const float* col_scales = b.inverse_norms.data();

    for (size_t first = 0; first < a.size(); first += kBandRows) {
        const size_t rows = std::min(kBandRows, a.size() - first);
        simd::dot_matrix(a.vectors.data() + first, rows, b.vectors.data(), cols, dim, dots_.data());
        for (size_t row = 0; row < rows; ++row) {
            const float row_scale = a.inverse_norms[first + row];
            const int32_t* dots = dots_.data() + row * cols;
            float* line = out + (first + row) * cols;
            for (size_t col = 0; col < cols; ++col) {
                const float cosine = static_cast<float>(dots[col]) * (row_scale * col_scales[col]);
                line[col] = std::min(1.0f, std::max(-1.0f, cosine));
            }
        }
    }
}

}  // namespace fastsim

// Runs a regressor over a matrix of any height, on threads.
#pragma once

#include <algorithm>

#include "base/parallel.hpp"
#include "predict/regressor.hpp"

namespace fastsim {

inline void predict_matrix(const Regressor& regressor, const float* rows, size_t count,
                           size_t width, float* out, const RunOptions& options) {
    constexpr size_t kBlock = Regressor::kBlockRows;
    if (count <= kBlock) return regressor.predict(rows, count, width, out);
    std::vector<size_t> bounds;
    for (size_t row = 0; row < count; row += 4 * kBlock) bounds.push_back(row);
    bounds.push_back(count);
    run_chunks(bounds, options, [&](Worker&, size_t begin, size_t end) {
        for (size_t row = begin; row < end; row += kBlock) {
            regressor.predict(rows + row * width, std::min(kBlock, end - row), width, out + row);
        }
    });
}

}  // namespace fastsim

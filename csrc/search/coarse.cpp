#include "search/coarse.hpp"

#include <cmath>
#include <cstdlib>
#include <functional>
#include <limits>
#include <memory>
#include <numeric>
#include <vector>

#include "base/compiler.hpp"
#include "search/nearest.hpp"
#include "search/neighbour.hpp"
#include "simd/lanes.hpp"

namespace fastsim::search {
namespace {

static_assert(kCoarseBlock == simd::kMostLanes);

#define FASTSIM_KERNELS "search/coarse.inc"
#include "simd/each_target.inc"
}  // namespace

void make_coarse(simd::VectorRows rows, uint8_t* codes, float* scales) {
    const auto encode_row = FASTSIM_DISPATCH(encode);
    uint8_t bytes[simd::kMostShortDim / 2];
    for (size_t row = 0; row < rows.count; ++row) {
        // A row gets a cosine of 1 with itself, so the error shrinks as a query comes near it.
        scales[row] = 1 / (encode_row(rows.row(row), rows.dim, bytes) * rows.scales[row]);
        const size_t lane = row % kCoarseBlock;
        uint8_t* out = codes + (row - lane) * (rows.dim / 2) + 4 * lane;
        for (size_t k = 0; k < rows.dim / 2; k += 4)
            std::memcpy(out + k * kCoarseBlock, bytes + k, 4);
    }
}

size_t coarse_nearest(simd::TextVector query, simd::VectorRows rows, const uint8_t* codes,
                      const float* scales, float least, size_t count, float* cosines,
                      int64_t* found) {
    const float margin = 0.4f / std::sqrt(float(rows.dim));  // over three times the usual error
    constexpr float kInfinity = std::numeric_limits<float>::infinity();
    const size_t padded = simd::padded(rows.count);
    const std::unique_ptr<float[]> rough(new float[padded]);
    FASTSIM_DISPATCH(scan_codes)(query, codes, scales, padded, rows.dim, rough.get());
    std::fill(rough.get() + rows.count, rough.get() + padded, -kInfinity);

    // The best rows of `count` pools give a bound, far more quickly than the best of all rows.
    std::vector<float> best(simd::padded(4 * count), -kInfinity);
    FASTSIM_DISPATCH(pool)(rough.get(), padded, best.data(), best.size());
    std::nth_element(best.begin(), best.begin() + count - 1, best.end(), std::greater<>());
    std::vector<int64_t> near;
    FASTSIM_DISPATCH(list_rows)(rough.get(), rows.count, std::max(best[count - 1], least) - margin,
                                near);

    const std::vector<int64_t> zeros(near.size());
    std::vector<float> exact(near.size());
    pair_cosines({query.values, &query.scale, 1, rows.dim}, zeros.data(), rows, near.data(),
                 near.size(), exact.data());
    std::vector<Neighbour> list;
    for (size_t k = 0; k < near.size(); ++k) {
        if (exact[k] >= least) list.push_back(neighbour(exact[k], near[k]));
    }
    count = std::min(count, list.size());
    sort_nearest(list.data(), list.size(), count);
    std::transform(list.begin(), list.begin() + count, cosines, cosine_of);
    std::transform(list.begin(), list.begin() + count, found, row_of);
    return count;
}

}  // namespace fastsim::search

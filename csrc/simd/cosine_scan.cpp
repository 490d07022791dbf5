#include "simd/cosine_scan.hpp"

#include <limits>
#include <numeric>

#include "simd/lanes.hpp"
#include "simd/short_cosines.hpp"

namespace fastsim::simd {
namespace {

// Six rows by two vectors of queries fill the sixteen registers of AVX2.
constexpr size_t kScanRows = 6, kScanQueries = 2 * kMostLanes;
// Fewer queries would leave most lanes of a panel idle.
constexpr size_t kFewestPacked = 4, kRowsOfFewQueries = 64;

struct RowTile {
    alignas(64) int8_t raised[kScanRows][kMostShortDim];  // each value plus 64
    float scales[kScanRows];
};

struct Panel {
    const int8_t* packed;
    const int32_t* starts;
    const float *scales, *least;
    size_t count;
};

#define FASTSIM_KERNELS "simd/cosine_scan.inc"
#include "simd/each_target.inc"

// Past the last row, the tile repeats it.
void load_tile(VectorRows rows, size_t first, RowTile& tile) {
    for (size_t r = 0; r < kScanRows; ++r) {
        const size_t row = std::min(first + r, rows.count - 1);
        std::transform(rows.row(row), rows.row(row + 1), tile.raised[r],
                       [](int8_t value) { return static_cast<int8_t>((value + 64) & 127); });
        tile.scales[r] = rows.scales[row];
    }
}

}  // namespace

void CosineScan::set_queries(VectorRows queries, float least) {
    queries_ = queries;
    const size_t padded_count = (queries.count + kScanQueries - 1) / kScanQueries * kScanQueries;
    least_.assign(queries.count, least);
    least_.resize(padded_count, std::numeric_limits<float>::infinity());
    if (queries.count >= kFewestPacked) pack();
}

void CosineScan::pack() {
    const size_t dim = queries_.dim;
    scales_.assign(queries_.scales, queries_.scales + queries_.count);
    scales_.resize(least_.size());
    starts_.assign(least_.size(), 0);
    packed_.assign(least_.size() * dim, 0);
    for (size_t query = 0; query < queries_.count; ++query) {
        const int8_t* values = queries_.row(query);
        const size_t lane = query % kScanQueries;
        int8_t* out = &packed_[(query - lane) * dim + 4 * lane];
        for (size_t k = 0; k < dim; k += 4) std::memcpy(out + k * kScanQueries, values + k, 4);
        starts_[query] = -64 * std::accumulate(values, values + dim, 0);
    }
}

inline void CosineScan::report(VectorRows rows, size_t query, size_t row, float cosine,
                               const Found& found) const {
    if (cosine >= least_[query] && queries_.scales[query] != 0 && rows.scales[row] != 0)
        found(query, row, cosine);
}

void CosineScan::scan(VectorRows rows, const Found& found) const {
    if (queries_.count < kFewestPacked) {
        int16_t dots[kRowsOfFewQueries];
        for (size_t first = 0; first < rows.count; first += kRowsOfFewQueries) {
            const size_t count = std::min(kRowsOfFewQueries, rows.count - first);
            for (size_t query = 0; query < queries_.count; ++query) {
                short_dots(queries_.row(query), rows.row(first), count, rows.dim, dots);
                const float scale = queries_.scales[query];
                for (size_t row = first; row < first + count; ++row)
                    report(rows, query, row, dots[row - first] * (scale * rows.scales[row]), found);
            }
        }
        return;
    }
    const auto fill = FASTSIM_DISPATCH(fill_tile);
    RowTile tile;
    alignas(64) float cosines[kScanRows][kScanQueries];
    for (size_t row = 0; row < rows.count; row += kScanRows) {
        load_tile(rows, row, tile);
        for (size_t query = 0; query < queries_.count; query += kScanQueries) {
            const Panel panel{&packed_[query * rows.dim], &starts_[query], &scales_[query],
                              &least_[query], std::min(kScanQueries, queries_.count - query)};
            if (!fill(tile, panel, rows.dim, cosines)) continue;
            for (size_t r = 0; r < std::min(kScanRows, rows.count - row); ++r) {
                for (size_t q = 0; q < panel.count; ++q)
                    report(rows, query + q, row + r, cosines[r][q], found);
            }
        }
    }
}

}  // namespace fastsim::simd

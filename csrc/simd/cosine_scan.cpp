#include "simd/cosine_scan.hpp"

#include <limits>

#include "base/compiler.hpp"
#include "simd/lanes.hpp"
#include "simd/short_cosines.hpp"

namespace fastsim::simd {
namespace {

// Six rows by two vectors of queries fill the sixteen registers of AVX2.
constexpr size_t kScanRows = 6, kScanQueries = 2 * kMostLanes;
// Fewer queries would leave most lanes of a panel idle.
constexpr size_t kFewestPacked = 4, kRowsOfLoneQuery = 64;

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

struct TileCosines {
    alignas(64) float cosines[kScanRows][kScanQueries];
    uint32_t reached[kScanRows];  // a bit for each query
};

struct LoneQuery {
    const int8_t* values;
    int32_t start;
    float scale;
};

#define FASTSIM_KERNELS "simd/cosine_scan.inc"
#include "simd/each_target.inc"

}  // namespace

void CosineScan::set_queries(VectorRows queries, float least) {
    queries_ = queries;
    const size_t padded_count = (queries.count + kScanQueries - 1) / kScanQueries * kScanQueries;
    least_.assign(queries.count, least);
    least_.resize(padded_count, std::numeric_limits<float>::infinity());
    starts_.assign(padded_count, 0);
    for (size_t query = 0; query < queries.count; ++query)
        starts_[query] = -64 * FASTSIM_DISPATCH(sum_of_values)(queries.row(query), queries.dim);
    if (queries.count >= kFewestPacked) pack();
}

void CosineScan::pack() {
    const size_t dim = queries_.dim;
    scales_.assign(queries_.scales, queries_.scales + queries_.count);
    scales_.resize(least_.size());
    // Idle lanes may keep earlier values, since their scale is 0.
    packed_.resize(std::max(packed_.size(), least_.size() * dim));
    for (size_t query = 0; query < queries_.count; ++query) {
        const int8_t* values = queries_.row(query);
        const size_t lane = query % kScanQueries;
        int8_t* out = &packed_[(query - lane) * dim + 4 * lane];
        for (size_t k = 0; k < dim; k += 4) std::memcpy(out + k * kScanQueries, values + k, 4);
    }
}

inline void CosineScan::report(VectorRows rows, size_t query, size_t row, float cosine,
                               const Found& found) const {
    if (cosine >= least_[query] && queries_.scales[query] != 0 && rows.scales[row] != 0)
        found(query, row, cosine);
}

void CosineScan::scan_alone(size_t query, VectorRows rows, const Found& found) const {
    const auto fill = FASTSIM_DISPATCH(fill_column);
    const LoneQuery lone{queries_.row(query), starts_[query], queries_.scales[query]};
    const size_t whole = rows.count - rows.count % kMostLanes;
    float cosines[kRowsOfLoneQuery];
    for (size_t first = 0; first < whole; first += kRowsOfLoneQuery) {
        const VectorRows some = rows.slice(first, std::min(first + kRowsOfLoneQuery, whole));
        for (uint64_t bits = fill(lone, some, least_[query], cosines); bits; bits &= bits - 1) {
            const size_t at = trailing_zeros(bits);
            report(rows, query, first + at, cosines[at], found);
        }
    }
    for (size_t row = whole; row < rows.count; ++row) {
        const int32_t dot = short_dot(lone.values, rows.row(row), rows.dim);
        report(rows, query, row, dot * (lone.scale * rows.scales[row]), found);
    }
}

void CosineScan::scan(VectorRows rows, const Found& found) const {
    if (queries_.count < kFewestPacked) {
        for (size_t query = 0; query < queries_.count; ++query) scan_alone(query, rows, found);
        return;
    }
    const auto load = FASTSIM_DISPATCH(load_tile);
    const auto fill = FASTSIM_DISPATCH(fill_tile);
    RowTile tile;
    TileCosines out;
    for (size_t row = 0; row < rows.count; row += kScanRows) {
        load(rows, row, tile);
        for (size_t query = 0; query < queries_.count; query += kScanQueries) {
            const Panel panel{&packed_[query * rows.dim], &starts_[query], &scales_[query],
                              &least_[query], std::min(kScanQueries, queries_.count - query)};
            if (!fill(tile, panel, rows.dim, out)) continue;
            for (size_t r = 0; r < std::min(kScanRows, rows.count - row); ++r) {
                for (uint32_t bits = out.reached[r]; bits; bits &= bits - 1) {
                    const size_t q = trailing_zeros(bits);
                    report(rows, query + q, row + r, out.cosines[r][q], found);
                }
            }
        }
    }
}

}  // namespace fastsim::simd

// Finds the pairs of int8 vectors whose cosine reaches a bound, by a blocked matrix product.
// A cosine is float(dot) * (scale_a * scale_b), with the same bits on every SIMD path.
#pragma once

#include <cstdint>
#include <functional>

#include "simd/aligned.hpp"

namespace fastsim::simd {

// Vectors one after another, within the bounds of short_cosines.hpp. One with a scale of 0 stands
// for a missing text, and is in no pair.
struct VectorRows {
    const int8_t* values = nullptr;
    const float* scales = nullptr;
    size_t count = 0, dim = 0;

    const int8_t* row(size_t i) const { return values + i * dim; }
    VectorRows slice(size_t begin, size_t end) const {
        return {row(begin), scales + begin, end - begin, dim};
    }
};

// Only the queries are repacked, so the rows may be many and are read where they lie. A few
// hundred queries at a time stay in cache.
class CosineScan {
  public:
    using Found = std::function<void(size_t query, size_t row, float cosine)>;

    // The queries must outlive the scans. Each gets `least` as its bound.
    void set_queries(VectorRows queries, float least);
    // It may be raised from within `found`, and then holds for the next pair.
    float& least(size_t query) { return least_[query]; }

    // Calls `found` for each pair that reaches its query's bound. A query meets the rows in order.
    void scan(VectorRows rows, const Found& found) const;

  private:
    void pack();
    void scan_alone(size_t query, VectorRows rows, const Found& found) const;
    void report(VectorRows rows, size_t query, size_t row, float cosine, const Found& found) const;

    VectorRows queries_;
    // Panels of kScanQueries queries: [panel][dim / 4][query][4].
    Aligned<int8_t> packed_;
    // For each query, and the padding of the last panel.
    Aligned<int32_t> starts_;
    Aligned<float> scales_, least_;
};

}  // namespace fastsim::simd

// The nearest vectors by an exact scan, and the cosines of chosen pairs.
#pragma once

#include "base/parallel.hpp"
#include "simd/cosine_scan.hpp"

namespace fastsim::search {

// For each query, the `count` rows of highest cosine among those before ends[query] whose cosine is
// least[query] or more. They are written best first, ties by row, and padded with -infinity and -1.
// Precondition: `count` is 1 or more.
void nearest_rows(simd::VectorRows queries, simd::VectorRows rows, const float* least,
                  const int64_t* ends, size_t count, const RunOptions& options, float* cosines,
                  int64_t* found);

// The cosine of left[i[k]] and right[j[k]], or -infinity where j[k] is -1.
// Precondition: every other index is in range.
void pair_cosines(simd::VectorRows left, const int64_t* i, simd::VectorRows right, const int64_t* j,
                  size_t count, float* cosines);

}  // namespace fastsim::search

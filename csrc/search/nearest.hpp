// The nearest vectors by a scan of some cells, and the cosines of chosen pairs.
#pragma once

#include "base/parallel.hpp"
#include "simd/cosine_scan.hpp"

namespace fastsim::search {

// Vectors sorted into cells. Cell c is rows [begins[c], ends[c]), whose ids rise.
struct Cells {
    simd::VectorRows rows;
    const int64_t* ids;  // null if each row's id is its place
    const int64_t *begins, *ends;
    size_t count;

    int64_t id(size_t place) const { return ids ? ids[place] : static_cast<int64_t>(place); }
    // The place of the cell's first row with this id or a higher one, or else the cell's end.
    size_t first_from(size_t cell, int64_t id) const;
};

// Query q looks in the `probe_count` cells from probes[q * probe_count] on, where -1 is no cell.
// It takes only rows whose id is under ends[q] and whose cosine is least[q] or more.
struct Queries {
    simd::VectorRows vectors;
    const float* least;
    const int64_t *ends, *probes;
    size_t probe_count;
};

// For each query, the ids of the `count` rows of highest cosine. They are written best first, ties
// within a cell by id, and padded with -infinity and -1. Precondition: `count` is 1 or more.
void nearest_rows(const Queries& queries, const Cells& cells, size_t count,
                  const RunOptions& options, float* cosines, int64_t* found);

// The cosine of left[i[k]] and right[j[k]], or -infinity where j[k] is -1.
// Precondition: every other index is in range.
void pair_cosines(simd::VectorRows left, const int64_t* i, simd::VectorRows right, const int64_t* j,
                  size_t count, float* cosines);

}  // namespace fastsim::search

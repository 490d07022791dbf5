// Finds rows that share rare keys through an inverted index, and never looks at all pairs.
#pragma once

#include <cstdint>

#include "base/parallel.hpp"

namespace fastsim::linking {

// A matrix in SciPy's CSR form, with each row's columns in rising order.
struct SparseRows {
    const int64_t* starts;
    const int32_t* columns;
    const float* values;
    size_t count;
};

// The `k` rows with the highest dot product with each query, best first, padded with -1.
// `postings` is the transpose of `rows`, and values are positive. A query follows its rarest keys
// through at most `budget` postings, and the rows that lead by then are scored in full.
void block(SparseRows queries, SparseRows rows, SparseRows postings, size_t k, size_t budget,
           const RunOptions& options, int32_t* found);

// The dot product of rows i[n] and j[n], for each n below `count`.
void dot_rows(SparseRows rows, const int64_t* i, const int64_t* j, size_t count,
              const RunOptions& options, float* out);

}  // namespace fastsim::linking

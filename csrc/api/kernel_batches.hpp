// The kernels over whole batches, on threads: what fastsim.kernels calls.
// Precondition throughout: paired batches are equally long, and offsets are in range.
#pragma once

#include <cstdint>

#include "base/parallel.hpp"

namespace fastsim {

// Calls body(scratch, i) for each pair.
template <class Scratch, class Body>
void parallel_for_pairs(Texts left, Texts right, const RunOptions& options, Body body) {
    const auto bytes_of = [&](size_t i) { return left[i].size() + right[i].size(); };
    parallel_for<Scratch>(left.size(), options, bytes_of, body);
}

// A missing text has no distance (std::invalid_argument), and its similarity is NaN.
void levenshtein_batch(Texts left, Texts right, const RunOptions& options, int32_t* out);
void levenshtein_batch(Texts left, Texts right, const RunOptions& options, float* out);

// All pairs, row-major: distances, or adjusted similarities. No text may be missing.
void levenshtein_crossed(Texts left, Texts right, const RunOptions& options, int32_t* out);
void levenshtein_crossed(Texts left, Texts right, const RunOptions& options, float* out);

struct NgramRequest {
    bool of_tokens;
    bool lowercase;
    size_t max_order;
};

// For each pair and each order from 1: cosine, Jaccard, Dice, precision and recall.
void ngram_batch(Texts left, Texts right, NgramRequest request, const RunOptions& options,
                 float* out);

// Matrix i starts at values[offsets[i]] and has shapes[2 * i] rows and shapes[2 * i + 1] columns.
// The column of each of its rows, or -1, is written from columns[row_offsets[i]] on.
template <typename Score>
void alignment_batch(const Score* values, const int64_t* offsets, const int64_t* shapes,
                     size_t count, Score threshold, const RunOptions& options,
                     const int64_t* row_offsets, int32_t* columns);

// Alignment i is columns[offsets[i]..offsets[i + 1]), in which a negative value is passed over.
void word_order_batch(const int32_t* columns, const int64_t* offsets, size_t count,
                      const RunOptions& options, int64_t* crossings);
void word_order_batch(const int32_t* columns, const int64_t* offsets, size_t count,
                      const RunOptions& options, double* taus);

}  // namespace fastsim

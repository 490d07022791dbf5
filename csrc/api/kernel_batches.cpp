#include "api/kernel_batches.hpp"

#include <algorithm>
#include <iterator>
#include <limits>
#include <stdexcept>
#include <string>

#include "api/tokenize_batch.hpp"
#include "kernels/alignment.hpp"
#include "kernels/levenshtein_matrix.hpp"
#include "kernels/ngrams.hpp"
#include "kernels/word_order.hpp"

namespace fastsim {
namespace {

constexpr float kNaN = std::numeric_limits<float>::quiet_NaN();

void refuse_missing(Texts texts, const std::string& side) {
    for (size_t i = 0; i < texts.size(); ++i) {
        if (texts[i].data()) continue;
        throw std::invalid_argument("the " + side + " text at position " + std::to_string(i) +
                                    " is missing, and so has no edit distance");
    }
}

class alignas(64) Utf8Levenshtein {
  public:
    struct Result {
        size_t distance, length_a, length_b;
    };

    Result compare(std::string_view a, std::string_view b) {
        if (is_ascii(a) && is_ascii(b)) {
            return {levenshtein_.distance_of_bytes(a, b), a.size(), b.size()};
        }
        both_.clear();
        both_.add(a);
        both_.add(b);
        return {levenshtein_.distance(both_[0], both_[1]), both_[0].size(), both_[1].size()};
    }

    std::function<void()>& poll() { return levenshtein_.poll; }

  private:
    Levenshtein levenshtein_;
    WordList both_;
};

// Calls body(kernel, begin, end) for each chunk. The texts may have any length, so the kernel
// itself looks for Ctrl-C.
template <class Kernel, class Body>
void run_polling(const std::vector<size_t>& bounds, const RunOptions& options, Body body) {
    std::vector<Kernel> kernels(std::min(options.workers, bounds.size() - 1));
    run_chunks(bounds, options, [&](Worker& worker, size_t begin, size_t end) {
        Kernel& kernel = kernels[worker.index()];
        kernel.poll() = [&worker] { worker.poll(); };
        body(kernel, begin, end);
    });
}

// Calls body(kernel, i) for each pair.
template <class Body>
void for_each_pair(Texts left, Texts right, const RunOptions& options, Body body) {
    const auto bytes_of = [&](size_t i) { return left[i].size() + right[i].size(); };
    const std::vector<size_t> bounds = chunk_bounds(left.size(), bytes_of);
    run_polling<Utf8Levenshtein>(bounds, options, [&](auto& kernel, size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) body(kernel, i);
    });
}

// Calls fill(kernel, some rows, all columns, the place of those rows in the result).
template <class Fill>
void for_each_band(Texts left, Texts right, const RunOptions& options, Fill fill) {
    refuse_missing(left, "left");
    refuse_missing(right, "right");
    WordList columns;
    size_t column_bytes = 0;
    for (const std::string_view text : right) {
        columns.add(text);
        column_bytes += text.size() + 1;
    }
    // Tall enough to repay setting up the columns, and brief enough for Ctrl-C.
    constexpr size_t kBandRows = 256, kBandCells = size_t{1} << 29;
    std::vector<size_t> bounds{0};
    for (size_t row = 0, cells = 0; row < left.size(); ++row) {
        cells += (left[row].size() + 1) * column_bytes;
        if (cells >= kBandCells || row + 1 - bounds.back() == kBandRows || row + 1 == left.size()) {
            bounds.push_back(row + 1);
            cells = 0;
        }
    }
    run_polling<LevenshteinMatrix>(bounds, options, [&](auto& kernel, size_t begin, size_t end) {
        WordList rows;
        for (size_t row = begin; row < end; ++row) rows.add(left[row]);
        fill(kernel, rows, columns, begin * columns.size());
    });
}

// One side of a pair, as the symbols whose n-grams are counted.
class Symbols {
  public:
    const std::vector<uint64_t>& read(std::string_view raw, NgramRequest request, size_t position,
                                      Side side) {
        symbols_.clear();
        if (!accept(text_.assign(raw, kTokenizeLimits), position, side, false, kTokenizeLimits))
            return symbols_;
        if (request.of_tokens) {
            for (const Token& token : text_.tokens()) {
                symbols_.push_back(request.lowercase ? token.hash
                                                     : hash_padded(text_.normal(token)));
            }
        } else {
            append_code_points(request.lowercase ? text_.lower() : text_.normal(), symbols_);
        }
        return symbols_;
    }

  private:
    Text text_;
    std::vector<uint64_t> symbols_;
};

template <class Body>
void for_each_alignment(const int32_t* columns, const int64_t* offsets, size_t count,
                        const RunOptions& options, Body body) {
    struct Scratch {
        WordOrder order;
        std::vector<int32_t> linked;
    };
    const auto size_of = [&](size_t i) { return offsets[i + 1] - offsets[i]; };
    parallel_for<Scratch>(count, options, size_of, [&](Scratch& own, size_t i) {
        own.linked.clear();
        std::copy_if(columns + offsets[i], columns + offsets[i + 1], std::back_inserter(own.linked),
                     [](int32_t column) { return column >= 0; });
        body(own.order, own.linked, i);
    });
}

}  // namespace

void levenshtein_batch(Texts left, Texts right, const RunOptions& options, int32_t* out) {
    refuse_missing(left, "left");
    refuse_missing(right, "right");
    for_each_pair(left, right, options, [&](Utf8Levenshtein& kernel, size_t i) {
        out[i] = static_cast<int32_t>(kernel.compare(left[i], right[i]).distance);
    });
}

void levenshtein_batch(Texts left, Texts right, const RunOptions& options, float* out) {
    for_each_pair(left, right, options, [&](Utf8Levenshtein& kernel, size_t i) {
        out[i] = kNaN;
        if (!left[i].data() || !right[i].data()) return;
        const auto [distance, length_a, length_b] = kernel.compare(left[i], right[i]);
        out[i] = adjusted_similarity(distance, length_a, length_b);
    });
}

void levenshtein_crossed(Texts left, Texts right, const RunOptions& options, int32_t* out) {
    for_each_band(left, right, options, [&](auto& kernel, auto& rows, auto& columns, size_t at) {
        kernel.distances(rows, columns, out + at);
    });
}

void levenshtein_crossed(Texts left, Texts right, const RunOptions& options, float* out) {
    for_each_band(left, right, options, [&](auto& kernel, auto& rows, auto& columns, size_t at) {
        kernel.similarities(rows, columns, out + at);
    });
}

void ngram_batch(Texts left, Texts right, NgramRequest request, const RunOptions& options,
                 float* out) {
    struct Scratch {
        Symbols left, right;
        NgramCounter counter;
    };
    parallel_for_pairs<Scratch>(left, right, options, [&](Scratch& own, size_t i) {
        const auto& a = own.left.read(left[i], request, i, Side::left);
        const auto& b = own.right.read(right[i], request, i, Side::right);
        NgramOverlap overlaps[kMaxNgramOrder];
        own.counter.overlap(a.data(), a.size(), b.data(), b.size(), request.max_order, overlaps);
        const bool is_missing = !left[i].data() || !right[i].data();
        for (size_t order = 0; order < request.max_order; ++order) {
            const NgramOverlap& o = overlaps[order];
            const double measures[] = {o.cosine(), o.jaccard(), o.dice(), o.precision(),
                                       o.recall()};
            float* cell = out + (i * request.max_order + order) * std::size(measures);
            for (const double value : measures)
                *cell++ = is_missing ? kNaN : static_cast<float>(value);
        }
    });
}

template <typename Score>
void alignment_batch(const Score* values, const int64_t* offsets, const int64_t* shapes,
                     size_t count, Score threshold, const RunOptions& options,
                     const int64_t* row_offsets, int32_t* columns) {
    const auto size_of = [&](size_t i) { return offsets[i + 1] - offsets[i]; };
    parallel_for<GreedyAligner>(count, options, size_of, [&](GreedyAligner& aligner, size_t i) {
        const auto rows = static_cast<size_t>(shapes[2 * i]);
        aligner.align(values + offsets[i], rows, shapes[2 * i + 1], threshold);
        for (size_t row = 0; row < rows; ++row)
            columns[row_offsets[i] + row] = aligner.column_of(row);
    });
}

template void alignment_batch(const float*, const int64_t*, const int64_t*, size_t, float,
                              const RunOptions&, const int64_t*, int32_t*);
template void alignment_batch(const double*, const int64_t*, const int64_t*, size_t, double,
                              const RunOptions&, const int64_t*, int32_t*);

void word_order_batch(const int32_t* columns, const int64_t* offsets, size_t count,
                      const RunOptions& options, int64_t* crossings) {
    for_each_alignment(columns, offsets, count, options, [&](auto& order, auto& linked, size_t i) {
        crossings[i] = static_cast<int64_t>(order.crossings(linked.data(), linked.size()));
    });
}

void word_order_batch(const int32_t* columns, const int64_t* offsets, size_t count,
                      const RunOptions& options, double* taus) {
    for_each_alignment(columns, offsets, count, options, [&](auto& order, auto& linked, size_t i) {
        taus[i] = order.kendall_tau(linked.data(), linked.size());
    });
}

}  // namespace fastsim

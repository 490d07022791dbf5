// The overlap of the n-grams of two sequences of characters or of token hashes.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace fastsim {

inline constexpr size_t kMaxNgramOrder = 6;

// The counts of one order. Every measure is 0 when its denominator is.
struct NgramOverlap {
    uint64_t total_a = 0, total_b = 0;               // n-grams, with repeats
    uint64_t distinct_a = 0, distinct_b = 0;         // the sizes of the two sets
    uint64_t shared = 0;                             // the size of their intersection
    uint64_t matches = 0;                            // the sum of min(count in a, count in b)
    uint64_t dot = 0, squares_a = 0, squares_b = 0;  // of the two vectors of counts

    double cosine() const {
        return dot ? dot / std::sqrt(static_cast<double>(squares_a) * squares_b) : 0.0;
    }
    double jaccard() const { return share(shared, distinct_a + distinct_b - shared); }
    double dice() const { return share(2 * shared, distinct_a + distinct_b); }
    // a is the hypothesis and b the reference; counts are clipped, as in BLEU.
    double precision() const { return share(matches, total_a); }
    double recall() const { return share(matches, total_b); }

  private:
    static double share(uint64_t part, uint64_t whole) {
        return part ? static_cast<double>(part) / static_cast<double>(whole) : 0.0;
    }
};

// Exact, with nothing sorted: each n-gram is named by the place where it first occurs, and is
// looked up by the name of its first n - 1 symbols and the name of its last. Time is linear in
// the lengths, for each order. Together the lengths must be under 2^31.
//
// Holds the scratch memory: keep one for each thread.
class NgramCounter {
  public:
    // out[n - 1] = the overlap of order n, for n from 1 to max_order.
    // Symbol is char (one byte a symbol), char32_t, uint32_t or uint64_t.
    template <typename Symbol>
    void overlap(const Symbol* a, size_t length_a, const Symbol* b, size_t length_b,
                 size_t max_order, NgramOverlap* out);

  private:
    void reserve(size_t length);
    template <typename PlaceAt>
    size_t name_places(size_t count, PlaceAt place_at, uint64_t multiplier);
    void count_order(size_t total_a, size_t start_b, size_t total_b, NgramOverlap& out);

    // One entry for each place in a, then in b.
    std::vector<uint64_t> keys_;
    std::vector<uint32_t> names_, symbol_names_, counts_a_, counts_b_, losers_;

    // A hash table of places. A slot is only read after it was written for the same order.
    std::vector<uint32_t> slots_;
    unsigned slot_bits_ = 0;
};

}  // namespace fastsim

// Finds the n-grams of a hypothesis that a reference also has, each occurrence in the reference
// being used once ("clipping", Papineni et al. 2002). Exact: no n-gram is hashed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/symbol_ids.hpp"

namespace fastsim {

struct NgramMatch {
    int order;
    size_t place;           // where it starts in the hypothesis
    uint32_t count;         // how often the reference has it
    uint32_t prefix_count;  // the same of its first n-1 symbols; for a unigram, the length
};

// Holds only scratch memory: keep one for each thread and reuse it.
class ClippedNgrams {
  public:
    static constexpr int kMaxOrder = 6;

    // Calls visit(NgramMatch) for each match, in hypothesis order within an order. Symbol is any
    // integer type. Time is linear in the two lengths.
    template <int Orders, typename Symbol, typename Visit>
    void match(const Symbol* hypothesis, size_t hypothesis_size, const Symbol* reference,
               size_t reference_size, Visit&& visit) {
        static_assert(Orders >= 1 && Orders <= kMaxOrder);
        ids_.reset(reference_size);
        reference_.resize(reference_size);
        hypothesis_.resize(hypothesis_size);
        for (size_t j = 0; j < reference_size; ++j) reference_[j] = ids_.add(reference[j]);
        for (size_t i = 0; i < hypothesis_size; ++i) hypothesis_[i] = ids_.find(hypothesis[i]);
        if (reference_size <= 64) {
            match_by_masks<Orders>(visit);
        } else {
            match_by_classes<Orders>(visit);
        }
    }

  private:
    static uint32_t count_bits(uint64_t mask) {
        uint32_t count = 1;  // the mask is never empty, and seldom has a second bit
        while (mask &= mask - 1) ++count;
        return count;
    }

    // An n-gram is the bit mask of the places where it starts in the reference.
    template <int Orders, typename Visit>
    void match_by_masks(Visit& visit) {
        uint64_t places[65];  // by id + 1, so that kAbsent wraps round to an empty mask
        for (uint32_t id = 0; id <= ids_.size(); ++id) places[id] = 0;
        for (size_t j = 0; j < reference_.size(); ++j) {
            places[reference_[j] + 1] |= uint64_t{1} << j;
        }
        uint64_t used[Orders] = {};
        for (size_t i = 0; i < hypothesis_.size(); ++i) {
            uint64_t starts = ~uint64_t{0};
            uint32_t prefix_count = static_cast<uint32_t>(reference_.size());
            for (int n = 0; n < Orders && i + n < hypothesis_.size(); ++n) {
                starts &= places[static_cast<uint32_t>(hypothesis_[i + n] + 1)] >> n;
                if (!starts) break;
                const uint32_t count = count_bits(starts);
                if (const uint64_t unused = starts & ~used[n]) {
                    used[n] |= unused & (0 - unused);
                    visit(NgramMatch{n + 1, i, count, prefix_count});
                }
                prefix_count = count;
            }
        }
    }

    // An n-gram is a class, numbered by the class of its prefix and its last symbol.
    template <int Orders, typename Visit>
    void match_by_classes(Visit& visit) {
        reference_classes_.assign(reference_.size(), 0);
        hypothesis_classes_.assign(hypothesis_.size(), 0);
        prefix_counts_.assign(1, static_cast<uint32_t>(reference_.size()));
        for (size_t n = 0; n < Orders; ++n) {
            ids_.reset(reference_.size());
            counts_.assign(reference_.size(), 0);
            for (size_t j = 0; j + n < reference_.size(); ++j) {
                uint32_t& ngram = reference_classes_[j];
                ngram = ids_.add(uint64_t{ngram} << 32 | reference_[j + n]);
                ++counts_[ngram];
            }
            unused_ = counts_;
            for (size_t i = 0; i + n < hypothesis_.size(); ++i) {
                const uint32_t prefix = hypothesis_classes_[i];
                if (prefix == SymbolIds::kAbsent) continue;
                const uint32_t ngram = ids_.find(uint64_t{prefix} << 32 | hypothesis_[i + n]);
                hypothesis_classes_[i] = ngram;
                if (ngram == SymbolIds::kAbsent || unused_[ngram] == 0) continue;
                --unused_[ngram];
                visit(
                    NgramMatch{static_cast<int>(n + 1), i, counts_[ngram], prefix_counts_[prefix]});
            }
            prefix_counts_.swap(counts_);
        }
    }

    SymbolIds ids_;
    std::vector<uint32_t> hypothesis_, reference_;
    std::vector<uint32_t> hypothesis_classes_, reference_classes_;
    std::vector<uint32_t> counts_, prefix_counts_, unused_;
};

}  // namespace fastsim

// Sparse word vectors from co-occurrence counts. Twin: tests/reference/count.py.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "lexical/terms.hpp"

namespace fastsim {

// A term's row holds its strongest contexts, in order, each as (context << 8 | weight).
class CountVectors {
  public:
    static constexpr const char* kName = "count";
    static constexpr size_t kMaxContexts = 150'000;
    static constexpr size_t kMaxRowSize = 1024;

    static uint32_t context(uint32_t entry) { return entry >> 8; }
    static uint32_t weight(uint32_t entry) { return entry & 0xFF; }

    explicit CountVectors(const Arrays& arrays)
        : entries_(arrays.get<uint32_t>("entries")),
          offsets_(arrays.offsets("offsets", Arrays::kAny, entries_.size())),
          terms_(arrays, offsets_.size() - 1) {
        double total = 0;
        for (uint32_t term = 0; term < terms_.unknown(); ++term) {
            check(row(term).size() <= kMaxRowSize, "a word has over 1,024 contexts");
            uint32_t least = 0, square = 0;
            for (uint32_t entry : row(term)) {
                check(context(entry) >= least && context(entry) < kMaxContexts,
                      "'entries' is out of order or out of range");
                least = context(entry) + 1;
                square += weight(entry) * weight(entry);
            }
            check(square > 0, "a word has no context");
            contexts_ = std::max<size_t>(contexts_, least);
            inverse_norms_.push_back(1 / std::sqrt(static_cast<float>(square)));
            total += square;
        }
        check(!inverse_norms_.empty(), "there are no words");
        mean_square_ = static_cast<int64_t>(total / terms_.unknown());
    }

    const Terms& terms() const { return terms_; }
    size_t contexts() const { return contexts_; }
    int64_t mean_square() const { return mean_square_; }  // of the rows' norms
    float inverse_norm(uint32_t term) const { return inverse_norms_[term]; }

    Span<uint32_t> row(uint32_t term) const {
        return entries_.slice(offsets_[term], offsets_[term + 1]);
    }

  private:
    Span<uint32_t> entries_, offsets_;
    Terms terms_;
    std::vector<float> inverse_norms_;
    size_t contexts_ = 0;
    int64_t mean_square_ = 0;
};

}  // namespace fastsim

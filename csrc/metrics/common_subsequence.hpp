// The longest common subsequence of two lists of word numbers, by the bit-parallel method of
// Hyyrö (2004). Time is ceil(m / 64) * n.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "base/compiler.hpp"
#include "base/span.hpp"

namespace fastsim {

// Holds only scratch memory: keep one for each thread and reuse it.
class CommonSubsequence {
  public:
    // Every number that is passed afterwards must be under `count`.
    void allow_numbers(size_t count) {
        if (places_.size() < count) places_.resize(count);
    }

    size_t length(Span<uint32_t> a, Span<uint32_t> b) { return sweep<false>(a, b); }

    // Sets used[i] where a[i] is in the subsequence: the one that rouge-score finds, from the end.
    // Takes a bit of memory for each pair of words.
    void mark(Span<uint32_t> a, Span<uint32_t> b, uint8_t* used) {
        columns_.resize((a.size() + 63) / 64 * b.size());
        size_t left = sweep<true>(a, b);
        for (size_t i = a.size() - 1, j = b.size() - 1; left > 0;) {
            if (a[i] == b[j]) {
                used[i] = 1;
                --i, --j, --left;
            } else if (columns_[i / 64 * b.size() + j] >> i % 64 & 1) {
                --i;
            } else {
                --j;
            }
        }
    }

  private:
    // Takes `a` in strips of 64. A zero bit is a row at which the subsequence grows.
    template <bool kKeepColumns>
    size_t sweep(Span<uint32_t> a, Span<uint32_t> b) {
        carries_.assign(b.size(), 0);
        size_t length = 0;
        for (size_t top = 0; top < a.size(); top += 64) {
            const Span<uint32_t> strip = a.slice(top, std::min(top + 64, a.size()));
            for (size_t i = 0; i < strip.size(); ++i) places_[strip[i]] |= uint64_t{1} << i;
            uint64_t column = ~uint64_t{0};
            for (size_t j = 0; j < b.size(); ++j) {
                const uint64_t matches = column & places_[b[j]];
                const uint64_t partial = column + matches, sum = partial + carries_[j];
                carries_[j] = partial < column || sum < partial;
                column = sum | (column - matches);
                if constexpr (kKeepColumns) columns_[top / 64 * b.size() + j] = column;
            }
            length += popcount(~column);
            for (const uint32_t word : strip) places_[word] = 0;
        }
        return length;
    }

    std::vector<uint64_t> places_;  // of each word in the strip; all zero between strips
    std::vector<uint64_t> columns_;
    std::vector<uint32_t> carries_;
};

}  // namespace fastsim

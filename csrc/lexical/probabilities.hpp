// Smoothed unigram and bigram probabilities. A "cost" is -ln(p) in 1/1024ths: sums of costs are
// exact, whatever their order.
#pragma once

#include <cstdint>

#include "base/arrays.hpp"
#include "base/compiler.hpp"
#include "base/table.hpp"
#include "text/vocabulary.hpp"

namespace fastsim {

class Probabilities {
  public:
    static constexpr const char* kName = "probabilities";
    static constexpr double kCostsPerNat = 1024;

    explicit Probabilities(const Arrays& arrays);

    const Vocabulary& words() const { return words_; }

    // Every unknown word shares the last id.
    uint32_t id(uint64_t hash) const {
        const int32_t row = words_.find(hash);
        return row == Vocabulary::kUnknown ? unknown_ : row;
    }
    uint32_t unknown() const { return unknown_; }
    // The id that stands before the first word of a text.
    uint32_t start() const { return start_; }

    uint32_t cost(uint32_t word) const { return unigram_costs_[word]; }

    // Of the two words together, not of the second given the first.
    uint32_t cost(uint32_t first, uint32_t second) const {
        const uint64_t key = key_of(first, second);
        for (size_t i = slot_of(key); bigrams_[i]; i = (i + 1) & (bigrams_.size() - 1)) {
            if (bigrams_[i] >> kCostBits == key) return bigrams_[i] & 0xFFFF;
        }
        return unseen_cost_ + cost(first) + cost(second);
    }

    void prefetch(uint32_t first, uint32_t second) const {
        prefetch_line(&bigrams_[slot_of(key_of(first, second))]);
        prefetch_line(&unigram_costs_[second]);
    }

  private:
    static constexpr int kIdBits = 24;  // as in Vocabulary
    static constexpr int kCostBits = 16;

    // Never 0, which marks an empty slot. An unknown word's key is in no slot.
    static uint64_t key_of(uint64_t first, uint64_t second) {
        return (first + 1) << kIdBits | second;
    }
    size_t slot_of(uint64_t key) const { return key * 0x9E3779B97F4A7C15u >> shift_; }

    Vocabulary words_;
    Span<uint16_t> unigram_costs_;
    Table<uint64_t> bigrams_;  // open addressing, at most half full: key, then cost
    int shift_ = 63;
    uint32_t unknown_, start_, unseen_cost_;
};

}  // namespace fastsim

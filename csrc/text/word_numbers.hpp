// A table from a word's hash straight to a number, which spares the second cache miss of an array
// by the ids of a Vocabulary.
#pragma once

#include <cstdint>

#include "text/vocabulary.hpp"

namespace fastsim {

class WordNumbers {
  public:
    // number_of(id) and `unknown` must be under 2^24. A repeated word keeps its first number.
    template <class NumberOf>
    WordNumbers(const Vocabulary& words, uint32_t unknown, NumberOf number_of) : empty_(unknown) {
        while (mask_ < 2 * words.size()) mask_ = 2 * mask_ + 1;
        slots_.assign(mask_ + 1, empty_);
        for (size_t id = 0; id < words.size(); ++id) {
            const uint64_t hash = hash_word(words.word(id));
            uint64_t& slot = slots_[place_of(hash)];
            if (slot == empty_) slot = (hash & ~kNumberMask) | number_of(id);
        }
    }

    uint32_t find(uint64_t hash) const { return slots_[place_of(hash)] & kNumberMask; }

    template <class Tokens>
    void prefetch_all(const Tokens& tokens) const {
        for (const auto& token : tokens) prefetch_line(&slots_[token.hash & mask_]);
    }

  private:
    static constexpr uint64_t kNumberMask = (1 << 24) - 1;

    size_t place_of(uint64_t hash) const {
        size_t at = hash & mask_;
        while (slots_[at] != empty_ && (slots_[at] ^ hash) > kNumberMask) at = (at + 1) & mask_;
        return at;
    }

    uint64_t empty_;         // holds the number of unknown words
    Table<uint64_t> slots_;  // the hash's top 40 bits, then the number
    size_t mask_ = 0;
};

}  // namespace fastsim

// Words that are spelt alike, and the known word that a typo stands for.
#pragma once

#include <string_view>

#include "aligner/records.hpp"
#include "text/slips.hpp"

namespace fastsim::aligner {

// One bit for each pair of neighbouring letters, or 0 where spelling says nothing: in very short
// and very long words, and in codes, where one changed digit makes another thing.
uint64_t spelling_signature(std::string_view word);

// Finds the words one edit away from a string, by symmetric deletion (Garbe's SymSpell): two
// strings one edit apart are equal once at most one letter is taken from each.
class TypoIndex {
  public:
    struct Correction {
        Slip slip = Slip::none;
        uint32_t record = 0;
    };

    TypoIndex() : slots_(1) {}
    TypoIndex(const Vocabulary& words, Span<uint16_t> targets);

    // The likeliest slip, and among equals the commonest word.
    Correction correct(std::string_view string) const;

  private:
    const Vocabulary* words_ = nullptr;
    Table<uint32_t> slots_;  // 16 bits of the hash, then the record; 0 is empty
    size_t mask_ = 0;
};

}  // namespace fastsim::aligner

// What is known of two units without any learning: from their letters, values and dictionaries.
#pragma once

#include "matcher/units.hpp"

namespace fastsim::matcher {

// Of the first unit against the second. The low byte is the lexicon's.
enum Evidence : uint16_t {
    kSynonym = 1 << 0,
    kParaphrase = 1 << 1,
    kAntonym = 1 << 2,  // or easily mistaken for it
    kBroader = 1 << 3,
    kNarrower = 1 << 4,
    kSibling = 1 << 5,
    kSubstitute = 1 << 6,
    kShortForm = 1 << 7,
    kEqual = 1 << 8,
    kSameStem = 1 << 9,
    kOneSlip = 1 << 10,  // an unknown string, one edit from the other
    kSameStart = 1 << 11,
    kSameEnd = 1 << 12,
    kCloseValue = 1 << 13,
    kLessExactValue = 1 << 14,
    kOtherValue = 1 << 15
};

// From this likeness of spelling, an unknown string may be the other unit, whatever their vectors.
constexpr float kTypoSpelling = 0.55f, kTypoCosine = 0.9f;

// Dice's coefficient of their pairs of letters.
FASTSIM_INLINE float spelling_likeness(const Record& a, const Record& b) {
    return static_cast<float>(2 * popcount(a.spelling & b.spelling)) /
           static_cast<float>(popcount(a.spelling | 1) + popcount(b.spelling | 1));
}

// The bits that need the units' letters.
uint16_t evidence_of_letters(std::string_view a, std::string_view b, bool either_is_unknown);
uint16_t evidence_of_values(const values::Value& a, const values::Value& b);

FASTSIM_INLINE uint16_t evidence(const Lexicon& lexicon, const Units& left, const Unit& a,
                                 const Units& right, const Unit& b, float spelling) {
    constexpr float kLeastSpelling = 0.4f;
    const uint16_t stem = a.record->stem, other_stem = b.record->stem;
    // Few branches, as none can be foreseen.
    const bool is_equal = a.identity == b.identity;
    const bool has_same_stem = (stem == other_stem) & (stem != 0) & !is_equal;
    const bool is_open = !(is_equal | has_same_stem);
    const bool are_values = (a.value != Unit::kNoValue) & (b.value != Unit::kNoValue);
    uint16_t bits = (lexicon.relation(stem, other_stem) & -int(is_open)) | is_equal * kEqual |
                    has_same_stem * kSameStem;
    if (FASTSIM_LIKELY(!(is_open & (are_values | (spelling >= kLeastSpelling))))) return bits;
    if (are_values) bits = evidence_of_values(left.values[a.value], right.values[b.value]);
    if (spelling < kLeastSpelling) return bits;
    return bits |
           evidence_of_letters(left.spelling(a), right.spelling(b), a.is_unknown || b.is_unknown);
}

}  // namespace fastsim::matcher

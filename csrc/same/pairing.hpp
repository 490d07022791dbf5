// The steps of matching.cpp that have files of their own.
#pragma once

#include "same/matching.hpp"

namespace fastsim::same {

constexpr size_t kLongestPhrase = 4;  // in terms

// The terms [first, last).
struct Run {
    size_t first, last;
};

// No term answers for two: "over time" is not "over overtime".
inline void free_equals_of(const Passage& a, Run run, Passage& b) {
    for (size_t i = run.first; i < run.last; ++i) {
        if (a.partners[i].match == Match::equal) b.partners[a.partners[i].place] = {};
    }
}

inline void pair(Passage& a, Run x, Passage& b, Run y, Match match) {
    free_equals_of(a, x, b), free_equals_of(b, y, a);
    const uint64_t key = a[x.first].key;
    for (size_t i = x.first; i < x.last; ++i)
        a.partners[i] = {static_cast<uint32_t>(y.first), match, key};
    for (size_t j = y.first; j < y.last; ++j)
        b.partners[j] = {static_cast<uint32_t>(x.first), match, key};
}

inline void pair(Passage& a, size_t i, Passage& b, size_t j, Match match) {
    pair(a, {i, i + 1}, b, {j, j + 1}, match);
}

// Pairs the runs that have the same letters and digits, with other spaces or hyphens between them.
void pair_other_spacing(const Lexicon& lexicon, Passage& a, Passage& b);

// Each says whether the word a[i] is a way to write the word b[j].
bool is_typo(const Passage& a, size_t i, const Passage& b, size_t j);
bool has_umlauts_spelt_out(const Passage& a, size_t i, const Passage& b, size_t j);
bool is_clipped(const Passage& a, size_t i, const Passage& b, size_t j);

}  // namespace fastsim::same

// Differences that keep two passages from being the same, whatever a network makes of them.
#pragma once

#include "same/matching.hpp"

namespace fastsim::same {

// DIFFERENCES in fastsim/_explain/records.py.
enum class Reason : uint8_t {
    none,
    name,
    value,
    code,
    link,
    mark,
    comment,
    sign,
    letter_case,
    negation,
    opposite,
    order,
    question,
    punctuation,
    limit,
    tense,
    turn,
    unreadable,
    rewritten,  // too long a stretch differs to be checked
    meaning     // no guard: the network's own verdict
};

// Bytes of a normalised text; empty if that text has nothing to show.
struct Place {
    uint32_t begin = 0, end = 0;
};

struct Difference {
    Reason reason = Reason::none;
    Place left, right;

    explicit operator bool() const { return reason != Reason::none; }
};

inline Place place_of(const Term& term) { return {term.begin, term.end}; }

// The terms of all these have been matched.
Difference find_difference(const Lexicon& lexicon, const Passage& a, const Passage& b);
Difference find_flipped_polarity(const Passage& a, const Passage& b);
Difference find_changed_places(const Passage& a, const Passage& b);
Difference find_changed_case(const Passage& a, const Passage& b);
Difference find_changed_punctuation(const Passage& a, const Passage& b);
Difference find_changed_claim(const Passage& a, const Passage& b);

// Whether they have the same terms in the same order, in whatever spelling.
bool is_same_wording(const Passage& a, const Passage& b);
// The number of content words that have no partner.
size_t count_own_words(const Passage& side);

// Whether letter case, an accent or a comma may part `x` of `a` from `y` of `b`, which has its key.
bool may_differ_in_form(const Terms& a, const Term& x, const Terms& b, const Term& y);

}  // namespace fastsim::same

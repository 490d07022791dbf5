// How a word stands to its partner, as far as tables and spelling can tell.
#pragma once

#include "aligner/reading.hpp"

namespace fastsim::aligner {

// Words that are less alike are partners only by chance, and aren't worth a look-up.
constexpr float kLeastRelated = 0.28f;

// As the last word of "is not usable" is, but not that of "do not use". Such a word is `close` to
// "unusable".
bool is_denied(const Reading& text, size_t x);

// Precondition: both units are values.
Relation relate_values(const Reading& a, size_t x, const Reading& b, size_t y);

// The similarity that stands for the cosine of two values. Those that differ still become partners,
// so that the judge sees the difference.
inline float similarity_of_values(Relation relation, float cosine) {
    switch (relation) {
        case Relation::same:
            return 1;
        case Relation::close:
            return 0.9f;
        case Relation::less_exact:
            return 0.8f;
        case Relation::none:
            return std::min(cosine, 0.4f);
        default:
            return std::clamp(cosine, 0.45f, 0.6f);
    }
}

// Of word x of `a` and word y of `b`, whose similarity is given.
Relation relate(const Lexicon& lexicon, const Reading& a, size_t x, const Reading& b, size_t y,
                float similarity);

}  // namespace fastsim::aligner

// A few words of bits for each text, by which search passes over most pairs without reading them.
// Like the keys of a wording, they decide no merge: they only say which pairs are worth judging.
#pragma once

#include "same/wording.hpp"

namespace fastsim::same {

// Python holds it as a row of uint64.
struct Sketch {
    enum Flag : uint16_t {
        kHasTerms = 1,  // if not, it holds only the keys
        kHasUnknownWord = 2,
        kNegated = 4,
        kPast = 8
    };

    WordingKeys keys;
    // Sets of terms, each as one bit by its hash.
    uint64_t all, content, fixed;  // fixed: names, values and code, which seldom have other words
    uint32_t persons;              // a bit for each person whom a pronoun stands for
    uint16_t size, flags;
};

// Fills in all but the keys, unless the text is too long to be judged whole.
void sketch_terms(const Terms& terms, Sketch& sketch);

// A rough guess at whether two texts with this cosine are the same; infinity if it can't be made.
float log_odds(const Sketch& a, const Sketch& b, float cosine);

// Whether they can be taken for two wordings: their keys differ, and neither may hold a typo.
bool is_reworded(const Sketch& a, const Sketch& b);

}  // namespace fastsim::same

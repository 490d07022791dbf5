// Finds the stretch of the whole that a claim is checked against. The matcher is surest of two
// texts of one length, and would take words from anywhere in a longer one.
#pragma once

#include "coverage/prose.hpp"

namespace fastsim::coverage {

// Whether the second unit is the first, or a value that holds it: "1969" and "20 July 1969".
bool is_repeated(const matcher::Units& own, size_t unit, const matcher::Units& other, size_t place);

// How much a word counts for one with this cosine, from 0 to 1.
float likeness_of(float cosine);

// A word-for-word copy that starts in one of the passages; a negated one only if there is no other.
std::optional<Stretch> find_copy(const matcher::Units& claim, const Prose& whole,
                                 Span<Stretch> passages);

// Meant to be reused.
class EvidenceFinder {
  public:
    // The best stretch, and a second if that is nearly as good. Each lies within one sentence.
    Span<Stretch> find(const matcher::Reading& claim, const Prose& whole, Span<Stretch> passages);
    // The likeness of a unit of that claim to its nearest in all the passages.
    float best_anywhere(size_t unit) const { return likeness_of(best_cosines_[unit]); }

  private:
    struct Candidate {
        float gain;
        Stretch stretch;
    };

    Candidate examine(const matcher::Reading& claim, const Prose& whole, Stretch sentence);

    std::vector<float> cosines_, transposed_, best_cosines_;
    std::vector<Stretch> found_;
};

}  // namespace fastsim::coverage

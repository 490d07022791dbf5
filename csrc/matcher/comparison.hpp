// Gives each unit of two texts a partner, judges the units that differ, and answers for the pair.
// Cost: the product of the texts' sizes. Twin: recipes/matcher/network.py.
#pragma once

#include "matcher/reading.hpp"

namespace fastsim::matcher {

constexpr size_t kMostUnits = 4096;

struct Answers {
    float score;  // on people's scale, but not yet held to 0..5
    float same_logit;
    float covered_logits[2];  // that the other text says all of this one
};

struct Link {
    uint32_t partner;
    float cosine;
    uint8_t crossed_before, crossed_after;
    bool is_equal;
};

// Meant to be reused.
struct Comparison {
    struct Side {
        const Reading* reading;
        std::vector<Link> links;  // link(-1) and link(size) are the edges'
        // What the head read and made of this text against the other.
        alignas(32) float tallies[kTallyCount];
        alignas(32) uint8_t hidden[kHeadSize];

        simd::Aligned<int16_t> cosines;
        size_t stride;
        // A lane for each unit.
        simd::Aligned<int16_t> partners, unequal_weights, to_remainder;
        simd::Aligned<int16_t> reaches;
        simd::Aligned<uint8_t> contexts;
        float remainder_scale;  // for the other text's `to_remainder`

        size_t size() const { return reading->size(); }
        // The cosines of all its units with one of the other text. -1 and its size can be read.
        int16_t* cosines_with(ptrdiff_t unit) { return &cosines[(unit + 2) * stride]; }
        Link& link(ptrdiff_t unit) { return links[unit + 1]; }
        const Link& link(ptrdiff_t unit) const { return links[unit + 1]; }
    };

    // The result is the same with the texts swapped. Precondition: at most kMostUnits in each.
    Answers compare(const Network& network, const Reading& a, const Reading& b) {
        const Answers answers = compare_as_english(network, a, b);
        const Translator* translator = (a.origin.is_foreign() ? a : b).origin.translator;
        if (FASTSIM_LIKELY(!translator)) return answers;
        return translator->head.correct({*translator, *this, answers}, answers);
    }
    Answers compare_as_english(const Network& network, const Reading& a, const Reading& b);
    // The score of `fast`, from each unit's nearest one. It makes no links.
    float score_without_judge(const Network& network, const Reading& a, const Reading& b);

    Side sides[2];
};

}  // namespace fastsim::matcher

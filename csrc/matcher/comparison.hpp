// Gives each unit of two texts a partner, judges the units that differ, and answers for the pair.
// Cost: the product of the texts' sizes. Twin: recipes/matcher/network.py.
#pragma once

#include "matcher/reading.hpp"

namespace fastsim::matcher {

// A partner's place shares an int32 with its likeness.
constexpr size_t kPlaceBits = 12, kMostUnits = size_t{1} << kPlaceBits;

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
        simd::Aligned<float> cosines;  // a row for each unit, inside a border for the texts' edges
        size_t stride;
        std::vector<Link> links;  // link(-1) and link(size) are the edges'
        alignas(64) int8_t remainder[kDimensions];
        float remainder_mass;

        float* row(ptrdiff_t unit) { return cosines.data() + (unit + 1) * stride + 1; }
        Link& link(ptrdiff_t unit) { return links[unit + 1]; }
    };

    // The result is the same with the texts swapped. Precondition: at most kMostUnits in each.
    Answers compare(const Network& network, const Reading& a, const Reading& b) {
        const Answers answers = compare_as_english(network, a, b);
        const Translator* translator = (a.origin.is_foreign() ? a : b).origin.translator;
        if (FASTSIM_LIKELY(!translator)) return answers;
        return translator->head.correct({*translator, *this, answers}, answers);
    }
    Answers compare_as_english(const Network& network, const Reading& a, const Reading& b);

    Side sides[2];
    std::vector<const Record*> unequal;
};

}  // namespace fastsim::matcher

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
    bool is_equal;
    bool is_crossed;  // by a firm link
};

// Meant to be reused.
struct Comparison {
    // What is kept of each unit, in int16, so that one instruction serves many units.
    enum Row : size_t {
        kPartners,
        kCosines,        // with the partner
        kCosinesBefore,  // of the two units before them
        kCosinesAfter,
        kAreEqual,  // all bits or none
        kAreCrossed,
        kPartnersPartners,
        kPartnersCosines,
        kRemainderWeights,  // of the units that have no equal
        kFirmPlaces,        // a list: where each firm link ends in this text
        kRowCount
    };

    struct Side {
        const Reading* reading;
        alignas(32) float tallies[kTallyCount];

        simd::Aligned<int16_t> cosines, rows, reaches;
        simd::Aligned<uint8_t> contexts;
        size_t stride, row_size = 0;

        size_t size() const { return reading->size(); }
        // The cosines of all its units with one of the other text. -1 and its size can be read.
        int16_t* cosines_with(ptrdiff_t unit) { return &cosines[(unit + 2) * stride]; }
        // Places -1 and size() are the edges'.
        int16_t* operator[](Row row) { return &rows[row * row_size + simd::kMostLanes]; }
        const int16_t* operator[](Row row) const {
            return &rows[row * row_size + simd::kMostLanes];
        }
        Link link(ptrdiff_t unit) const {
            return {uint32_t((*this)[kPartners][unit]), (*this)[kCosines][unit] * kCosineScale,
                    (*this)[kAreEqual][unit] != 0, (*this)[kAreCrossed][unit] != 0};
        }
    };

    // A unit that waits for the judge.
    struct alignas(32) Case {
        WordInputs inputs;
        float spelling;
        uint16_t unit, partner, evidence;
        int16_t share;  // of its text's weight
        alignas(32) uint8_t hidden[kVerdictSize], verdict[kVerdictSize];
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
    std::vector<Case> cases;
};

}  // namespace fastsim::matcher

// How much of one text, the part, another says. Each sentence of the part is a claim, and the
// matcher checks it against its own evidence in the whole. Cost: linear in the two texts.
#pragma once

#include "coverage/evidence.hpp"
#include "coverage/passage_index.hpp"
#include "matcher/comparison.hpp"

namespace fastsim::coverage {

// Of a unit of a claim.
struct Partner {
    uint32_t unit;  // of the whole
    float likeness;
    uint16_t evidence;  // bits of matcher::Evidence
    bool is_crossed;
};

// On a sentence of the part, or on a clause.
struct Verdict {
    Stretch claim, evidence;
    float weight;
    // Shares of that weight: of the words that the evidence has, and of what it says.
    float said, covered;
    std::vector<Partner> partners;
};

// Shares of the part's weight. Its coverage is the first less the second.
struct Shares {
    float said, contradicted;
};

class Checker {
  public:
    struct Scratch {
        std::vector<Verdict> verdicts;  // of the last check

        matcher::Reading claim, evidence;
        matcher::Comparison comparison;
        EvidenceFinder finder;
        PassageIndex::Scratch search;
        std::vector<Stretch> passages;
    };

    explicit Checker(Plan& plan);

    Shares check(const Document& part, const Document& whole, Scratch& work) const;
    Prose prose(const Document& text) const { return {text, text[reading_], roles_}; }

  private:
    struct Pair {
        Prose part, whole;
        const PassageIndex& index;
        bool by_vector;
    };

    void check_sentence(const Pair& pair, Stretch sentence, Scratch& work) const;
    Verdict check_claim(const Pair& pair, Stretch claim, Scratch& work) const;
    // Precondition: `work` holds the claim, and its finder has seen it.
    Verdict ask(const Pair& pair, Stretch claim, Stretch evidence, bool is_denied,
                Scratch& work) const;

    const Settings& settings_;
    Layer<matcher::ReadingLayer> reading_;
    Layer<PassageIndexLayer> index_;
    std::vector<Role> roles_;
};

}  // namespace fastsim::coverage

// What the aligner of a saved model computes on the way to a score, for explanations.
#pragma once

#include <vector>

#include "aligner/comparison.hpp"
#include "base/parallel.hpp"

namespace fastsim::aligner {

// What an explanation calls a conflict. The detectors of numbers and of roles each have finer
// names.
enum Conflict : size_t { kNegation, kNumber, kAntonym, kRole, kUnit, kDate, kCode, kDirection };
constexpr const char* kConflicts[] = {"negation", "number", "antonym", "role",
                                      "unit",     "date",   "code",    "direction"};

// Python reads these through a NumPy record type with the same fields.
struct TracedWord {
    // SOURCES in fastsim/_explain/links.py.
    enum Source : uint32_t {
        kSameWord,
        kSameNumber,
        kVector,
        kWordParts,
        kSpelling,
        kSameValue,
        kSynonyms
    };

    uint32_t side, begin, end;  // the place is in code points of the user's text
    uint32_t partner, source;
    float similarity, share;
    float conflicts[std::size(kConflicts)];  // logits
};

class Inspector {
  public:
    // Precondition: the plan holds the "default" group, and outlives this.
    explicit Inspector(Plan& plan) : plan_(plan), reading_(plan.layer<ReadingLayer>()) {}

    // The words of both texts, or none if either is blank.
    std::vector<TracedWord> trace(std::string_view left, std::string_view right) const;

  private:
    const Plan& plan_;
    Layer<ReadingLayer> reading_;
};

}  // namespace fastsim::aligner

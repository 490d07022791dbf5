// What the default model computes on the way to a score, for explanations.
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

// Python reads these two through NumPy record types with the same fields.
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

struct TracedUnit {
    static constexpr size_t kMostParts = 4;

    uint64_t identity, signature, seed;
    uint32_t record, flags, kind, lemma;
    uint32_t parts[kMostParts];  // records
    float shares[kMostParts];    // 0 where there is no part
    float noise;
    uint32_t has_blend;
};

// Adds a TracedWord for each word of two texts that `work` has just compared.
void trace_words(const Weights& weights, const Comparison& work, const SourceMap* const sources[2],
                 std::vector<TracedWord>& out);

class Inspector {
  public:
    // Precondition: the plan holds the "default" group, and outlives this.
    explicit Inspector(Plan& plan) : plan_(plan), reading_(plan.layer<ReadingLayer>()) {}

    // The words of both texts, or none if either is blank.
    std::vector<TracedWord> trace(std::string_view left, std::string_view right) const;

    // How a text is read, for the twin in tests/reference/.
    std::vector<TracedUnit> units(std::string_view text) const;

  private:
    const Plan& plan_;
    Layer<ReadingLayer> reading_;
};

}  // namespace fastsim::aligner

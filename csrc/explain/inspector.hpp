// What the matcher finds on the way to a score, and what the guards know of the same words.
// fastsim/_explain/ makes links and conflicts of it. Cost: the product of the texts' sizes.
#pragma once

#include <vector>

#include "matcher/comparison.hpp"
#include "same/lexicon.hpp"

namespace fastsim::explain {

// Python reads these through a NumPy record type with the same fields.
struct TracedUnit {
    // SOURCES in fastsim/_explain/links.py.
    enum Source : uint8_t {
        kSameWord,
        kSameNumber,
        kVector,
        kWordParts,
        kSpelling,
        kSameValue,
        kSynonyms
    };
    // CLASHES in fastsim/_explain/conflicts.py.
    enum Clash : uint8_t { kNone, kNumber, kUnit, kDate, kCode, kAntonym, kDirection };

    uint32_t side, begin, end;  // the place is in code points of the user's text
    uint32_t partner;
    uint32_t rival;  // the unit of the other text that it contradicts, if it has a clash
    float similarity, share;
    Source source;
    Clash clash;
    bool is_alike;  // its partner is the same word, a form of it, or a synonym
    bool is_negation, is_content, is_determiner, is_conjunction, is_direction;
};

struct Trace {
    std::vector<TracedUnit> units;  // the left text's, then the right's; none if either is blank
    float same_logit = 0;           // the network's own, before any guard
};

// Safe to share between threads.
class Inspector {
  public:
    // `plan` reads with the matcher. It and the guards' arrays outlive this.
    Inspector(Plan& plan, const Arrays& guards)
        : plan_(plan), reading_(plan.layer<matcher::ReadingLayer>()), guards_(guards) {}

    Trace trace(std::string_view left, std::string_view right) const;
    // The records whose vectors, by their weights, make up the text's. Training moves those.
    std::vector<uint16_t> record_ids(std::string_view text) const;

  private:
    const Plan& plan_;
    Layer<matcher::ReadingLayer> reading_;
    const same::Lexicon guards_;
};

}  // namespace fastsim::explain

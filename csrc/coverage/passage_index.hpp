// Picks the few passages of a long text that may say what a claim says: those that share its rare
// words and phrases, and those whose vectors are nearest. The cost for each claim is bounded.
#pragma once

#include <vector>

#include "base/symbol_ids.hpp"
#include "documents/passage_layer.hpp"

namespace fastsim::coverage {

using documents::Stretch;

// A text of at most this many units is searched whole.
constexpr size_t kShortWhole = 160;

class PassageIndex {
  public:
    struct Scratch {
        struct Lookup {
            uint32_t begin, end;  // in the postings
            float weight;
        };
        struct Scored {
            float score;
            uint32_t passage;
        };
        std::vector<Lookup> lookups;
        std::vector<float> scores;  // of each passage; zeros between calls
        std::vector<Scored> scored;
    };

    void assign(const aligner::Reading& text, const documents::Passages& passages);

    // Replaces `out` with passages' numbers, in order. Without a vector, only words count.
    void choose(const aligner::Reading& claim, const aligner::TextVector* vector, Scratch& scratch,
                std::vector<uint32_t>& out) const;

  private:
    void score_by_words(const aligner::Reading& claim, Scratch& scratch) const;

    const documents::Passages* passages_ = nullptr;
    bool is_short_ = true;
    SymbolIds keys_;
    std::vector<uint32_t> offsets_, postings_;          // for each key, the passages that have it
    std::vector<uint32_t> last_passage_;                // scratch
    std::vector<std::pair<uint32_t, uint32_t>> pairs_;  // scratch: key and passage
};

class PassageIndexLayer {
  public:
    using Data = PassageIndex;

    explicit PassageIndexLayer(Plan& plan)
        : reading_(plan.layer<aligner::ReadingLayer>()),
          passages_(plan.layer<documents::PassageLayer>()) {}

    void analyse(const Document& text, PassageIndex& index) const {
        index.assign(text[reading_], text[passages_]);
    }

  private:
    Layer<aligner::ReadingLayer> reading_;
    Layer<documents::PassageLayer> passages_;
};

}  // namespace fastsim::coverage

// Picks the few passages of a long text that may say what a claim says: those that share its rare
// words and phrases, and those whose vectors are nearest. The cost for each claim is bounded.
#pragma once

#include <vector>

#include "base/symbol_ids.hpp"
#include "documents/matcher_words.hpp"
#include "documents/passages.hpp"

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
        std::vector<uint32_t> chosen;
    };

    void assign(const Text& text, const matcher::Reading& reading, const documents::Words& words);

    const documents::Passages& passages() const { return passages_; }
    // Replaces `out` with passages, in order. Unless `by_vector`, only words count.
    void choose(const matcher::Reading& claim, bool by_vector, Scratch& scratch,
                std::vector<Stretch>& out) const;

  private:
    void score_by_words(const matcher::Reading& claim, Scratch& scratch) const;

    documents::Passages passages_;
    bool is_short_ = true;
    SymbolIds keys_;
    std::vector<uint32_t> offsets_, postings_;          // for each key, the passages that have it
    std::vector<uint32_t> last_passage_;                // scratch
    std::vector<std::pair<uint32_t, uint32_t>> pairs_;  // scratch: key and passage
};

class PassageIndexLayer {
  public:
    using Data = PassageIndex;
    using Scratch = documents::Words;

    explicit PassageIndexLayer(Plan& plan)
        : reading_(plan.layer<matcher::ReadingLayer>()), words_(reading_->network.lexicon) {}

    void analyse(const Document& text, Scratch& words, PassageIndex& index) const {
        words_.list(text[reading_], words);
        index.assign(text, text[reading_], words);
    }

  private:
    Layer<matcher::ReadingLayer> reading_;
    documents::MatcherWords words_;
};

}  // namespace fastsim::coverage

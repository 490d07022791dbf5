// The matcher learnt from sentences, and can't rank two paragraphs that say different things. Their
// topics can, so the farther apart two paragraphs are, the more their score is that of the topics.
#pragma once

#include "documents/matcher_words.hpp"
#include "documents/topic.hpp"
#include "matcher/comparison.hpp"

namespace fastsim::documents {

class Paragraphs {
  public:
    struct Scratch {
        Words words;
        Terms terms;
        Topic topics[2];
        Topic::Scratch of_topics;
        std::vector<int16_t> nearest;
    };

    explicit Paragraphs(const matcher::Lexicon& lexicon) : words_(lexicon) {}

    // The pair's score, given the matcher's. It is the same with the texts swapped.
    float score(matcher::Comparison& pair, float by_matcher, Scratch& scratch) const {
        const size_t units = std::min(pair.sides[0].size(), pair.sides[1].size());
        return units <= kMostSentenceUnits ? by_matcher : blend(pair, by_matcher, scratch);
    }

  private:
    // Of the shorter text.
    static constexpr size_t kMostSentenceUnits = 30, kFewestParagraphUnits = 45;

    float blend(matcher::Comparison& pair, float by_matcher, Scratch& scratch) const;

    MatcherWords words_;
};

}  // namespace fastsim::documents

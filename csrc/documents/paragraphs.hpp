// The matcher learnt from sentences, and can't rank two paragraphs that say different things. Their
// topics can, so the farther apart two paragraphs are, the more their score is that of the topics.
#pragma once

#include "documents/matcher_words.hpp"
#include "documents/topic.hpp"

namespace fastsim::documents {

class Paragraphs {
  public:
    struct Scratch {
        Words words;
        Terms terms;
        Topic topics[2];
        Topic::Scratch of_topics;
    };

    explicit Paragraphs(const matcher::Lexicon& lexicon) : words_(lexicon) {}

    // How much of the pair's score is that of the topics. Both are the same with the texts swapped.
    float topics_share(const matcher::Reading& a, const matcher::Reading& b) const {
        return std::min(a.size(), b.size()) <= kMostSentenceUnits ? 0 : share_of_longer(a, b);
    }
    float score(const matcher::Reading& a, const matcher::Reading& b, Scratch& scratch) const;

  private:
    // Of the shorter text.
    static constexpr size_t kMostSentenceUnits = 30, kFewestParagraphUnits = 45;

    float share_of_longer(const matcher::Reading& a, const matcher::Reading& b) const;

    MatcherWords words_;
};

}  // namespace fastsim::documents

// The words of a text that the matcher read.
#pragma once

#include <atomic>

#include "documents/words.hpp"
#include "matcher/reading.hpp"

namespace fastsim::documents {

// The lexicon must outlive it, and it the Words that it lists.
class MatcherWords {
  public:
    explicit MatcherWords(const matcher::Lexicon& lexicon);
    ~MatcherWords();

    void list(const matcher::Reading& reading, Words& words) const;
    // Of two texts' vectors, without the direction that all texts share.
    float centred_cosine(const matcher::Reading& a, const matcher::Reading& b) const;

  private:
    struct Background;

    const Background& background() const;

    const matcher::Lexicon& lexicon_;
    Style style_;
    // Made for the first long text. There is no lock, so that a fork can't copy one that is held.
    mutable std::atomic<const Background*> background_{nullptr};
};

}  // namespace fastsim::documents

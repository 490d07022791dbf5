// The words of a text that the matcher read.
#pragma once

#include "documents/words.hpp"
#include "matcher/reading.hpp"

namespace fastsim::documents {

// The lexicon must outlive it, and it the Words that it lists.
class MatcherWords {
  public:
    explicit MatcherWords(const matcher::Lexicon& lexicon);
    MatcherWords(const MatcherWords&) = delete;

    void list(const matcher::Reading& reading, Words& words) const;
    // Of two texts' vectors, without the direction that all texts share.
    float centred_cosine(const matcher::Reading& a, const matcher::Reading& b) const;

  private:
    alignas(64) int8_t common_[matcher::kDimensions];
    Style style_;
};

}  // namespace fastsim::documents

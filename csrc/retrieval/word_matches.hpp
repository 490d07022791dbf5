// How much of a query a passage covers: each leading word takes its nearest word there (late
// interaction; Khattab and Zaharia 2020). A word said twice gains nothing, unlike in BM25.
#pragma once

#include "retrieval/queries.hpp"

namespace fastsim::retrieval {

// For one thread, and one corpus.
class WordMatches {
  public:
    // Compares the query's leading words with every word of the pool's passages.
    void assign(const Corpus& corpus, const Query& query, Span<Weighted> pool);
    // From 0 to 1, for a passage of that pool.
    float coverage(const Corpus& corpus, const Query& query, size_t passage) const;

  private:
    std::vector<uint8_t> is_seen_;  // of each word of the corpus; zeros between uses
    std::vector<uint32_t> rows_;    // of each word of the corpus that is in words_
    std::vector<uint32_t> words_;
    std::vector<const int8_t*> vectors_;
    std::vector<float> cosines_, transposed_;  // a row has kMostLeading
};

}  // namespace fastsim::retrieval

// Turns queries into weights on a corpus's words: their own words, and those nearest in meaning.
#pragma once

#include "retrieval/corpus.hpp"

namespace fastsim::retrieval {

constexpr size_t kMostLeading = 16;

inline bool may_match_softly(const Term& term) {
    constexpr float kLightest = 0.3f;
    return term.vector && term.kind != terms::Kind::number && term.weight > kLightest;
}

struct Query {
    struct Leading {
        Term term;
        uint32_t id;
        float worth;
    };

    std::vector<Leading> leading;  // its own terms of most worth
    float leading_share = 1;       // of the number of its terms
    std::vector<Weighted> words;   // a word may come twice
    float worth = 0;               // of its own terms, with those that the corpus lacks
    simd::Aligned<int8_t> values;
    float scale = 0;

    simd::TextVector vector() const { return {values.data(), scale}; }
};

class QueryReader {
  public:
    explicit QueryReader(const Corpus& corpus);
    QueryReader(const QueryReader&) = delete;

    // A refused query is on the left side, at `first_position` and up.
    std::vector<Query> read(Texts queries, size_t first_position, const RunOptions& options) const;

  private:
    // For each term, the nearest other words with their cosines, the nearest first.
    std::vector<std::vector<Weighted>> nearest_words(const std::vector<Term>& terms,
                                                     const RunOptions& options) const;

    const Corpus& corpus_;
    // The words that may stand in for another. Each scan has a block of them.
    std::vector<uint32_t> ids_;
    simd::Aligned<int8_t> values_;
    std::vector<float> scales_;
    std::vector<simd::CosineScan> scans_;
};

}  // namespace fastsim::retrieval

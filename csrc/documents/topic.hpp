// What a text is about: its weightiest words, and their sum. Most pairs of documents share no
// passage, so this alone scores them.
#pragma once

#include <vector>

#include "documents/terms.hpp"

namespace fastsim::documents {

// Meant to be reused. It points into the reading.
class Topic {
  public:
    static constexpr size_t kKeywordBlock = 48, kMostKeywords = 2 * kKeywordBlock;

    struct Scratch {
        std::vector<float> term_weights, cosines;
        std::vector<uint64_t> ranks;
    };

    // `passage_weights` says how much each passage counts, 0..1; if it is empty, all count fully.
    void assign(const Words& words, const Terms& terms, Span<float> passage_weights,
                Scratch& scratch);

    // On the scale of a model's scores, but under 4: one subject doesn't make two texts say the
    // same. It is symmetric.
    float score(const Topic& other, Scratch& scratch) const;
    // Given the mean of each keyword's best cosine with those of the other text.
    float score(const Topic& other, float matched) const;

    // Of the keywords.
    Span<uint32_t> units() const { return {units_, count_}; }
    Span<float> shares() const { return {shares_, count_}; }

  private:
    void add_keywords(const Words& words, const Terms& terms, Scratch& scratch);
    simd::CosineSide side(float* rows) const;
    float matched_share(const float* rows_of_other, size_t others) const;

    const Style* style_ = nullptr;
    size_t count_ = 0;
    // The keywords, then copies of the last one up to a whole tile.
    const int8_t* vectors_[kMostKeywords];
    uint32_t units_[kMostKeywords];
    float shares_[kMostKeywords];
    simd::Aligned<int8_t> sum_;
    float sum_scale_ = 0;
};

}  // namespace fastsim::documents

#include "documents/topic.hpp"

#include <cstring>
#include <functional>

#include "documents/weighted_sum.hpp"
#include "simd/lanes.hpp"

namespace fastsim::documents {
namespace {

#define FASTSIM_KERNELS "documents/topic.inc"
#include "simd/each_target.inc"

// A text states its subject first. Its first word gets this bonus, and its 60th half of it.
constexpr float kOpeningBonus = 2, kOpening = 60;
// The closeness of two topics is the cosine of their sums, plus this much of how well each keyword
// finds a like one. These weights were chosen on the labels of recipes/documents/.
constexpr float kKeywordWeight = 1.4f;
// This line gives about what the default model does for shorter texts that are as close.
constexpr float kUnrelated = 0.55f, kScorePerCloseness = 2.15f;
// Past the knee the line flattens, so that it ends at kHighestScore with no ties before.
constexpr float kKneeScore = 3.2f, kHighestScore = 3.7f;

float score_of(float closeness) {
    constexpr float kKnee = kUnrelated + kKneeScore / kScorePerCloseness;
    constexpr float kSlope = (kHighestScore - kKneeScore) / (1 + kKeywordWeight - kKnee);
    if (closeness > kKnee) return kKneeScore + (closeness - kKnee) * kSlope;
    return std::max(closeness - kUnrelated, 0.0f) * kScorePerCloseness;
}

// A weight's bits sort as it does, and the earlier term wins a tie.
uint64_t rank_of(float weight, uint32_t term) {
    uint32_t bits;
    std::memcpy(&bits, &weight, sizeof bits);
    return uint64_t{bits} << 32 | ~term;
}

size_t tiled(size_t count) {
    return (count + simd::kCosineTile - 1) / simd::kCosineTile * simd::kCosineTile;
}

}  // namespace

void Topic::assign(const Words& words, const Terms& terms, Span<float> passage_weights,
                   Scratch& scratch) {
    scratch.term_weights.assign(terms.size(), 0);
    for (size_t unit = 0; unit < words.size(); ++unit) {
        const Terms::Occurrence& at = terms.at_unit(unit);
        float factor = 1 + kOpeningBonus * kOpening / (kOpening + static_cast<float>(unit));
        if (!passage_weights.empty()) factor *= passage_weights[at.passage];
        scratch.term_weights[at.term] += words[unit].weight * factor;
    }
    scratch.ranks.clear();
    for (uint32_t term = 0; term < terms.size(); ++term) {
        float& weight = scratch.term_weights[term];
        // A word said n times counts n^(3/4) times.
        weight /= std::sqrt(std::sqrt(static_cast<float>(terms[term].count)));
        if (weight > 0) scratch.ranks.push_back(rank_of(weight, term));
    }
    dimensions_ = words.dimensions;
    add_keywords(words, terms, scratch);
}

void Topic::add_keywords(const Words& words, const Terms& terms, Scratch& scratch) {
    std::vector<uint64_t>& ranks = scratch.ranks;
    count_ = std::min(ranks.size(), kMostKeywords);
    if (count_ == 0) return;
    std::nth_element(ranks.begin(), ranks.begin() + count_ - 1, ranks.end(), std::greater<>());
    // Each library selects in its own order, and the order of a sum decides its last bits.
    const uint64_t least = ranks[count_ - 1];
    float total = 0;
    for (uint32_t term = 0, k = 0; term < terms.size(); ++term) {
        if (rank_of(scratch.term_weights[term], term) < least) continue;
        vectors_[k] = words.vectors[terms[term].last_unit];
        total += shares_[k++] = scratch.term_weights[term];
    }
    for (size_t k = 0; k < count_; ++k) shares_[k] /= total;
    std::fill(vectors_ + count_, vectors_ + tiled(count_), vectors_[count_ - 1]);
    sum_.resize(dimensions_);
    sum_scale_ =
        weighted_sum(vectors_, shares_, sizeof *shares_, count_, dimensions_, sum_.data()).scale;
}

simd::CosineSide Topic::side(float* rows) const {
    return {vectors_, tiled(count_), rows, kMostKeywords};
}

// The mean of each keyword's best cosine.
float Topic::matched_share(const float* rows_of_other, size_t others) const {
    float best[kMostKeywords], sum = 0;
    FASTSIM_DISPATCH(column_maxima)(rows_of_other, others, best);
    for (size_t x = 0; x < count_; ++x) sum += shares_[x] * best[x];
    return sum;
}

float Topic::score(const Topic& other, float vector_length, Scratch& scratch) const {
    if (count_ == 0 || other.count_ == 0) return 0;
    constexpr size_t kMatrix = kMostKeywords * kMostKeywords;
    scratch.cosines.resize(2 * kMatrix);
    float *own_rows = scratch.cosines.data(), *other_rows = own_rows + kMatrix;
    simd::short_cosines(side(own_rows), other.side(other_rows), dimensions_,
                        1 / (vector_length * vector_length));
    const float matched =
        (matched_share(other_rows, other.count_) + other.matched_share(own_rows, count_)) / 2;
    const float cosine =
        simd::cosine({sum_.data(), sum_scale_}, {other.sum_.data(), other.sum_scale_}, dimensions_);
    return score_of(cosine + kKeywordWeight * matched);
}

}  // namespace fastsim::documents

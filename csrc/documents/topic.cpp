#include "documents/topic.hpp"

#include <cstring>
#include <functional>
#include <utility>

#include "documents/weighted_sum.hpp"
#include "documents/whitening.hpp"
#include "simd/lanes.hpp"

namespace fastsim::documents {
namespace {

#define FASTSIM_KERNELS "documents/topic.inc"
#include "simd/each_target.inc"

// A weight's bits sort as it does, and the earlier term wins a tie.
uint64_t rank_of(float weight, uint32_t term) {
    uint32_t bits;
    std::memcpy(&bits, &weight, sizeof bits);
    return uint64_t{bits} << 32 | ~term;
}

// Quickselect (Hoare 1961) with no branch on a comparison. The values must differ; k counts from 0.
uint64_t kth_greatest(uint64_t* values, size_t count, size_t k) {
    constexpr size_t kMostRounds = 32;  // or some orders would take quadratic time
    for (size_t round = 0; round < kMostRounds; ++round) {
        const uint64_t pivot = values[count / 2];
        values[count / 2] = values[count - 1];
        --count;
        size_t above = 0;
        for (size_t i = 0; i < count; ++i) {
            const uint64_t value = std::exchange(values[i], values[above]);
            values[above] = value;
            above += value > pivot;
        }
        if (above == k) return pivot;
        if (above > k) {
            count = above;
        } else {
            values += above, count -= above, k -= above + 1;
        }
    }
    std::nth_element(values, values + k, values + count, std::greater<>());
    return values[k];
}

size_t tiled(size_t count) {
    return (count + simd::kCosineTile - 1) / simd::kCosineTile * simd::kCosineTile;
}

}  // namespace

void Topic::assign(const Words& words, const Terms& terms, Span<float> passage_weights,
                   Scratch& scratch) {
    style_ = words.style;
    const float opening = style_->opening, bonus = style_->opening_bonus * opening;
    scratch.term_weights.assign(terms.size(), 0);
    float* const weights = scratch.term_weights.data();
    for (uint32_t unit = 0; unit < words.size(); ++unit) {
        const Terms::Occurrence& at = terms.at_unit(unit);
        const float of_passage = passage_weights.empty() ? 1 : passage_weights[at.passage];
        if (of_passage == 0) continue;
        const float factor = 1 + bonus / (opening + static_cast<float>(unit));
        weights[at.term] += words[unit].topic_weight * (factor * of_passage);
    }
    // A word said n times counts n^(3/4) times.
    for (size_t term = 0; term < terms.size(); ++term)
        weights[term] /= std::sqrt(std::sqrt(static_cast<float>(int32_t(terms[term].count))));
    scratch.ranks.resize(terms.size());
    size_t ranked = 0;
    for (uint32_t term = 0; term < terms.size(); ++term) {
        scratch.ranks[ranked] = rank_of(weights[term], term);
        ranked += weights[term] > 0;
    }
    scratch.ranks.resize(ranked);
    add_keywords(words, terms, scratch);
}

void Topic::add_keywords(const Words& words, const Terms& terms, Scratch& scratch) {
    std::vector<uint64_t>& ranks = scratch.ranks;
    count_ = std::min(ranks.size(), style_->keywords);
    if (count_ == 0) return;
    const uint64_t least = kth_greatest(ranks.data(), ranks.size(), count_ - 1);
    // In the order of the text, since the order of a sum decides its last bits.
    uint32_t chosen[kMostKeywords];
    for (uint32_t term = 0, k = 0; k < count_; ++term) {
        chosen[k] = term;
        k += rank_of(scratch.term_weights[term], term) >= least;
    }
    float total = 0;
    for (size_t k = 0; k < count_; ++k) {
        vectors_[k] = words.vectors[units_[k] = terms[chosen[k]].last_unit];
        total += shares_[k] = scratch.term_weights[chosen[k]];
    }
    for (size_t k = 0; k < count_; ++k) shares_[k] /= total;
    std::fill(vectors_ + count_, vectors_ + tiled(count_), vectors_[count_ - 1]);
    sum_.resize(style_->dimensions);
    sum_scale_ =
        weighted_sum(vectors_, shares_, sizeof *shares_, count_, style_->dimensions, sum_.data());
    if (words.whitening) sum_scale_ = words.whitening->apply(sum_.data());
}

simd::CosineSide Topic::side(float* rows) const {
    return {vectors_, tiled(count_), rows, style_->keywords};
}

// The mean of each keyword's best cosine.
float Topic::matched_share(const float* rows_of_other, size_t others) const {
    float best[kMostKeywords], sum = 0;
    for (size_t x = 0; x < count_; x += kKeywordBlock)
        FASTSIM_DISPATCH(column_maxima)(rows_of_other + x, others, style_->keywords, best + x);
    for (size_t x = 0; x < count_; ++x) sum += shares_[x] * best[x];
    return sum;
}

float Topic::score(const Topic& other, Scratch& scratch) const {
    if (count_ == 0 || other.count_ == 0) return 0;
    const size_t cells = style_->keywords * style_->keywords;
    scratch.cosines.resize(2 * cells);
    float *own_rows = scratch.cosines.data(), *other_rows = own_rows + cells;
    simd::short_cosines(side(own_rows), other.side(other_rows), style_->dimensions,
                        1 / (style_->vector_length * style_->vector_length));
    const float matched =
        (matched_share(other_rows, other.count_) + other.matched_share(own_rows, count_)) / 2;
    return score(other, matched);
}

float Topic::score(const Topic& other, float matched) const {
    if (count_ == 0 || other.count_ == 0) return 0;
    const float cosine = simd::cosine({sum_.data(), sum_scale_},
                                      {other.sum_.data(), other.sum_scale_}, style_->dimensions);
    return style_->topic_score(cosine, matched);
}

}  // namespace fastsim::documents

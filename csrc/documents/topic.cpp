#include "documents/topic.hpp"

#include <cstring>
#include <functional>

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

size_t tiled(size_t count) {
    return (count + simd::kCosineTile - 1) / simd::kCosineTile * simd::kCosineTile;
}

}  // namespace

void Topic::assign(const Words& words, const Terms& terms, Span<float> passage_weights,
                   Scratch& scratch) {
    style_ = words.style;
    const float opening = style_->opening, bonus = style_->opening_bonus * opening;
    scratch.term_weights.assign(terms.size(), 0);
    for (size_t unit = 0; unit < words.size(); ++unit) {
        const Terms::Occurrence& at = terms.at_unit(unit);
        float factor = 1 + bonus / (opening + static_cast<float>(unit));
        if (!passage_weights.empty()) factor *= passage_weights[at.passage];
        scratch.term_weights[at.term] += words[unit].topic_weight * factor;
    }
    scratch.ranks.clear();
    for (uint32_t term = 0; term < terms.size(); ++term) {
        float& weight = scratch.term_weights[term];
        // A word said n times counts n^(3/4) times.
        weight /= std::sqrt(std::sqrt(static_cast<float>(terms[term].count)));
        if (weight > 0) scratch.ranks.push_back(rank_of(weight, term));
    }
    add_keywords(words, terms, scratch);
}

void Topic::add_keywords(const Words& words, const Terms& terms, Scratch& scratch) {
    std::vector<uint64_t>& ranks = scratch.ranks;
    count_ = std::min(ranks.size(), style_->keywords);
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
    sum_.resize(style_->dimensions);
    sum_scale_ =
        weighted_sum(vectors_, shares_, sizeof *shares_, count_, style_->dimensions, sum_.data())
            .scale;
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
    const float cosine = simd::cosine({sum_.data(), sum_scale_},
                                      {other.sum_.data(), other.sum_scale_}, style_->dimensions);
    return style_->topic_score(cosine, matched);
}

}  // namespace fastsim::documents

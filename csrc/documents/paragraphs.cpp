#include "documents/paragraphs.hpp"

namespace fastsim::documents {
namespace {

// Centred cosines. Above the second, one text may be the other reworded, or with a fact changed,
// which only the matcher can tell.
constexpr float kApart = 0.55f, kClose = 0.7f;

float ramp(float value, float at_zero, float at_one) {
    return std::clamp((value - at_zero) / (at_one - at_zero), 0.0f, 1.0f);
}

// As Topic::score() works it out, but from the cosines that the matcher has left.
float matched_share(matcher::Comparison::Side& side, const Topic& own, const Topic& other,
                    std::vector<int16_t>& nearest) {
    nearest.assign(side.stride, 0);
    int16_t* most = nearest.data();
    for (const uint32_t unit : other.units()) {
        const int16_t* cosines = side.cosines_with(unit);
        for (size_t i = 0, lanes = side.stride; i < lanes; ++i)
            most[i] = std::max(most[i], cosines[i]);
    }
    float sum = 0;
    for (size_t k = 0; k < own.units().size(); ++k) sum += own.shares()[k] * most[own.units()[k]];
    return sum * matcher::kCosineScale;
}

}  // namespace

float Paragraphs::blend(matcher::Comparison& pair, float by_matcher, Scratch& scratch) const {
    const matcher::Reading &a = *pair.sides[0].reading, &b = *pair.sides[1].reading;
    const auto units = static_cast<float>(std::min(a.size(), b.size()));
    const float share = ramp(units, kMostSentenceUnits, kFewestParagraphUnits) *
                        ramp(words_.centred_cosine(a, b), kClose, kApart);
    if (share == 0) return by_matcher;
    auto& topics = scratch.topics;
    for (const size_t side : {0, 1}) {
        words_.list(side ? b : a, scratch.words);
        const Passage whole{{0, static_cast<uint32_t>(scratch.words.size())}, 1};
        scratch.terms.assign(scratch.words, {&whole, 1});
        topics[side].assign(scratch.words, scratch.terms, {}, scratch.of_topics);
    }
    float matched = 0;
    for (const size_t side : {0, 1})
        matched += matched_share(pair.sides[side], topics[side], topics[1 - side], scratch.nearest);
    return share * topics[0].score(topics[1], matched / 2) + (1 - share) * by_matcher;
}

}  // namespace fastsim::documents

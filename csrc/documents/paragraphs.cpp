#include "documents/paragraphs.hpp"

namespace fastsim::documents {
namespace {

// Centred cosines. Above the second, one text may be the other reworded, or with a fact changed,
// which only the matcher can tell.
constexpr float kApart = 0.55f, kClose = 0.7f;

float ramp(float value, float at_zero, float at_one) {
    return std::clamp((value - at_zero) / (at_one - at_zero), 0.0f, 1.0f);
}

}  // namespace

float Paragraphs::share_of_longer(const matcher::Reading& a, const matcher::Reading& b) const {
    const auto units = static_cast<float>(std::min(a.size(), b.size()));
    return ramp(units, kMostSentenceUnits, kFewestParagraphUnits) *
           ramp(words_.centred_cosine(a, b), kClose, kApart);
}

float Paragraphs::score(const matcher::Reading& a, const matcher::Reading& b,
                        Scratch& scratch) const {
    for (const size_t side : {0, 1}) {
        words_.list(side ? b : a, scratch.words);
        const Passage whole{{0, static_cast<uint32_t>(scratch.words.size())}, 1};
        scratch.terms.assign(scratch.words, {&whole, 1});
        scratch.topics[side].assign(scratch.words, scratch.terms, {}, scratch.of_topics);
    }
    return scratch.topics[0].score(scratch.topics[1], scratch.of_topics);
}

}  // namespace fastsim::documents

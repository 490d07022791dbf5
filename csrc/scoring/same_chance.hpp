// The chance that two passages are the same, before the guards have their say.
#pragma once

#include <algorithm>
#include <cmath>

#include "matcher/comparison.hpp"

namespace fastsim {

// Shaped like the logistic function, but with the same bits on every machine.
inline float chance_of_logit(float logit) {
    return 0.5f + 0.49f * logit / std::sqrt(4 + logit * logit);
}

// Asks the matcher.
class SameJudge {
  public:
    struct Scratch {
        Plan::Scratch of_plan;
        Document left, right;
        matcher::Comparison comparison;
    };
    struct Opinion {
        float logit;
        bool is_judged;   // if not, the texts were too long or too far apart, and the chance is low
        bool is_near;     // if not, the chance is under a half
        bool is_foreign;  // either text

        // Given the content words of each text that have no partner. The matcher is too ready to
        // pass over a word that only adds, such as the "POST" of "Send a POST request".
        float chance(size_t own_left_words = 0, size_t own_right_words = 0) const {
            const bool only_adds = (own_left_words == 0) != (own_right_words == 0);
            return chance_of_logit(logit - (only_adds ? kAddedCaution : 0));
        }
    };

    // `plan` holds the "matcher" group, and outlives this.
    explicit SameJudge(Plan& plan) : plan_(plan), reading_(plan.layer<matcher::ReadingLayer>()) {}

    const matcher::Translator& translator() const { return reading_->translator; }

    void read(std::string_view left, std::string_view right, TextLimits limits,
              Scratch& scratch) const {
        if (scratch.of_plan.layers.empty()) scratch.of_plan = plan_.make_scratch();
        plan_.analyse(left, right, scratch.left, scratch.right, scratch.of_plan, limits);
    }

    const Document& read_alone(std::string_view text, Scratch& scratch) const {
        if (scratch.of_plan.layers.empty()) scratch.of_plan = plan_.make_scratch();
        plan_.analyse(text, scratch.left, scratch.of_plan, {});
        return scratch.left;
    }
    bool is_foreign(const Document& text) const { return text[reading_].origin.is_foreign(); }

    // Precondition: both texts were read, and are ok.
    Opinion opinion(Scratch& scratch, size_t most_units) const {
        const matcher::Reading &a = scratch.left[reading_], &b = scratch.right[reading_];
        const float cosine = matcher::text_cosine(a, b);
        const bool is_foreign = a.origin.is_foreign() || b.origin.is_foreign();
        if (cosine < kLeastCosine || std::max(a.size(), b.size()) > most_units) {
            return {8 * cosine - 12, false, cosine >= kNearCosine, is_foreign};
        }
        const matcher::Answers answers = scratch.comparison.compare(reading_->network, a, b);
        return {answers.same_logit - kCaution, true, answers.same_logit >= kNearLogit, is_foreign};
    }

  private:
    // The matcher learnt from as many same pairs as others, and a wrong merge costs far more than
    // a missed one. These were chosen on held-out pairs, and on samples of dropped rows.
    static constexpr float kCaution = 3.2f, kAddedCaution = 1.2f;
    static constexpr float kLeastCosine = 0.45f;
    // From these on, the guards look at a pair. They may find one wording in two spellings.
    static constexpr float kNearLogit = 0, kNearCosine = 0.75f;

    const Plan& plan_;
    Layer<matcher::ReadingLayer> reading_;
};

}  // namespace fastsim

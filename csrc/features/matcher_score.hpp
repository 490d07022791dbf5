// The scores of `default` and `fast`. Each is the same with the texts swapped.
#pragma once

#include "documents/paragraphs.hpp"
#include "matcher/comparison.hpp"

namespace fastsim {

class MatcherScorer {
  public:
    using Reading = matcher::Reading;

    struct Scratch {
        matcher::Comparison comparison;
        documents::Paragraphs::Scratch of_paragraphs;
    };

    explicit MatcherScorer(Plan& plan)
        : reading(plan.layer<matcher::ReadingLayer>()), paragraphs_(reading->network.lexicon) {
        plan.accept_parts();
    }

    // Given the judge's score.
    float score(const Reading& a, const Reading& b, Scratch& scratch, float judged) const {
        return of_pair(a, b, scratch, [&] { return judged; });
    }

    float fast_score(const Reading& a, const Reading& b, Scratch& scratch) const {
        return of_pair(a, b, scratch, [&] {
            return scratch.comparison.score_without_judge(reading->network, a, b);
        });
    }

    const Layer<matcher::ReadingLayer> reading;

  private:
    // They differ at most in marks, letter case and spelling. Two foreign words may have one
    // translation and yet differ.
    static bool have_equal_units(const Reading& a, const Reading& b) {
        if (a.size() != b.size()) return false;
        const bool is_foreign = a.origin.is_foreign() || b.origin.is_foreign();
        for (size_t i = 0; i < a.size(); ++i) {
            const matcher::Unit &x = a.units[i], &y = b.units[i];
            if (is_foreign ? a.units.spelling(x) != b.units.spelling(y) : x.identity != y.identity)
                return false;
        }
        return true;
    }

    template <class ByMatcher>
    float of_pair(const Reading& a, const Reading& b, Scratch& scratch,
                  ByMatcher by_matcher) const {
        constexpr float kEqualUnits = 4.98f;
        if (have_equal_units(a, b)) return kEqualUnits;
        const float share = paragraphs_.topics_share(a, b);
        const float matched = share < 1 ? std::min(by_matcher(), matcher::kTopHeldScore) : 0;
        if (FASTSIM_LIKELY(share == 0)) return matched;
        return share * paragraphs_.score(a, b, scratch.of_paragraphs) + (1 - share) * matched;
    }

    documents::Paragraphs paragraphs_;
};

}  // namespace fastsim

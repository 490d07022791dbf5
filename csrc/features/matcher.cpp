// The matcher's answers for a pair: how alike, whether the same, and whether each says the other.
#include "features/matcher_score.hpp"

namespace fastsim {
namespace {

static_assert(TextLimits().tokens <= matcher::kMostUnits);

struct MatcherGroup : MatcherScorer {
    using MatcherScorer::MatcherScorer;

    std::vector<std::string> columns() const {
        return {"matcher_score", "matcher_same", "matcher_left_covered", "matcher_right_covered"};
    }

    void compute(const Document& a, const Document& b, Scratch& scratch, float* row) const {
        const matcher::Answers answers =
            scratch.comparison.compare(reading->network, a[reading], b[reading]);
        row[0] = score(a, b, scratch, answers.score);
        row[1] = answers.same_logit;
        row[2] = answers.covered_logits[0], row[3] = answers.covered_logits[1];
    }
};

struct FastMatcherGroup : MatcherScorer {
    using MatcherScorer::MatcherScorer;

    std::vector<std::string> columns() const { return {"matcher_fast_score"}; }

    void compute(const Document& a, const Document& b, Scratch& scratch, float* row) const {
        matcher::Comparison& pair = scratch.comparison;
        row[0] = score(a, b, scratch,
                       pair.score_without_judge(reading->network, a[reading], b[reading]));
    }
};

FASTSIM_FEATURE_GROUP(MatcherGroup, "matcher");
FASTSIM_FEATURE_GROUP(FastMatcherGroup, "matcher_fast");

}  // namespace
}  // namespace fastsim

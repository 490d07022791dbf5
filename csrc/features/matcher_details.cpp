// The matcher's answers with what lies behind them, for training on a user's labels. Only a model
// that was so trained pays for these. Each is the same with the texts swapped.
#include "features/matcher_score.hpp"

namespace fastsim {
namespace {

using Measures = matcher::TranslatedInputs;

struct MatcherDetailsGroup : MatcherScorer {
    using MatcherScorer::MatcherScorer;

    std::vector<std::string> columns() const {
        std::vector<std::string> names{"matcher_score", "matcher_same", "matcher_text_cosine"};
        for (const std::string name : Measures::kOfText) {
            names.push_back("matcher_" + name + "_low");
            names.push_back("matcher_" + name + "_high");
        }
        return names;
    }

    void compute(const Document& a, const Document& b, Scratch& scratch, float* row) const {
        const matcher::Answers answers =
            scratch.comparison.compare(reading->network, a[reading], b[reading]);
        const Measures measures(reading->translator, scratch.comparison, answers);
        *row++ = score(a, b, scratch, answers.score);
        *row++ = answers.same_logit;
        *row++ = text_cosine(a[reading], b[reading]);
        for (size_t k = 0; k < Measures::kTextSize; ++k) {
            *row++ = std::min(measures.texts[0][k], measures.texts[1][k]);
            *row++ = std::max(measures.texts[0][k], measures.texts[1][k]);
        }
    }
};

FASTSIM_FEATURE_GROUP(MatcherDetailsGroup, "matcher_details");

}  // namespace
}  // namespace fastsim

// The matcher's answers with what lies behind them, for training on a user's labels. Only a model
// that was so trained pays for these. Each is the same with the texts swapped.
#include "matcher/comparison.hpp"

namespace fastsim {
namespace {

using Measures = matcher::TranslatedInputs;

class MatcherDetailsGroup {
  public:
    using Scratch = matcher::Comparison;

    explicit MatcherDetailsGroup(Plan& plan) : reading_(plan.layer<matcher::ReadingLayer>()) {}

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
            scratch.compare(reading_->network, a[reading_], b[reading_]);
        *row++ = answers.score, *row++ = answers.same_logit;
        *row++ = text_cosine(a[reading_], b[reading_]);
        const Measures measures(reading_->translator, scratch, answers);
        for (size_t k = 0; k < Measures::kTextSize; ++k) {
            *row++ = std::min(measures.texts[0][k], measures.texts[1][k]);
            *row++ = std::max(measures.texts[0][k], measures.texts[1][k]);
        }
    }

  private:
    Layer<matcher::ReadingLayer> reading_;
};

FASTSIM_FEATURE_GROUP(MatcherDetailsGroup, "matcher_details");

}  // namespace
}  // namespace fastsim

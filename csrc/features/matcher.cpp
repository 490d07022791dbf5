// The matcher's answers for a pair: how alike, whether the same, and whether each says the other.
#include "documents/paragraphs.hpp"
#include "matcher/comparison.hpp"

namespace fastsim {
namespace {

static_assert(TextLimits().tokens <= matcher::kMostUnits);

struct MatcherScratch {
    matcher::Comparison comparison;
    documents::Paragraphs::Scratch of_paragraphs;
};

class MatcherGroup {
  public:
    using Scratch = MatcherScratch;

    explicit MatcherGroup(Plan& plan)
        : reading_(plan.layer<matcher::ReadingLayer>()), paragraphs_(reading_->network.lexicon) {}

    std::vector<std::string> columns() const {
        return {"matcher_score", "matcher_same", "matcher_left_covered", "matcher_right_covered"};
    }

    void compute(const Document& a, const Document& b, Scratch& scratch, float* row) const {
        const matcher::Answers answers =
            scratch.comparison.compare(reading_->network, a[reading_], b[reading_]);
        row[0] = paragraphs_.score(a[reading_], b[reading_], answers.score, scratch.of_paragraphs);
        row[1] = answers.same_logit;
        row[2] = answers.covered_logits[0], row[3] = answers.covered_logits[1];
    }

  private:
    Layer<matcher::ReadingLayer> reading_;
    documents::Paragraphs paragraphs_;
};

class FastMatcherGroup {
  public:
    using Scratch = MatcherScratch;

    explicit FastMatcherGroup(Plan& plan)
        : reading_(plan.layer<matcher::ReadingLayer>()), paragraphs_(reading_->network.lexicon) {}

    std::vector<std::string> columns() const { return {"matcher_fast_score"}; }

    void compute(const Document& a, const Document& b, Scratch& scratch, float* row) const {
        const matcher::Reading &x = a[reading_], &y = b[reading_];
        const float score = scratch.comparison.score_without_judge(reading_->network, x, y);
        row[0] = paragraphs_.score(x, y, score, scratch.of_paragraphs);
    }

  private:
    Layer<matcher::ReadingLayer> reading_;
    documents::Paragraphs paragraphs_;
};

FASTSIM_FEATURE_GROUP(MatcherGroup, "matcher");
FASTSIM_FEATURE_GROUP(FastMatcherGroup, "matcher_fast");

}  // namespace
}  // namespace fastsim

// What the matcher's head for other languages is told of a pair. Its recipe reads these.
#include "matcher/comparison.hpp"

namespace fastsim {
namespace {

using matcher::TranslatedInputs;

class TranslatedGroup {
  public:
    using Scratch = matcher::Comparison;

    explicit TranslatedGroup(Plan& plan) : reading_(plan.layer<matcher::ReadingLayer>()) {}

    std::vector<std::string> columns() const {
        std::vector<std::string> names;
        for (const std::string side : {"translated_left_", "translated_right_"}) {
            for (const char* name : TranslatedInputs::kOfText) names.push_back(side + name);
        }
        for (const std::string name : TranslatedInputs::kOfPair)
            names.push_back("translated_" + name);
        return names;
    }

    void compute(const Document& a, const Document& b, Scratch& scratch, float* row) const {
        const matcher::Answers answers =
            scratch.compare_as_english(reading_->network, a[reading_], b[reading_]);
        const TranslatedInputs inputs(reading_->translator, scratch, answers);
        for (const auto& text : inputs.texts)
            row = std::copy(std::begin(text), std::end(text), row);
        std::copy(std::begin(inputs.both), std::end(inputs.both), row);
    }

  private:
    Layer<matcher::ReadingLayer> reading_;
};

FASTSIM_FEATURE_GROUP(TranslatedGroup, "translated");

}  // namespace
}  // namespace fastsim

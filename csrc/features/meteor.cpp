// SAARSHEFF's four METEOR variants: each module alone. The first text is the hypothesis.
#include "metrics/meteor/meteor.hpp"

#include "metrics/meteor/layer.hpp"

namespace fastsim {
namespace {

class MeteorGroup {
  public:
    struct Scratch {
        meteor::Matcher matcher;
        meteor::Aligner aligner;
    };

    explicit MeteorGroup(Plan& plan) : layer_(plan.layer<meteor::SentenceLayer>()) {}

    std::vector<std::string> columns() const {
        return {"METEOR-exact", "METEOR-stem", "METEOR-synonym", "METEOR-paraphrase"};
    }

    void compute(const Document& a, const Document& b, Scratch& scratch, float* row) const {
        const auto& matches =
            scratch.matcher.find(a[layer_], b[layer_], layer_->lexicon(), meteor::kAllModules);
        for (int module = 0; module < meteor::kModuleCount; ++module) {
            row[module] = static_cast<float>(meteor::score_denkowski2014(
                a[layer_], b[layer_], matches, 1u << module, scratch.aligner));
        }
    }

  private:
    Layer<meteor::SentenceLayer> layer_;
};

FASTSIM_FEATURE_GROUP(MeteorGroup, "meteor");

}  // namespace
}  // namespace fastsim

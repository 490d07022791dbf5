// The aligner's columns: how well each word finds a partner, as a small network judges it.
#include "aligner/comparison.hpp"

namespace fastsim {
namespace {

class DefaultGroup {
  public:
    using Scratch = aligner::Comparison;

    explicit DefaultGroup(Plan& plan) : reading_(plan.layer<aligner::ReadingLayer>()) {}

    std::vector<std::string> columns() const { return aligner::column_names(reading_->weights); }

    void compute(const Document& a, const Document& b, Scratch& scratch, float* row) const {
        scratch.compare(reading_->weights, a[reading_], b[reading_], row);
    }

  private:
    Layer<aligner::ReadingLayer> reading_;
};

FASTSIM_FEATURE_GROUP(DefaultGroup, "default");

}  // namespace
}  // namespace fastsim

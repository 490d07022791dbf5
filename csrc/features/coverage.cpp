// How much of the first text's words the second has, and how much of that it does not bear out.
#include "coverage/checker.hpp"

namespace fastsim {
namespace {

class CoverageGroup {
  public:
    using Scratch = coverage::Checker::Scratch;

    explicit CoverageGroup(Plan& plan) : checker_(plan) {
        plan.raise_limits({1'000'000, SIZE_MAX});
    }

    std::vector<std::string> columns() const { return {"said", "contradicted"}; }

    void compute(const Document& part, const Document& whole, Scratch& scratch, float* row) const {
        const coverage::Shares shares = checker_.check(part, whole, scratch);
        row[0] = shares.said;
        row[1] = shares.contradicted;
    }

  private:
    coverage::Checker checker_;
};

FASTSIM_FEATURE_GROUP(CoverageGroup, "coverage");

}  // namespace
}  // namespace fastsim

// SAARSHEFF's BEER column. The first text is the hypothesis.
#include "metrics/beer.hpp"

#include "engine/plan.hpp"

namespace fastsim {
namespace {

class BeerGroup {
  public:
    using Scratch = Beer::Scratch;

    explicit BeerGroup(Plan& plan) : beer_(plan.resource<Beer>()) {}

    std::vector<std::string> columns() const { return {"BEER"}; }

    void compute(const Document& a, const Document& b, Scratch& scratch, float* row) const {
        row[0] = static_cast<float>(beer_.score(a, b, scratch));
    }

  private:
    const Beer& beer_;
};

FASTSIM_FEATURE_GROUP(BeerGroup, "beer");

}  // namespace
}  // namespace fastsim

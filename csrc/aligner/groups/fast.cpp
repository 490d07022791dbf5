// The columns of `fast` in saved models: how far each word is from its best match, with no network
// to judge it.
#include <iterator>

#include "aligner/comparison.hpp"
#include "simd/lanes.hpp"

namespace fastsim {
namespace {

using namespace aligner;

// Each is measured for both texts. The kTraits sums of the words' traits, by gap, follow them.
constexpr const char* kSideColumns[] = {"gap",        "squared_gap", "worst_gap", "missing_weight",
                                        "number_gap", "name_gap",    "weight",    "length"};
constexpr size_t kSideWidth = std::size(kSideColumns) + kTraits;

#define FASTSIM_KERNELS "aligner/gap_kernels.inc"
#include "simd/each_target.inc"

class FastGroup {
  public:
    using Scratch = Comparison;

    explicit FastGroup(Plan& plan) : reading_(plan.layer<ReadingLayer>()) {}

    std::vector<std::string> columns() const {
        std::vector<std::string> names{"fast_topic"};
        for (const std::string end : {"_low", "_high"}) {
            for (const std::string name : kSideColumns) names.push_back("fast_" + name + end);
            for (size_t k = 0; k < kTraits; ++k)
                names.push_back("fast_trait_" + std::to_string(k) + end);
        }
        return names;
    }

    void compute(const Document& a, const Document& b, Scratch& scratch, float* row) const {
        scratch.fill_similarities(reading_->weights, a[reading_], b[reading_]);
        FASTSIM_DISPATCH(measure_gaps)(scratch.sides, row);
    }

  private:
    Layer<ReadingLayer> reading_;
};

FASTSIM_FEATURE_GROUP(FastGroup, "fast");

}  // namespace
}  // namespace fastsim

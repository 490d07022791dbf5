#include "matcher/comparison.hpp"

#include "matcher/evidence.hpp"
#include "simd/lanes.hpp"
#include "simd/short_cosines.hpp"

namespace fastsim::matcher {
namespace {

using Side = Comparison::Side;

// A partner is chosen by its cosine, plus this share of the cosines of the neighbours on each side.
constexpr float kNeighbourShare = 0.125f;
constexpr float kFirmCosine = 0.6f;
constexpr int kMostCrossed = 4;

#define FASTSIM_KERNELS "matcher/judging.inc"
#include "simd/each_target.inc"

}  // namespace

Answers Comparison::compare_as_english(const Network& network, const Reading& a, const Reading& b) {
    sides[0].reading = &a, sides[1].reading = &b;
    FASTSIM_DISPATCH(match)(network.lexicon, *this);
    return FASTSIM_DISPATCH(answer)(network, *this);
}

}  // namespace fastsim::matcher

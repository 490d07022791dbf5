#include "matcher/comparison.hpp"

#include <cmath>

#include "matcher/evidence.hpp"
#include "simd/bytes.hpp"
#include "simd/dot.hpp"
#include "simd/lanes.hpp"
#include "simd/short_cosines.hpp"
#include "simd/x86.hpp"

namespace fastsim::matcher {
namespace {

using Side = Comparison::Side;
using Case = Comparison::Case;
using Row = Comparison::Row;

// A cosine of 1 in int16, less a step so that twice as much still fits.
constexpr int16_t kWholeCosine = int16_t(kVectorLength * kVectorLength) - 1;
constexpr int16_t kFirmCosine = kWholeCosine * 6 / 10;
constexpr float kWholeShare = 32767;
constexpr int16_t kMostCrossed = 4;

#define FASTSIM_UP_TO_AVX2
#define FASTSIM_KERNELS "matcher/comparison.inc"
#include "simd/each_target.inc"

FASTSIM_INLINE void prepare(Side& side, const Reading& reading, size_t others) {
    side.reading = &reading;
    const size_t lanes = side.stride = simd::padded(reading.size());
    // Whole tiles, and the rows on either side that are read but not used.
    const size_t cells = (others + simd::kCosineTile + 4) * lanes;
    if (side.cosines.size() < cells) side.cosines.resize(cells);
    if (FASTSIM_LIKELY(side.row_size > lanes + simd::kMostLanes)) return;
    side.row_size = lanes + 2 * simd::kMostLanes;
    side.rows.resize(Row::kRowCount * side.row_size);
    side.reaches.resize(lanes * kContextSize / 2), side.contexts.resize(lanes * kContextSize);
}

}  // namespace

Answers Comparison::compare_as_english(const Network& network, const Reading& a, const Reading& b) {
    prepare(sides[0], a, b.size()), prepare(sides[1], b, a.size());
    if (cases.size() < a.size() + b.size()) cases.resize(a.size() + b.size());
    return FASTSIM_DISPATCH(answer)(network, sides, cases.data());
}

float Comparison::score_without_judge(const Network& network, const Reading& a, const Reading& b) {
    // The head for other languages reads the judge's answers.
    if (FASTSIM_UNLIKELY(a.origin.is_foreign() || b.origin.is_foreign()))
        return compare(network, a, b).score;
    prepare(sides[0], a, b.size()), prepare(sides[1], b, a.size());
    return FASTSIM_DISPATCH(score_gaps)(network, sides);
}

}  // namespace fastsim::matcher

#include "matcher/vectors.hpp"

#include <cmath>

#include "simd/bytes.hpp"
#include "simd/lanes.hpp"
#include "simd/short_cosines.hpp"

namespace fastsim::matcher {
namespace {

#define FASTSIM_UP_TO_AVX2
#define FASTSIM_KERNELS "matcher/vectors.inc"
#include "simd/each_target.inc"

}  // namespace

VectorSum sum_vectors(Span<const Record*> records, int8_t* out) {
    return FASTSIM_DISPATCH(summed_vectors)(records, out);
}

void blend_records(Span<const Record*> parts, Record& out) { FASTSIM_DISPATCH(blend)(parts, out); }

}  // namespace fastsim::matcher

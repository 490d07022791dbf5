#include "matcher/vectors.hpp"

#include "matcher/network.hpp"
#include "simd/lanes.hpp"
#include "simd/short_cosines.hpp"

namespace fastsim::matcher {
namespace {

constexpr int16_t kRowStep = kOne / 32;  // a row's 32 stands for 1

#define FASTSIM_KERNELS "matcher/vectors.inc"
#include "simd/each_target.inc"

}  // namespace

VectorSum sum_vectors(Span<const Record*> records, int8_t* out) {
    return FASTSIM_DISPATCH(summed_vectors)(records, out);
}

void blend_records(Span<const Record*> parts, Record& out) { FASTSIM_DISPATCH(blend)(parts, out); }

void sum_contexts(Span<const Record*> records, const Record& edge, int16_t* out) {
    FASTSIM_DISPATCH(contexts)(records, edge, out);
}

}  // namespace fastsim::matcher

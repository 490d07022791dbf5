#include "simd/lanes.hpp"
#include "simd/short_cosines.hpp"

namespace fastsim::simd {
namespace {
#define FASTSIM_KERNELS "simd/short_dot.inc"
#include "simd/each_target.inc"
}  // namespace

int32_t short_dot(const int8_t* a, const int8_t* b, size_t dim) {
    return FASTSIM_DISPATCH(wrapping_dot)(a, b, dim);
}

}  // namespace fastsim::simd

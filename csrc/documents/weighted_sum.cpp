#include "documents/weighted_sum.hpp"

#include <iterator>

#include "simd/lanes.hpp"
#include "simd/text_vector.hpp"

namespace fastsim::documents {
namespace {
#define FASTSIM_KERNELS "documents/weighted_sum.inc"
#include "simd/each_target.inc"
}  // namespace

float weighted_sum(const int8_t* const* vectors, const float* weights, size_t stride, size_t count,
                   size_t dimensions, int8_t* values) {
    return FASTSIM_DISPATCH(sum_words)(vectors, reinterpret_cast<const char*>(weights), stride,
                                       count, dimensions, values);
}

}  // namespace fastsim::documents

#pragma once

#include "simd/text_vector.hpp"

namespace fastsim::aligner {

using simd::cosine, simd::cosine_of_dot, simd::finish_vector, simd::length_before_rounding;
using simd::round_vector, simd::TextVector;

}  // namespace fastsim::aligner

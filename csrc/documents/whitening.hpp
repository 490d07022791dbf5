// All long texts point much the same way, and differ mostly along a few directions. This takes the
// first out of a vector and evens out the others, so that a cosine tells subjects apart.
#pragma once

#include "base/span.hpp"
#include "simd/aligned.hpp"
#include "simd/text_vector.hpp"

namespace fastsim::documents {

class Whitening {
  public:
    // `common` is the direction to take out, and `sample` some words' vectors.
    Whitening(simd::TextVector common, Span<const int8_t*> sample, size_t dimensions);

    // Rewrites the values of a simd::TextVector, and returns its new scale.
    float apply(int8_t* values) const;

  private:
    simd::Aligned<int8_t> matrix_;  // a row for each output
    std::vector<const int8_t*> rows_;
};

}  // namespace fastsim::documents

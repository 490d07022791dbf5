// The part that the resources of the tagger, chunker, entity recogniser and parser share.
#pragma once

#include "storage/arrays.hpp"
#include "syntax/decoder.hpp"

namespace fastsim::syntax {

inline Classifier load_classifier(const Arrays& arrays) {
    const Span<int8_t> weights = arrays.get<int8_t>("weights");
    check(weights.size() > kMaxActions && weights.size() <= UINT32_MAX,
          "the number of weights is out of range");
    return {weights.data(), weights.size()};
}

}  // namespace fastsim::syntax

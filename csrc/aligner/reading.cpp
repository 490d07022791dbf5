#include "aligner/reading.hpp"

#include <cmath>
#include <cstddef>

#include "simd/lanes.hpp"

namespace fastsim::aligner {
namespace {

#define FASTSIM_KERNELS "aligner/reading_kernels.inc"
#include "simd/each_target.inc"

}  // namespace

void ReadingLayer::analyse(const Document& text, Reading& reading) const {
    if (reading.units.size() < 2 * text.tokens().size())
        reading.units.resize(2 * text.tokens().size());
    reading.size = weights.segmenter.segment(text, reading.units.data());
    if (reading.words.size() < reading.size) {
        reading.words.resize(reading.size);
        reading.vectors.resize(reading.size);
    }
    size_t generic = 0;
    for (size_t i = 0; i < reading.size; ++i) {
        const int8_t* record = weights.records.row(reading.units[i].record);
        for (size_t at = 0; at < weights.records.columns; at += 64) __builtin_prefetch(record + at);
        reading.vectors[i] = record;
        generic += reading.units[i].is_generic();
    }
    reading.has_generic = generic > 0;
    if (reading.blended.size() < generic * weights.dimensions) {
        reading.blended.resize(generic * weights.dimensions);
    }
    FASTSIM_DISPATCH(read_words)(weights, text, reading);
}

void ReadingLayer::text_vector(const Reading& reading, float* out) const {
    FASTSIM_DISPATCH(sum_vectors)(reading, weights.dimensions, out);
    for (size_t d = 0; d < weights.dimensions; ++d) out[d] /= weights.vector_length;
}

}  // namespace fastsim::aligner

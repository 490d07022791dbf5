#include "aligner/reading.hpp"

#include <cmath>
#include <cstddef>

#include "simd/lanes.hpp"

namespace fastsim::aligner {
namespace {

alignas(64) constexpr int8_t kZeros[kMostDimensions] = {};

#define FASTSIM_KERNELS "aligner/reading_kernels.inc"
#include "simd/each_target.inc"

}  // namespace

void UnitLayer::analyse(const Document& text, Data& found) const {
    if (found.units.size() < 2 * text.tokens().size()) found.units.resize(2 * text.tokens().size());
    found.size = weights_.segmenter.segment(text, found.units.data());
    found.generic = 0;
    for (const Unit& unit : Span<Unit>(found.units.data(), found.size)) {
        for (size_t at = 0; at < weights_.records.columns; at += 64)
            __builtin_prefetch(weights_.records.row(unit.record) + at);
        if (!unit.is_generic()) continue;
        weights_.segmenter.prefetch_blend(text, unit);
        ++found.generic;
    }
}

void ReadingLayer::analyse(const Document& text, Reading& reading) const {
    const UnitLayer::Data& found = text[units_];
    reading.size = found.size;
    reading.units = found.units.data();
    if (reading.words.size() < reading.size) {
        reading.words.resize(reading.size);
        reading.vectors.resize(reading.size + simd::kCosineTile - 1);
    }
    for (size_t i = 0; i < reading.size; ++i)
        reading.vectors[i] = weights.records.row(reading.units[i].record);
    std::fill_n(&reading.vectors[reading.size], simd::kCosineTile - 1, kZeros);
    reading.has_generic = found.generic > 0;
    if (reading.blended.size() < found.generic * weights.dimensions)
        reading.blended.resize(found.generic * weights.dimensions);
    reading.summed.resize(weights.dimensions);
    FASTSIM_DISPATCH(read_words)(weights, text, reading);
}

}  // namespace fastsim::aligner

#include "aligner/reading.hpp"

#include <cmath>
#include <cstddef>

#include "aligner/languages/segmenter.hpp"
#include "simd/lanes.hpp"

namespace fastsim::aligner {
namespace {

#define FASTSIM_KERNELS "aligner/reading_kernels.inc"
#include "simd/each_target.inc"

}  // namespace

const UnitSource& unit_source(Plan& plan) {
    if (plan.option(MultilingualSegmenter::kOption, 0)) return *plan.layer<MultilingualSegmenter>();
    return plan.resource<Weights>().segmenter;
}

UnitLayer::UnitLayer(Plan& plan)
    : weights_(plan.resource<Weights>()),
      source_(unit_source(plan)),
      synonyms_(weights_.synonyms, weights_, source_, plan.tokenizer()) {}

void UnitLayer::analyse(const Document& text, Units& spare, Units& units) const {
    units.clear();
    source_.segment(text, units);
    if (!synonyms_.empty()) synonyms_.apply(text, units, spare);
    for (const Unit& unit : units) {
        for (size_t at = 0; at < weights_.rows.columns; at += 64)
            prefetch_line(weights_.vector(unit.record) + at);
    }
    for (const Part& part : units.all_parts()) {
        for (size_t at = 0; at < weights_.dimensions; at += 64) prefetch_line(part.vector + at);
    }
}

void ReadingLayer::analyse(const Document& text, Reading& reading) const {
    const Units& found = text[units_];
    reading.size = found.size();
    reading.units = found.begin();
    reading.found = &found;
    reading.lower = text.lower();
    if (reading.words.size() < reading.size) {
        reading.words.resize(reading.size);
        reading.vectors.resize(reading.size + simd::kCosineTile - 1);
    }
    for (size_t i = 0; i < reading.size; ++i)
        reading.vectors[i] = weights.vector(reading.units[i].record);
    std::fill_n(&reading.vectors[reading.size], simd::kCosineTile - 1, simd::kZeroVector);
    if (reading.blended.size() < found.blend_count() * weights.dimensions)
        reading.blended.resize(found.blend_count() * weights.dimensions);
    reading.summed.resize(weights.dimensions);
    FASTSIM_DISPATCH(read_words)(weights, reading);
}

}  // namespace fastsim::aligner

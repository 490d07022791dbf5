// What the aligner works out once a text.
#pragma once

#include <vector>

#include "aligner/weights.hpp"
#include "engine/plan.hpp"
#include "simd/aligned.hpp"
#include "simd/text_vector.hpp"

namespace fastsim::aligner {

struct Word {
    uint8_t context[kContextInputs];  // its traits, then the context state there; 64 is zero
    int16_t weight_lanes[2][2];       // the lanes of each half of that state that scale its weights
    uint64_t signature;
    float topic_share;  // its weight in the text's unit-length vector
    float weight;       // in the alignment
    float share;        // of the text's weight
    uint32_t lemma;
    uint16_t importance;         // the weight, squeezed into 0..kValueSteps
    Marker marker, next_marker;  // its own, and that of the word after it
    Marker governor;  // that of the word before it, passing over "the" and the rest of a name
};

// The plan's way from text to units.
const UnitSource& unit_source(Plan& plan);

// Reading waits mostly on memory, so it has two layers: the first starts to load the records.
class UnitLayer {
  public:
    using Data = Units;
    using Scratch = Units;

    explicit UnitLayer(Plan& plan);

    void prefetch(const Text& text) const { source_.prefetch(text); }
    void analyse(const Document& text, Units& spare, Units& units) const;

  private:
    const Weights& weights_;
    const UnitSource& source_;
    Synonyms synonyms_;
};

struct Reading {
    size_t size = 0;  // the vectors below may be longer
    const Unit* units = nullptr;
    const Units* found = nullptr;  // holds the units, and their values
    std::string_view lower;        // the text that the units point into
    simd::Aligned<Word> words;
    std::vector<const int8_t*> vectors;  // then zeros, up to tiled_size()
    simd::Aligned<int8_t> blended;       // the vectors of the units that have a blend
    float mass = 0;                      // the sum of the words' weights
    bool has_typo = false;               // whether some unit may be one
    simd::Aligned<int8_t> summed;        // the words' vectors by topic_share, rounded
    float summed_scale = 0;

    simd::TextVector text_vector() const { return {summed.data(), summed_scale}; }
    size_t tiled_size() const {
        return (size + simd::kCosineTile - 1) / simd::kCosineTile * simd::kCosineTile;
    }
};

class ReadingLayer {
  public:
    using Data = Reading;

    explicit ReadingLayer(Plan& plan)
        : weights(plan.resource<Weights>()), units_(plan.layer<UnitLayer>()) {}

    void analyse(const Document& text, Reading& reading) const;

    const Weights& weights;

  private:
    Layer<UnitLayer> units_;
};

}  // namespace fastsim::aligner

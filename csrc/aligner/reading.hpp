// What the default model works out once a text.
#pragma once

#include <vector>

#include "aligner/text_vector.hpp"
#include "aligner/weights.hpp"
#include "engine/plan.hpp"
#include "simd/aligned.hpp"

namespace fastsim::aligner {

struct Word {
    uint8_t outlook[kOutlook];  // its traits, then the running state that it meets; 64 is zero
    int16_t pulls[2][2];        // the first two lanes of each half of that state
    uint64_t signature;
    float topic_share;    // its weight in the text's unit-length vector
    float weight;         // in the alignment
    float share;          // of the text's weight
    uint32_t importance;  // the weight, squeezed into 0..kValueSteps
};

// Reading waits mostly on memory, so it has three layers: each fetches what the next one needs.
class SlotLayer {
  public:
    struct Data {};

    explicit SlotLayer(Plan& plan) : segmenter_(plan.resource<Weights>().segmenter) {}

    void analyse(const Document& text, Data&) const { segmenter_.prefetch(text); }

  private:
    const Segmenter& segmenter_;
};

class UnitLayer {
  public:
    struct Data {
        size_t size = 0, generic = 0;  // `units` may be longer
        std::vector<Unit> units;
    };

    explicit UnitLayer(Plan& plan) : weights_(plan.resource<Weights>()) { plan.layer<SlotLayer>(); }

    void analyse(const Document& text, Data& found) const;

  private:
    const Weights& weights_;
};

struct Reading {
    size_t size = 0;  // the vectors below may be longer
    const Unit* units = nullptr;
    simd::Aligned<Word> words;
    std::vector<const int8_t*> vectors;  // then zeros, up to tiled_size()
    simd::Aligned<int8_t> blended;       // the vectors of generic units
    float mass = 0;                      // the sum of the words' weights
    bool has_generic = false;
    simd::Aligned<int8_t> summed;  // the words' vectors by topic_share, rounded
    float summed_scale = 0;

    TextVector text_vector() const { return {summed.data(), summed_scale}; }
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

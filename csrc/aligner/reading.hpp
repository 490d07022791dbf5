// What the default model works out once a text.
#pragma once

#include <vector>

#include "aligner/weights.hpp"
#include "engine/plan.hpp"

namespace fastsim::aligner {

struct Word {
    int16_t outlook[kOutlook];  // its traits, then the running state that it meets
    uint64_t signature;
    float topic_share;  // its weight in the text's unit-length vector
    float weight;       // in the alignment
    float share;        // of the text's weight
};

struct Reading {
    size_t size = 0;  // the vectors below may be longer
    std::vector<Unit> units;
    std::vector<Word> words;
    std::vector<const int8_t*> vectors;
    std::vector<int8_t> blended;  // the vectors of generic units
    float mass = 0;               // the sum of the words' weights
    bool has_generic = false;
};

class ReadingLayer {
  public:
    using Data = Reading;

    explicit ReadingLayer(Plan& plan) : weights(plan.resource<Weights>()) {}

    void analyse(const Document& text, Reading& reading) const;

    // Writes weights.dimensions floats of unit length.
    void text_vector(const Reading& reading, float* out) const;

    const Weights& weights;
};

}  // namespace fastsim::aligner

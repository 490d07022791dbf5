// What the matcher works out once a text.
#pragma once

#include "engine/plan.hpp"
#include "matcher/languages/translator.hpp"
#include "matcher/network.hpp"
#include "matcher/units.hpp"
#include "matcher/vectors.hpp"
#include "simd/lanes.hpp"

namespace fastsim::matcher {

// Meant to be reused. It points into the text.
struct Reading {
    void assign(const Translator& translator, const Text& text);
    // As if the units [first, last) of another reading were a text. It points into that one.
    void assign(const Reading& whole, size_t first, size_t last);
    void finish();  // works out the rest from the units

    size_t size() const { return units.size(); }

    alignas(64) int8_t vector[kDimensions];  // of the whole text
    VectorSum sum;
    Units units;
    Origin origin;
    std::vector<const Record*> records;  // of the units, then of zeros up to a whole tile
    std::vector<float> weights;          // likewise, up to a whole vector
};

float text_cosine(const Reading& a, const Reading& b);

class ReadingLayer {
  public:
    using Data = Reading;

    explicit ReadingLayer(Plan& plan)
        : network(plan.resource<Network>()), translator(plan, network.lexicon) {}

    void prefetch(const Text& text) const { network.lexicon.words.prefetch_all(text.tokens()); }
    void analyse(const Document& text, Reading& reading) const {
        reading.assign(translator, text);
        if (!network.synonyms.empty()) network.synonyms.apply(translator, text, reading);
    }
    void analyse_both(const Document& a, Reading& of_a, const Document& b, Reading& of_b) const;

    const Network& network;
    const Translator translator;
};

}  // namespace fastsim::matcher

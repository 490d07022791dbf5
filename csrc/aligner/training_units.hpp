// The units of many texts, for the recipe that trains the default model.
#pragma once

#include "aligner/units.hpp"
#include "base/parallel.hpp"
#include "text/refusal.hpp"

namespace fastsim::aligner {

// Python reads these through a NumPy record type with the same fields.
struct TrainingUnit {
    uint64_t identity, signature;
    uint32_t record, flags;
    Blend blend;
    uint32_t text;
};

inline std::vector<TrainingUnit> training_units(const uint8_t* words, size_t size, Texts texts) {
    const Segmenter segmenter({words, size});
    std::vector<TrainingUnit> all;
    std::vector<Unit> units;
    Text text;
    for (uint32_t i = 0; i < texts.size(); ++i) {
        if (!accept(text.assign(texts[i]), i, Side::only)) continue;
        units.resize(2 * text.tokens().size());
        units.resize(segmenter.segment(text, units.data()));
        for (const Unit& unit : units) {
            const auto word = text.lower().substr(unit.begin, unit.end - unit.begin);
            const Blend blend = unit.is_generic() ? segmenter.blend(text, unit)
                                                  : Blend{{unit.record, 0}, {1, 0}, 0};
            const uint64_t signature = unit.flags & Unit::kNumber ? 0 : spelling_signature(word);
            all.push_back({unit.identity, signature, unit.record, unit.flags, blend, i});
        }
    }
    return all;
}

}  // namespace fastsim::aligner

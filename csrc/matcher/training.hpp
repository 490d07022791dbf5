// What the trainer needs of a batch: all that is read or looked up, and nothing that is learnt.
#pragma once

#include "base/parallel.hpp"
#include "matcher/evidence.hpp"
#include "matcher/reading.hpp"

namespace fastsim::matcher {

// Python reads these through a NumPy record type with the same fields.
struct TrainingUnit {
    std::array<uint16_t, kMostParts> parts;
    uint8_t is_capital, is_unknown;
};

struct TrainingCell {
    float spelling;
    uint32_t evidence;
};

struct TrainingBatch {
    std::vector<uint32_t> sizes;  // of each text, in units; 0 if it is blank or refused
    std::vector<TrainingUnit> units;
    // For each pair, a row for each left unit with a cell for each right one.
    std::vector<TrainingCell> cells;
};

// With `as_pairs`, the texts are a left one and a right one in turn.
inline TrainingBatch read_for_training(Plan& plan, Texts raw, bool as_pairs) {
    const Lexicon& lexicon = plan.resource<Network>().lexicon;
    TrainingBatch batch;
    Text texts[2];
    Units read[2];
    for (size_t at = 0; at < raw.size(); ++at) {
        Units& units = read[at % 2];
        const bool is_read = texts[at % 2].assign(raw[at], {}, plan.tokenizer()) == TextStatus::ok;
        if (is_read) units.assign(lexicon, texts[at % 2]);
        batch.sizes.push_back(is_read ? static_cast<uint32_t>(units.size()) : 0);
        for (size_t i = 0; i < batch.sizes[at]; ++i)
            batch.units.push_back({units[i].parts, units[i].is_capital, units[i].is_unknown});
        if (!as_pairs || at % 2 == 0) continue;
        for (size_t i = 0; i < batch.sizes[at - 1]; ++i) {
            for (size_t j = 0; j < batch.sizes[at]; ++j) {
                const Unit &a = read[0][i], &b = read[1][j];
                const float spelling = spelling_likeness(*a.record, *b.record);
                batch.cells.push_back(
                    {spelling, evidence(lexicon, read[0], a, read[1], b, spelling)});
            }
        }
    }
    return batch;
}

}  // namespace fastsim::matcher

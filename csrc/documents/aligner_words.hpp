// The words of a text that the aligner read.
#pragma once

#include "aligner/reading.hpp"
#include "documents/words.hpp"

namespace fastsim::documents {

inline void list_words(const aligner::Weights& weights, const aligner::Reading& reading,
                       Words& words) {
    words.list.resize(reading.size);
    for (size_t i = 0; i < reading.size; ++i) {
        const aligner::Unit& unit = reading.units[i];
        const aligner::Word& word = reading.words[i];
        words.list[i] = {unit.identity, unit.begin, unit.end,
                         word.weight,   word.share, word.topic_share};
    }
    words.vectors = reading.vectors.data();
    words.dimensions = weights.dimensions;
    words.vector_length = weights.vector_length;
    words.has_marks = true;
}

}  // namespace fastsim::documents

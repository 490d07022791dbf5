#include "documents/words.hpp"

#include "matcher/reading.hpp"

namespace fastsim::documents {

void list_words(const matcher::Reading& reading, Words& words) {
    const float per_mass = 1 / reading.sum.mass, per_length = 1 / reading.sum.length;
    words.list.resize(reading.size());
    for (size_t i = 0; i < reading.size(); ++i) {
        const matcher::Unit& unit = reading.units[i];
        const float weight = unit.record->weight;
        words.list[i] = {unit.identity, unit.begin,        unit.end,
                         weight,        weight * per_mass, weight * per_length};
    }
    // A record starts with its vector.
    words.vectors = reinterpret_cast<const int8_t* const*>(reading.records.data());
    words.dimensions = matcher::kDimensions;
    words.vector_length = matcher::kVectorLength;
    words.has_marks = false;
}

}  // namespace fastsim::documents

#include "matcher/reading.hpp"

#include "matcher/languages/unit_reader.hpp"
#include "simd/short_cosines.hpp"

namespace fastsim::matcher {

void Reading::assign(const Translator& translator, const Text& text) {
    translator.read(text, units, origin);
    finish();
}

void Reading::assign(const Reading& whole, size_t first, size_t last) {
    units.assign(whole.units, first, last);
    origin.translator = whole.origin.translator, origin.language = whole.origin.language;
    if (origin.is_foreign()) origin.trigrams.resize(1), count_trigrams(units, origin.trigrams[0]);
    finish();
}

void Reading::finish() {
    static constexpr Record kZeros{};
    const size_t count = size(), room = count + simd::kMostLanes;
    if (records.size() < room) records.resize(room), weights.resize(room);
    const Unit* unit = &units[0];
    const Record** listed = records.data();
    for (size_t i = 0; i < count; ++i) weights[i] = (listed[i] = unit[i].record)->weight;
    std::fill_n(listed + count, simd::kCosineTile, &kZeros);
    std::fill_n(&weights[count], simd::kMostLanes, 0.0f);
    sum = sum_vectors({records.data(), size()}, vector);
}

// The texts take turns, so that each one's records load while the other is read.
void ReadingLayer::analyse_both(const Document& a, Reading& of_a, const Document& b,
                                Reading& of_b) const {
    if (!a.is_ascii() || !b.is_ascii() || !network.synonyms.empty())
        return analyse(a, of_a), analyse(b, of_b);
    const Lexicon& lexicon = network.lexicon;
    of_a.units.start(lexicon, a), of_b.units.start(lexicon, b);
    of_a.units.add_tokens(lexicon, a), of_b.units.add_tokens(lexicon, b);
    of_a.units.finish(lexicon, a), of_b.units.finish(lexicon, b);
    translator.read_again_if_foreign(a, of_a.units, of_a.origin);
    translator.read_again_if_foreign(b, of_b.units, of_b.origin);
    of_a.finish(), of_b.finish();
}

float text_cosine(const Reading& a, const Reading& b) {
    return static_cast<float>(simd::short_dot(a.vector, b.vector, kDimensions)) * kCosineScale;
}

}  // namespace fastsim::matcher

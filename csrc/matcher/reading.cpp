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
    if (records.size() < size() + simd::kCosineTile) records.resize(size() + simd::kCosineTile);
    for (size_t i = 0; i < size(); ++i) records[i] = units[i].record;
    std::fill_n(records.begin() + size(), simd::kCosineTile, &kZeros);
    sum = sum_vectors({records.data(), size()}, vector);
}

float text_cosine(const Reading& a, const Reading& b) {
    return static_cast<float>(simd::short_dot(a.vector, b.vector, kDimensions)) * kCosineScale;
}

}  // namespace fastsim::matcher

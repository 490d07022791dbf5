#include "matcher/reading.hpp"

#include "simd/short_cosines.hpp"

namespace fastsim::matcher {

void Reading::assign(const Translator& translator, const Text& text) {
    static constexpr Record kZeros{};
    translator.read(text, units, origin);
    if (records.size() < size() + simd::kCosineTile) records.resize(size() + simd::kCosineTile);
    for (size_t i = 0; i < size(); ++i) records[i] = units[i].record;
    std::fill_n(records.begin() + size(), simd::kCosineTile, &kZeros);
    sum = sum_vectors({records.data(), size()}, vector);
}

float text_cosine(const Reading& a, const Reading& b) {
    return static_cast<float>(simd::short_dot(a.vector, b.vector, kDimensions)) * kCosineScale;
}

}  // namespace fastsim::matcher

// Unpacks the vector of a glossary entry.

// Writes the record's vector, moved by -3, -1, 1 or 3 steps in each dimension, at the records'
// length. Integers throughout, so every width gives the same bits.
FASTSIM_TARGET inline void offset_vector(const int8_t* record, const Offset& offset, float length,
                                         int8_t* out) {
    constexpr size_t kDimensions = Offset::kDimensions, kBytes = sizeof(Halves);
    alignas(64) uint64_t levels[kDimensions / 8];  // a byte of 0..3 for each dimension
    for (size_t k = 0; k < kDimensions / 8; ++k)
        levels[k] = 2 * kBitsAsBytes.of[offset.signs[k]] + kBitsAsBytes.of[offset.finer_signs[k]];
    const auto kept = static_cast<int16_t>(255 - offset.step);
    const auto step = static_cast<int16_t>(8 * offset.step);
    const auto two_steps = static_cast<int16_t>(2 * step), lowest = static_cast<int16_t>(-3 * step);

    Halves sums[2 * kDimensions / kBytes];  // of the even dimensions of a register, then the odd
    Ints squares{};
    for (size_t v = 0; v < kDimensions / kBytes; ++v) {
        const Halves bytes = load<Halves>(record + v * kBytes);
        const Halves level = load<Halves>(levels + v * kBytes / 8);
        for (size_t odd = 0; odd < 2; ++odd) {
            const SignedHalves own = SignedHalves(odd ? bytes : bytes << 8) >> 8;
            const SignedHalves moved =
                SignedHalves(odd ? level >> 8 : level & 3) * two_steps + lowest;
            const Halves sum = Halves(((own * kept) >> 2) + (moved >> 2));
            squares = add_pair_products(squares, Ints(sum), Ints(sum));
            sums[2 * v + odd] = sum;
        }
    }
    const float doubled = length * 131072 / std::sqrt(static_cast<float>(total_of(squares)) + 1);
    const Halves factor = Halves{} + static_cast<uint16_t>(std::min(doubled, 32767.0f));
    const SignedHalves limit = SignedHalves{} + static_cast<int16_t>(simd::kShortValue);
    for (size_t v = 0; v < kDimensions / kBytes; ++v) {
        SignedHalves values[2];
        for (size_t odd = 0; odd < 2; ++odd) {
            const Halves twice = high_products(sums[2 * v + odd], factor);
            const SignedHalves rounded = larger(SignedHalves(twice + 1) >> 1, -limit);
            values[odd] = rounded < limit ? rounded : limit;
        }
        store(out + v * kBytes, (Halves(values[0]) & 0xFF) | Halves(values[1]) << 8);
    }
}

// Steps between bytes and int16 lanes.

using Bytes = uint8_t FASTSIM_VECTOR(sizeof(Halves));
constexpr size_t kHalfLanes = 2 * kLanes;

FASTSIM_TARGET FASTSIM_INLINE SignedHalves widened(const void* at) {
#if FASTSIM_LANES == 8
    return SignedHalves(_mm256_cvtepi8_epi16(load<__m128i>(at)));
#else
    using Half = int8_t FASTSIM_VECTOR(kHalfLanes);
    return FASTSIM_CONVERT(load<Half>(at), SignedHalves);
#endif
}

// The lanes of `low`, then of `high`, each held to 0..127.
FASTSIM_TARGET FASTSIM_INLINE Bytes activations(SignedHalves low, SignedHalves high) {
#if FASTSIM_LANES == 8
    const __m256i packed = _mm256_packs_epi16(__m256i(low), __m256i(high));
    return Bytes(_mm256_permute4x64_epi64(_mm256_max_epi8(packed, __m256i{}), 0xD8));
#else
    Bytes bytes;
    for (size_t k = 0; k < 2 * kHalfLanes; ++k)
        bytes[k] = uint8_t(std::clamp<int>(k < kHalfLanes ? low[k] : high[k - kHalfLanes], 0, 127));
    return bytes;
#endif
}

FASTSIM_TARGET FASTSIM_INLINE SignedHalves saturated_sum(SignedHalves a, SignedHalves b) {
#if FASTSIM_LANES == 8
    return SignedHalves(_mm256_adds_epi16(__m256i(a), __m256i(b)));
#elif defined(FASTSIM_X86)
    return SignedHalves(_mm_adds_epi16(__m128i(a), __m128i(b)));
#elif defined(FASTSIM_NEON)
    return SignedHalves(vqaddq_s16(int16x8_t(a), int16x8_t(b)));
#else
    for (size_t k = 0; k < kHalfLanes; ++k) a[k] = int16_t(std::clamp(a[k] + b[k], -32768, 32767));
    return a;
#endif
}

FASTSIM_TARGET FASTSIM_INLINE SignedHalves scaled(SignedHalves values, int16_t in_65536ths) {
    return SignedHalves(high_products(Halves(values), Halves{} + uint16_t(in_65536ths)));
}

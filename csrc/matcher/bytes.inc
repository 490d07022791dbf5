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

FASTSIM_TARGET FASTSIM_INLINE Bytes activations(const Ints (&parts)[4]) {
#if FASTSIM_LANES == 8
    const __m256i packed =
        _mm256_packs_epi16(_mm256_packs_epi32(__m256i(parts[0]), __m256i(parts[1])),
                           _mm256_packs_epi32(__m256i(parts[2]), __m256i(parts[3])));
    return Bytes(_mm256_permutevar8x32_epi32(_mm256_max_epi8(packed, __m256i{}),
                                             _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)));
#else
    return activations(narrowed(parts[0], parts[1]), narrowed(parts[2], parts[3]));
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

FASTSIM_TARGET FASTSIM_INLINE SignedHalves scaled(SignedHalves values, SignedHalves in_65536ths) {
    return SignedHalves(high_products(Halves(values), Halves(in_65536ths)));
}

FASTSIM_TARGET FASTSIM_INLINE SignedHalves scaled(SignedHalves values, int16_t in_65536ths) {
    return scaled(values, SignedHalves{} + in_65536ths);
}

template <class Vector>
FASTSIM_TARGET FASTSIM_INLINE Vector smaller(Vector a, Vector b) {
    return a < b ? a : b;
}

// Bit 2k is set if lane k of a comparison's result is.
FASTSIM_TARGET FASTSIM_INLINE uint64_t even_bits(SignedHalves lanes) {
#if FASTSIM_LANES == 8
    return uint32_t(_mm256_movemask_epi8(__m256i(lanes))) & 0x55555555;
#else
    return simd::lane_bits(simd::Bytes(lanes)) & 0x5555;
#endif
}

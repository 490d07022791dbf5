// Vectors of one target's width. No operation mixes lanes, so every width gives the same bits.

constexpr size_t kLanes = FASTSIM_LANES;
using Floats = float FASTSIM_VECTOR(4 * kLanes);
using Ints = int32_t FASTSIM_VECTOR(4 * kLanes);
using SignedHalves = int16_t FASTSIM_VECTOR(4 * kLanes);
using Halves = uint16_t FASTSIM_VECTOR(4 * kLanes);

template <class Vector = Floats>
FASTSIM_TARGET FASTSIM_INLINE Vector load(const void* at) {
    Vector vector;
    std::memcpy(&vector, at, sizeof vector);
    return vector;
}

template <class Vector>
FASTSIM_TARGET FASTSIM_INLINE void store(void* at, Vector vector) {
    std::memcpy(at, &vector, sizeof vector);
}

template <class Vector>
FASTSIM_TARGET FASTSIM_INLINE Vector larger(Vector a, Vector b) {
    return a > b ? a : b;
}

template <class Vector>
FASTSIM_TARGET FASTSIM_INLINE Floats to_floats(Vector vector) {
    return FASTSIM_CONVERT(vector, Floats);
}

FASTSIM_TARGET FASTSIM_INLINE Floats lane_numbers() {
    static constexpr float kNumbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load(kNumbers);
}

FASTSIM_TARGET FASTSIM_INLINE Floats load_int8(const int8_t* at) {
#if FASTSIM_LANES == 16
    return to_floats(Ints(_mm512_maskz_cvtepi8_epi32(0xFFFF, load<__m128i>(at))));
#elif FASTSIM_LANES == 8
    return to_floats(
        Ints(_mm256_cvtepi8_epi32(_mm_loadl_epi64(reinterpret_cast<const __m128i*>(at)))));
#else
    return to_floats(Ints{at[0], at[1], at[2], at[3]});
#endif
}

// Each lane holds two int16 values: sum + a0 * b0 + a1 * b1, wrapping on overflow.
FASTSIM_TARGET FASTSIM_INLINE Ints add_pair_products(Ints sum, Ints a, Ints b) {
#if FASTSIM_LANES == 16
    return Ints(_mm512_dpwssd_epi32(__m512i(sum), __m512i(a), __m512i(b)));
#elif FASTSIM_LANES == 8
    return Ints(_mm256_add_epi32(__m256i(sum), _mm256_madd_epi16(__m256i(a), __m256i(b))));
#elif defined(FASTSIM_X86)
    return Ints(_mm_add_epi32(__m128i(sum), _mm_madd_epi16(__m128i(a), __m128i(b))));
#else
    using Unsigned = uint32_t FASTSIM_VECTOR(16);
#if defined(FASTSIM_NEON)
    const int16x8_t x = int16x8_t(a), y = int16x8_t(b);
    const auto products =
        vpaddq_s32(vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y));
#else
    const Ints low = (Ints(Unsigned(a) << 16) >> 16) * (Ints(Unsigned(b) << 16) >> 16);
    const auto products = Unsigned(low) + Unsigned((a >> 16) * (b >> 16));
#endif
    return Ints(Unsigned(sum) + Unsigned(products));
#endif
}

// The upper halves of the products of int16 values.
FASTSIM_TARGET FASTSIM_INLINE Halves high_products(Halves a, Halves b) {
#if FASTSIM_LANES == 16
    return Halves(_mm512_mulhi_epi16(__m512i(a), __m512i(b)));
#elif FASTSIM_LANES == 8
    return Halves(_mm256_mulhi_epi16(__m256i(a), __m256i(b)));
#elif defined(FASTSIM_X86)
    return Halves(_mm_mulhi_epi16(__m128i(a), __m128i(b)));
#else
    for (size_t k = 0; k < 2 * kLanes; ++k) a[k] = uint16_t(int16_t(a[k]) * int16_t(b[k]) >> 16);
    return a;
#endif
}

// Each int16 lane holds two bytes, of 0..127 in `a` and signed in `b`: sum + a0 * b0 + a1 * b1,
// wrapping on overflow.
FASTSIM_TARGET FASTSIM_INLINE Halves add_byte_products(Halves sum, Halves a, Halves b) {
#if FASTSIM_LANES == 16
    return sum + Halves(_mm512_maddubs_epi16(__m512i(a), __m512i(b)));
#elif FASTSIM_LANES == 8
    return sum + Halves(_mm256_maddubs_epi16(__m256i(a), __m256i(b)));
#else
    using Signed = SignedHalves;
    return sum + (a & 0xFF) * Halves(Signed(b << 8) >> 8) + (a >> 8) * Halves(Signed(b) >> 8);
#endif
}

// The lanes of `low`, then of `high`, each clamped to int16.
FASTSIM_TARGET FASTSIM_INLINE SignedHalves narrowed(Ints low, Ints high) {
#if FASTSIM_LANES == 16
    const __m512i packed = _mm512_packs_epi32(__m512i(low), __m512i(high));
    return SignedHalves(
        _mm512_maskz_permutexvar_epi64(0xFF, __m512i{0, 2, 4, 6, 1, 3, 5, 7}, packed));
#elif FASTSIM_LANES == 8
    return SignedHalves(
        _mm256_permute4x64_epi64(_mm256_packs_epi32(__m256i(low), __m256i(high)), 0xD8));
#else
    SignedHalves result;
    for (size_t k = 0; k < 2 * kLanes; ++k)
        result[k] =
            int16_t(std::clamp<int32_t>(k < kLanes ? low[k] : high[k - kLanes], -32768, 32767));
    return result;
#endif
}

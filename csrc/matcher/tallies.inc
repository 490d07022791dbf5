// Sums over a text's units, which lie in lanes. They are integers, so their order doesn't matter.

using FourInts = int32_t FASTSIM_VECTOR(16);

FASTSIM_TARGET FASTSIM_INLINE SignedHalves places_from(size_t first) {
    static constexpr int16_t kNumbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load<SignedHalves>(kNumbers) + int16_t(first);
}

// Past the text's end they are 0.
FASTSIM_TARGET FASTSIM_INLINE SignedHalves weights_from(const Side& side, size_t first,
                                                        float factor) {
    const float* weights = side.reading->weights.data() + first;
    return narrowed(FASTSIM_CONVERT(load(weights) * factor + 0.5f, Ints),
                    FASTSIM_CONVERT(load(weights + kLanes) * factor + 0.5f, Ints));
}

FASTSIM_TARGET FASTSIM_INLINE void add_products(Ints& sum, SignedHalves a, SignedHalves b) {
    sum = add_pair_products(sum, Ints(a), Ints(b));
}

FASTSIM_TARGET FASTSIM_INLINE FourFloats totals(Ints a, Ints b, Ints c, Ints d) {
#if FASTSIM_LANES == 8
    const __m256i both = _mm256_hadd_epi32(_mm256_hadd_epi32(__m256i(a), __m256i(b)),
                                           _mm256_hadd_epi32(__m256i(c), __m256i(d)));
    const auto sums =
        FourInts(_mm_add_epi32(_mm256_castsi256_si128(both), _mm256_extracti128_si256(both, 1)));
#else
    FourInts sums{};
    for (size_t k = 0; k < kLanes; ++k) sums += FourInts{a[k], b[k], c[k], d[k]};
#endif
    return FASTSIM_CONVERT(sums, FourFloats);
}

FASTSIM_TARGET FASTSIM_INLINE float total(Ints sums) { return totals(sums, sums, sums, sums)[0]; }

// Precondition: no lane is negative.
FASTSIM_TARGET FASTSIM_INLINE int16_t greatest(SignedHalves values) {
#if FASTSIM_LANES == 8
    const __m256i all = __m256i(values);
    const __m128i half =
        _mm_max_epi16(_mm256_castsi256_si128(all), _mm256_extracti128_si256(all, 1));
    return int16_t(~_mm_cvtsi128_si32(_mm_minpos_epu16(~half)));
#else
    int16_t most = 0;
    for (size_t k = 0; k < kHalfLanes; ++k) most = std::max<int16_t>(most, values[k]);
    return most;
#endif
}

// The tallies that need only each unit's cosine with its partner.
struct Gaps {
    static constexpr float kWholeWeight = 8000;  // a greater weight than 4 counts as 4

    FASTSIM_TARGET FASTSIM_INLINE void add(SignedHalves shares, SignedHalves weights,
                                           SignedHalves cosines) {
        const SignedHalves whole = SignedHalves{} + kWholeCosine, twice = cosines + cosines;
        add_products(all, shares, whole);
        add_products(found, shares, cosines);
        add_products(squares, shares, scaled(twice, twice));
        add_products(capped, shares, smaller(twice, whole));
        missing = larger(missing, scaled(weights, whole + whole - twice));
    }

    // Returns the factor that turns a sum of shares times cosines into a mean.
    FASTSIM_TARGET FASTSIM_INLINE float write(Side& own, const Side& other,
                                              float text_cosine) const {
        const FourFloats sums = totals(found, squares, capped, all);
        const float mass = own.reading->sum.mass, to_share = 1 / sums[3];
        const float missed = mass * (1 - sums[0] * to_share);
        const FourFloats parts{mass, mass, missed, float(greatest(missing))};
        const FourFloats wholes{mass + other.reading->sum.mass, mass + 8, missed + 3, kWholeWeight};
        const FourFloats means = sums * to_share, shares = parts / wholes;
        const float tallies[kFastTallyCount] = {means[0],
                                                means[1],
                                                means[2],
                                                shares[0],
                                                shares[1],
                                                shares[2],
                                                std::min(shares[3], 1.0f),
                                                text_cosine};
        std::memcpy(own.tallies, tallies, sizeof tallies);
        return to_share;
    }

    Ints all{}, found{}, squares{}, capped{};
    SignedHalves missing{};
};

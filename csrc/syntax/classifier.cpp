// A row is read in whole vectors, so past its last action; Features leaves room for that.
// At most Features::kCapacity weights are added, so sums fit in 16 bits.
#include "syntax/classifier.hpp"

#include <cstring>

#include "base/compiler.hpp"

#ifdef FASTSIM_X86
#include <immintrin.h>
#endif

namespace fastsim::syntax {
namespace {

constexpr size_t kLanes = Classifier::kLanes;

// With the compiler's vector types, since GCC leaves the plain loop scalar.
template <size_t Vectors>
size_t best_portable(const int8_t* weights, const Features& features, size_t actions) {
    using Bytes = int8_t FASTSIM_VECTOR(kLanes);
    using Sums = int16_t FASTSIM_VECTOR(2 * kLanes);
    Sums sums[Vectors] = {};
    for (const uint32_t offset : features) {
        for (size_t k = 0; k < Vectors; ++k) {
            Bytes row;
            std::memcpy(&row, weights + offset + k * kLanes, kLanes);
            sums[k] += FASTSIM_CONVERT(row, Sums);
        }
    }
    int16_t scores[Vectors * kLanes];
    std::memcpy(scores, sums, sizeof scores);
    return std::max_element(scores, scores + actions) - scores;
}

#ifdef FASTSIM_X86
template <size_t Vectors>
FASTSIM_TARGET_AVX2 size_t best_avx2(const int8_t* weights, const Features& features,
                                     size_t actions) {
    // Each lane holds a constant less the score, as the instruction that reduces finds a minimum.
    // The lanes past the last action start too high to win.
    const __m256i lanes = _mm256_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    const __m256i last = _mm256_set1_epi16(static_cast<int16_t>((actions - 1) % kLanes));
    __m256i costs[Vectors];
    for (__m256i& cost : costs) cost = _mm256_set1_epi16(1 << 13);
    costs[Vectors - 1] |= _mm256_slli_epi16(_mm256_cmpgt_epi16(lanes, last), 15);
    for (const uint32_t offset : features) {
        const auto* row = reinterpret_cast<const __m128i*>(weights + offset);
        for (size_t k = 0; k < Vectors; ++k) {
            costs[k] = _mm256_sub_epi16(costs[k], _mm256_cvtepi8_epi16(_mm_loadu_si128(row + k)));
        }
    }
    __m256i least = costs[0];
    for (size_t k = 1; k < Vectors; ++k) least = _mm256_min_epu16(least, costs[k]);
    least = _mm256_broadcastw_epi16(_mm_minpos_epu16(
        _mm_min_epu16(_mm256_castsi256_si128(least), _mm256_extracti128_si256(least, 1))));
    ActionSet best = 0;
    for (size_t k = 0; k < Vectors; ++k) {
        const __m256i equal = _mm256_cmpeq_epi16(costs[k], least);
        const __m128i bytes =
            _mm_packs_epi16(_mm256_castsi256_si128(equal), _mm256_extracti128_si256(equal, 1));
        best |= static_cast<ActionSet>(_mm_movemask_epi8(bytes)) << k * kLanes;
    }
    return _tzcnt_u64(best);
}
#endif

}  // namespace

Classifier::Classifier(const Arrays& arrays) {
    const Span<int8_t> weights = arrays.get<int8_t>("weights");
    check(weights.size() > kMaxActions && weights.size() <= UINT32_MAX,
          "the number of weights is out of range");
    weights_.assign(weights.begin(), weights.end());
}

template <size_t Vectors>
size_t Classifier::best_in_vectors(const Features& features, size_t actions) const {
#ifdef FASTSIM_X86
    if (simd::has_avx2()) return best_avx2<Vectors>(weights_.data(), features, actions);
#endif
    return best_portable<Vectors>(weights_.data(), features, actions);
}

template size_t Classifier::best_in_vectors<2>(const Features&, size_t) const;
template size_t Classifier::best_in_vectors<3>(const Features&, size_t) const;

}  // namespace fastsim::syntax

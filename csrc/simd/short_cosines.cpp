// Each path works out a tile of four by four in registers, and stores it both ways round.
#include "simd/short_cosines.hpp"

#include <algorithm>

#include "simd/dot.hpp"
#include "simd/level.hpp"
#include "simd/x86.hpp"

namespace fastsim::simd {
namespace {

constexpr size_t kTile = kCosineTile;
constexpr size_t kStripRows = 64;  // of `a`, whose vectors then stay in the first cache

// Each function below fills rows [first, last) of a's matrix, and those columns of b's.

void strip_portable(const CosineSide a, const CosineSide b, size_t first, size_t last, size_t dim,
                    float scale) {
    int32_t dots[kStripRows * kTile];
    for (size_t col = 0; col < b.count; col += kTile) {
        dot_matrix(a.vectors + first, last - first, b.vectors + col, kTile, dim, dots);
        for (size_t row = first; row < last; ++row) {
            for (size_t c = 0; c < kTile; ++c) {
                a.rows[row * a.stride + col + c] = b.rows[(col + c) * b.stride + row] =
                    static_cast<float>(dots[(row - first) * kTile + c]) * scale;
            }
        }
    }
}

#if defined(FASTSIM_X86)

constexpr size_t kUsualDim = 192;

// The instructions multiply unsigned by signed bytes, so a.b is worked out as (a + 64).b - 64.b.

FASTSIM_TARGET_AVX2 FASTSIM_INLINE void store_halves(float* lower, float* upper, __m256 values) {
    _mm_storeu_ps(lower, _mm256_castps256_ps128(values));
    _mm_storeu_ps(upper, _mm256_extractf128_ps(values, 1));
}

// The sums may wrap on the way, since each result fits in int16.
template <size_t kFixedDim>
FASTSIM_TARGET_AVX2 void strip_avx2(const CosineSide a, const CosineSide b, size_t first,
                                    size_t last, size_t dim, float scale) {
    if (kFixedDim) dim = kFixedDim;  // lets the loops be unrolled
    const __m256i bias = _mm256_set1_epi8(64);
    for (size_t col = 0; col < b.count; col += kTile) {
        const int8_t* const right[] = {b.vectors[col], b.vectors[col + 1], b.vectors[col + 2],
                                       b.vectors[col + 3]};
        __m256i excesses[kTile] = {};
        for (size_t k = 0; k < dim; k += 64) {
            for (size_t c = 0; c < kTile; ++c) {
                const __m256i both =
                    _mm256_add_epi8(load32(right[c] + k), load32(right[c] + k + 32));
                excesses[c] = _mm256_add_epi16(excesses[c], _mm256_maddubs_epi16(bias, both));
            }
        }
        const __m256i excess = add_halves(fold_four(excesses), fold_four(excesses));

        for (size_t row = first; row < last; row += kTile) {
            __m256 cosines[2];  // of rows 0 and 2, and of rows 1 and 3
#pragma GCC unroll 2
            for (size_t r = 0; r < 2; ++r) {
                __m256i sums[2][kTile] = {};
#pragma GCC unroll 6
                for (size_t k = 0; k < dim; k += 32) {
                    const __m256i left[] = {
                        _mm256_add_epi8(load32(a.vectors[row + r] + k), bias),
                        _mm256_add_epi8(load32(a.vectors[row + r + 2] + k), bias)};
                    for (size_t c = 0; c < kTile; ++c) {
                        const __m256i column = load32(right[c] + k);
                        for (size_t h = 0; h < 2; ++h) {
                            __m256i& sum = sums[h][c];
                            sum = _mm256_add_epi16(sum, _mm256_maddubs_epi16(left[h], column));
                            asm("" : "+x"(sum));  // or GCC reorders the sums, and spills
                        }
                    }
                }
                const __m256i parts =
                    _mm256_sub_epi16(add_halves(fold_four(sums[0]), fold_four(sums[1])), excess);
                const __m256i dots =
                    _mm256_srai_epi32(_mm256_add_epi16(parts, _mm256_slli_epi32(parts, 16)), 16);
                cosines[r] = _mm256_cvtepi32_ps(dots) * scale;
                float* line = a.rows + (row + r) * a.stride + col;
                store_halves(line, line + 2 * a.stride, cosines[r]);
            }
            const __m256 columns[] = {_mm256_unpacklo_ps(cosines[0], cosines[1]),
                                      _mm256_unpackhi_ps(cosines[0], cosines[1])};
            for (size_t h = 0; h < 2; ++h) {
                float* line = b.rows + (col + 2 * h) * b.stride + row;
                store_halves(
                    line, line + b.stride,
                    _mm256_castpd_ps(_mm256_permute4x64_pd(_mm256_castps_pd(columns[h]), 0xD8)));
            }
        }
    }
}

// Each quarter holds the sums of neighbouring lanes of x, then of y. Every lane fits in int16.
FASTSIM_TARGET_AVX512 FASTSIM_INLINE __m512i add_lanes(__m512i x, __m512i y) {
    return _mm512_madd_epi16(_mm512_packs_epi32(x, y), _mm512_set1_epi16(1));
}

FASTSIM_TARGET_AVX512 FASTSIM_INLINE void store_quarters(float* at, size_t stride, __m512 values) {
    _mm_storeu_ps(at, _mm512_castps512_ps128(values));
    _mm_storeu_ps(at + stride, _mm512_extractf32x4_ps(values, 1));
    _mm_storeu_ps(at + 2 * stride, _mm512_extractf32x4_ps(values, 2));
    _mm_storeu_ps(at + 3 * stride, _mm512_extractf32x4_ps(values, 3));
}

template <size_t kFixedDim>
FASTSIM_TARGET_AVX512 void strip_avx512(const CosineSide a, const CosineSide b, size_t first,
                                        size_t last, size_t dim, float scale) {
    if (kFixedDim) dim = kFixedDim;  // lets b's vectors stay in registers
    const __m512i bias = _mm512_set1_epi8(64);
    const __m512i transposing =
        _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    for (size_t col = 0; col < b.count; col += kTile) {
        __m512i right[kTile][(kFixedDim ? kFixedDim : kMostShortDim) / 64], starts[kTile];
        for (size_t c = 0; c < kTile; ++c) {
            __m512i excess{};
            for (size_t k = 0; k < dim / 64; ++k) {
                right[c][k] = _mm512_loadu_si512(b.vectors[col + c] + 64 * k);
                excess = _mm512_dpbusd_epi32(excess, bias, right[c][k]);
            }
            starts[c] = _mm512_sub_epi32(__m512i{}, excess);
        }
        for (size_t row = first; row < last; row += kTile) {
            __m512i lines[kTile];
#pragma GCC unroll 4
            for (size_t r = 0; r < kTile; ++r) {
                __m512i sums[] = {starts[0], starts[1], starts[2], starts[3]};
                for (size_t k = 0; k < dim / 64; ++k) {
                    const __m512i left =
                        _mm512_add_epi8(_mm512_loadu_si512(a.vectors[row + r] + 64 * k), bias);
                    for (size_t c = 0; c < kTile; ++c)
                        sums[c] = _mm512_dpbusd_epi32(sums[c], left, right[c][k]);
                }
                lines[r] = add_lanes(add_lanes(sums[0], sums[1]), add_lanes(sums[2], sums[3]));
            }
            const __m512i dots =
                add_quarters(add_quarters(lines[0], lines[1]), add_quarters(lines[2], lines[3]));
            const __m512 cosines = _mm512_cvtepi32_ps(dots) * scale;
            store_quarters(a.rows + row * a.stride + col, a.stride, cosines);
            store_quarters(b.rows + col * b.stride + row, b.stride,
                           _mm512_permutexvar_ps(transposing, cosines));
        }
    }
}

#endif

decltype(&strip_portable) strip_function([[maybe_unused]] size_t dim) {
#if defined(FASTSIM_X86)
    const bool usual = dim == kUsualDim;
    if (level() == Level::avx512) return usual ? strip_avx512<kUsualDim> : strip_avx512<0>;
    if (level() == Level::avx2) return usual ? strip_avx2<kUsualDim> : strip_avx2<0>;
#endif
    return strip_portable;
}

}  // namespace

void short_cosines(const CosineSide& a, const CosineSide& b, size_t dim, float scale) {
    const auto fill_strip = strip_function(dim);
    for (size_t first = 0; first < a.count; first += kStripRows)
        fill_strip(a, b, first, std::min(first + kStripRows, a.count), dim, scale);
}

}  // namespace fastsim::simd

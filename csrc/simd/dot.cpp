// Each path fills the matrix in tiles whose sums stay in registers, so a vector is loaded once
// for a tile and not once for a product.
#include "simd/dot.hpp"

#include <algorithm>
#include <array>

#include "simd/level.hpp"
#include "simd/x86.hpp"

#if defined(FASTSIM_NEON)
#include <arm_neon.h>
#endif

namespace fastsim::simd {
namespace {

constexpr size_t kTileCols = 4;

struct Product {
    const int8_t* const* a;
    size_t rows;
    const int8_t* const* b;
    size_t cols;
    int32_t* out;
};

// The vectors of one side of a tile. Past the edge of the matrix the last one repeats.
template <size_t kCount>
FASTSIM_INLINE std::array<const int8_t*, kCount> tile_side(const int8_t* const* vectors,
                                                           size_t first, size_t count) {
    std::array<const int8_t*, kCount> side;
    for (size_t k = 0; k < kCount; ++k) side[k] = vectors[std::min(first + k, count - 1)];
    return side;
}

// Stores a tile, likewise writing the repeats over the last row and column.
template <size_t kRows>
FASTSIM_INLINE void store_tile(const Product& p, size_t row, size_t col, const int32_t* tile) {
    for (size_t r = 0; r < kRows; ++r) {
        int32_t* line = p.out + std::min(row + r, p.rows - 1) * p.cols;
        const int32_t* sums = tile + r * kTileCols;
        if (col + kTileCols <= p.cols) {
            std::copy_n(sums, kTileCols, line + col);
        } else {
            for (size_t c = 0; c < kTileCols; ++c) line[std::min(col + c, p.cols - 1)] = sums[c];
        }
    }
}

// Adds the products of dimensions [begin, end) to the matrix.
void add_portable(const Product& p, size_t begin, size_t end) {
    for (size_t row = 0; row < p.rows; ++row) {
        const int8_t* a = p.a[row];
        for (size_t col = 0; col < p.cols; col += kTileCols) {
            const auto b = tile_side<kTileCols>(p.b, col, p.cols);
            int32_t sums[kTileCols] = {};
            for (size_t k = begin; k < end; ++k) {
                for (size_t c = 0; c < kTileCols; ++c) sums[c] += a[k] * b[c][k];
            }
            for (size_t c = 0; c < std::min(kTileCols, p.cols - col); ++c) {
                p.out[row * p.cols + col + c] += sums[c];
            }
        }
    }
}

// Each function below sets the matrix to the products of as many leading dimensions as its
// registers divide, and returns how many those are.

#if defined(FASTSIM_X86)

using Ints = int32_t FASTSIM_VECTOR(32);  // GCC would spill sums of __m256i

// Each half holds, for each of four registers, the sum of that half.
FASTSIM_TARGET_AVX2 FASTSIM_INLINE __m256i sum_halves(const Ints* sums) {
    return _mm256_hadd_epi32(_mm256_hadd_epi32(__m256i(sums[0]), __m256i(sums[1])),
                             _mm256_hadd_epi32(__m256i(sums[2]), __m256i(sums[3])));
}

// The instruction multiplies unsigned by signed bytes, so a's sign moves to b.
FASTSIM_TARGET_AVX2 size_t set_avx2(const Product p, size_t dim) {
    constexpr size_t kRows = 2;
    dim -= dim % 32;
    const __m256i ones = _mm256_set1_epi16(1);
    for (size_t col = 0; col < p.cols; col += kTileCols) {
        const auto b = tile_side<kTileCols>(p.b, col, p.cols);
        for (size_t row = 0; row < p.rows; row += kRows) {
            const auto a = tile_side<kRows>(p.a, row, p.rows);
            Ints sums[kRows][kTileCols] = {};
            for (size_t k = 0; k < dim; k += 32) {
                for (size_t r = 0; r < kRows; ++r) {
                    const __m256i left = load32(a[r] + k);
                    const __m256i magnitude = _mm256_abs_epi8(left);
                    for (size_t c = 0; c < kTileCols; ++c) {
                        const __m256i right = _mm256_sign_epi8(load32(b[c] + k), left);
                        const __m256i pairs = _mm256_maddubs_epi16(magnitude, right);
                        sums[r][c] += Ints(_mm256_madd_epi16(pairs, ones));
                    }
                }
            }
            const __m256i upper = sum_halves(sums[0]), lower = sum_halves(sums[1]);
            alignas(32) int32_t tile[kRows * kTileCols];
            _mm256_store_si256(reinterpret_cast<__m256i*>(tile),
                               _mm256_add_epi32(_mm256_permute2x128_si256(upper, lower, 0x20),
                                                _mm256_permute2x128_si256(upper, lower, 0x31)));
            store_tile<kRows>(p, row, col, tile);
        }
    }
    return dim;
}

// Each quarter holds, for each of four registers, the sum of that quarter.
FASTSIM_TARGET_AVX512 FASTSIM_INLINE __m512i sum_quarters(const __m512i* sums) {
    const __m512i first = _mm512_add_epi32(_mm512_unpacklo_epi32(sums[0], sums[1]),
                                           _mm512_unpackhi_epi32(sums[0], sums[1]));
    const __m512i second = _mm512_add_epi32(_mm512_unpacklo_epi32(sums[2], sums[3]),
                                            _mm512_unpackhi_epi32(sums[2], sums[3]));
    return _mm512_add_epi32(_mm512_unpacklo_epi64(first, second),
                            _mm512_unpackhi_epi64(first, second));
}

// The instruction multiplies unsigned by signed bytes: a.b = (a + 128).b - 128.b.
FASTSIM_TARGET_AVX512 size_t set_avx512(const Product p, size_t dim) {
    constexpr size_t kRows = 4;
    const __m512i bias = _mm512_set1_epi8(-128);
    const auto present = [dim](size_t k) -> __mmask64 {
        return dim - k >= 64 ? ~uint64_t{0} : (uint64_t{1} << (dim - k)) - 1;
    };
    for (size_t col = 0; col < p.cols; col += kTileCols) {
        const auto b = tile_side<kTileCols>(p.b, col, p.cols);
        __m512i excesses[kTileCols] = {};
        for (size_t k = 0; k < dim; k += 64) {
            for (size_t c = 0; c < kTileCols; ++c) {
                const __m512i right = _mm512_maskz_loadu_epi8(present(k), b[c] + k);
                excesses[c] = _mm512_dpbusd_epi32(excesses[c], bias, right);
            }
        }
        __m512i excess = sum_quarters(excesses);
        excess = add_quarters(excess, excess);
        excess = add_quarters(excess, excess);

        for (size_t row = 0; row < p.rows; row += kRows) {
            const auto a = tile_side<kRows>(p.a, row, p.rows);
            __m512i sums[kRows][kTileCols] = {};
            for (size_t k = 0; k < dim; k += 64) {
                const __mmask64 mask = present(k);
                __m512i right[kTileCols];
                for (size_t c = 0; c < kTileCols; ++c) {
                    right[c] = _mm512_maskz_loadu_epi8(mask, b[c] + k);
                }
                for (size_t r = 0; r < kRows; ++r) {
                    const __m512i left =
                        _mm512_xor_si512(_mm512_maskz_loadu_epi8(mask, a[r] + k), bias);
                    for (size_t c = 0; c < kTileCols; ++c) {
                        sums[r][c] = _mm512_dpbusd_epi32(sums[r][c], left, right[c]);
                    }
                }
            }
            const __m512i biased =
                add_quarters(add_quarters(sum_quarters(sums[0]), sum_quarters(sums[1])),
                             add_quarters(sum_quarters(sums[2]), sum_quarters(sums[3])));
            alignas(64) int32_t tile[kRows * kTileCols];
            _mm512_store_si512(tile, _mm512_sub_epi32(biased, excess));
            store_tile<kRows>(p, row, col, tile);
        }
    }
    return dim;
}

#elif defined(FASTSIM_NEON)

// Two products of values in -127..127 fit in 16 bits.
size_t set_neon(const Product p, size_t dim) {
    constexpr size_t kRows = 4;
    dim -= dim % 16;
    for (size_t col = 0; col < p.cols; col += kTileCols) {
        const auto b = tile_side<kTileCols>(p.b, col, p.cols);
        for (size_t row = 0; row < p.rows; row += kRows) {
            const auto a = tile_side<kRows>(p.a, row, p.rows);
            int32x4_t sums[kRows][kTileCols] = {};
            for (size_t k = 0; k < dim; k += 16) {
                for (size_t r = 0; r < kRows; ++r) {
                    const int8x16_t left = vld1q_s8(a[r] + k);
                    for (size_t c = 0; c < kTileCols; ++c) {
                        const int8x16_t right = vld1q_s8(b[c] + k);
                        const int16x8_t low = vmull_s8(vget_low_s8(left), vget_low_s8(right));
                        sums[r][c] = vpadalq_s16(sums[r][c], vmlal_high_s8(low, left, right));
                    }
                }
            }
            int32_t tile[kRows * kTileCols];
            for (size_t r = 0; r < kRows; ++r) {
                vst1q_s32(tile + r * kTileCols, vpaddq_s32(vpaddq_s32(sums[r][0], sums[r][1]),
                                                           vpaddq_s32(sums[r][2], sums[r][3])));
            }
            store_tile<kRows>(p, row, col, tile);
        }
    }
    return dim;
}

#endif

size_t set_leading(const Product& p, [[maybe_unused]] size_t dim) {
#if defined(FASTSIM_X86)
    if (level() == Level::avx512) return set_avx512(p, dim);
    if (level() == Level::avx2) return set_avx2(p, dim);
#elif defined(FASTSIM_NEON)
    if (level() == Level::neon) return set_neon(p, dim);
#endif
    std::fill_n(p.out, p.rows * p.cols, 0);
    return 0;
}

}  // namespace

void dot_matrix(const int8_t* const* a, size_t rows, const int8_t* const* b, size_t cols,
                size_t dim, int32_t* out) {
    const Product product{a, rows, b, cols, out};
    const size_t done = set_leading(product, dim);
    if (done < dim) add_portable(product, done, dim);
}

}  // namespace fastsim::simd

// Works in rounds: each links every row and column that are each other's best. A row fits in a
// few registers, the free rows and columns are bit sets, and no branch depends on a similarity.
#include "kernels/alignment_avx2.hpp"

#include "simd/level.hpp"

#if defined(FASTSIM_X86)
#include <immintrin.h>

namespace fastsim {
namespace {

constexpr size_t kLanes = 8, kMaxSide = 64;

// The free columns of a matrix, as a mask for each vector of a row.
template <size_t kVectors>
class FreeColumns {
  public:
    FASTSIM_TARGET_AVX2 FASTSIM_INLINE explicit FreeColumns(uint64_t free) {
        const __m256i lane_bits = _mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128);
        for (size_t v = 0; v < kVectors; ++v) {
            const __m256i bits = _mm256_set1_epi32(static_cast<int>(free >> v * kLanes & 0xFF));
            masks_[v] = _mm256_cmpeq_epi32(_mm256_and_si256(bits, lane_bits), lane_bits);
        }
    }

    // Other columns are not read, and come back as NaN, which max and equality both pass over.
    FASTSIM_TARGET_AVX2 FASTSIM_INLINE __m256 load(const float* row, size_t v) const {
        const __m256i others = _mm256_xor_si256(masks_[v], _mm256_set1_epi32(-1));
        return _mm256_or_ps(_mm256_maskload_ps(row + v * kLanes, masks_[v]),
                            _mm256_castsi256_ps(others));
    }

  private:
    __m256i masks_[kVectors];
};

FASTSIM_TARGET_AVX2 FASTSIM_INLINE __m256 max_of_lanes(__m256 x) {
    x = _mm256_max_ps(x, _mm256_permute2f128_ps(x, x, 1));
    x = _mm256_max_ps(x, _mm256_permute_ps(x, 0x4E));
    return _mm256_max_ps(x, _mm256_permute_ps(x, 0xB1));
}

FASTSIM_TARGET_AVX2 FASTSIM_INLINE uint64_t equal_lanes(__m256 x, __m256 y) {
    return static_cast<uint64_t>(_mm256_movemask_ps(_mm256_cmp_ps(x, y, _CMP_EQ_OQ)));
}

template <size_t kVectors>
FASTSIM_TARGET_AVX2 void align_in_rounds(const float* similarity, size_t rows, size_t columns,
                                         float threshold, int32_t* column_of) {
    const __m256 floor = _mm256_set1_ps(threshold);
    uint64_t free_rows = _bzhi_u64(~uint64_t{0}, rows);
    uint64_t free_columns = _bzhi_u64(~uint64_t{0}, columns);
    while (free_rows && free_columns) {
        const FreeColumns<kVectors> free(free_columns);
        __m256 column_best[kVectors];
        for (__m256& best : column_best) best = floor;
        for (uint64_t rest = free_rows; rest; rest &= rest - 1) {
            const float* line = similarity + _tzcnt_u64(rest) * columns;
            for (size_t v = 0; v < kVectors; ++v) {
                column_best[v] = _mm256_max_ps(free.load(line, v), column_best[v]);
            }
        }

        uint64_t claimed = 0;  // columns whose best is an earlier row
        for (uint64_t rest = free_rows; rest; rest &= rest - 1) {
            const uint64_t row = _tzcnt_u64(rest);
            __m256 values[kVectors], row_best = floor;
            for (size_t v = 0; v < kVectors; ++v) {
                values[v] = free.load(similarity + row * columns, v);
                row_best = _mm256_max_ps(values[v], row_best);
            }
            row_best = max_of_lanes(row_best);
            uint64_t best_for_row = 0, best_for_column = 0;
            for (size_t v = 0; v < kVectors; ++v) {
                best_for_row |= equal_lanes(values[v], row_best) << v * kLanes;
                best_for_column |= equal_lanes(values[v], column_best[v]) << v * kLanes;
            }
            const uint64_t link = _blsi_u64(best_for_row) & best_for_column & ~claimed;
            claimed |= best_for_column;
            free_columns ^= link;
            free_rows ^= static_cast<uint64_t>((link != 0) | (best_for_row == 0)) << row;
            column_of[row] = 63 - static_cast<int32_t>(_lzcnt_u64(link));
        }
    }
}

}  // namespace

bool try_align_avx2(const float* similarity, size_t rows, size_t columns, float threshold,
                    int32_t* column_of) {
    if (!simd::has_avx2() || rows > kMaxSide || columns > kMaxSide) return false;
    const auto align = columns <= 2 * kLanes   ? align_in_rounds<2>
                       : columns <= 4 * kLanes ? align_in_rounds<4>
                                               : align_in_rounds<8>;
    align(similarity, rows, columns, threshold, column_of);
    return true;
}

}  // namespace fastsim

#else

bool fastsim::try_align_avx2(const float*, size_t, size_t, float, int32_t*) { return false; }

#endif

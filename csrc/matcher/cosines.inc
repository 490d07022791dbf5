// The cosines of all units with all, none below 0, in int16 and both ways round.

constexpr size_t kTile = simd::kCosineTile;

#if FASTSIM_LANES == 8

using simd::add_halves, simd::fold_four;

FASTSIM_TARGET FASTSIM_INLINE void store_tile(int16_t* at, size_t stride, __m256i tile) {
    const __m128i halves[] = {_mm256_castsi256_si128(tile), _mm256_extracti128_si256(tile, 1)};
    for (size_t h = 0; h < 2; ++h) {
        _mm_storel_epi64(reinterpret_cast<__m128i*>(at + 2 * h * stride), halves[h]);
        _mm_storeh_pi(reinterpret_cast<__m64*>(at + (2 * h + 1) * stride), __m128(halves[h]));
    }
}

// The instruction multiplies unsigned by signed bytes, so a.b is worked out as (a + 64).b - 64.b.
// The sums may wrap on the way, since each result fits in int16.
FASTSIM_TARGET FASTSIM_INLINE void fill_tiles(Side& a, Side& b) {
    const Record *const *rows = a.reading->records.data(), *const *columns =
                                                               b.reading->records.data();
    const size_t row_count = a.size(), column_count = b.size();
    const size_t a_stride = a.stride, b_stride = b.stride;
    int16_t *const of_a = a.cosines_with(0), *const of_b = b.cosines_with(0);
    const __m256i bias = _mm256_set1_epi8(64);
    const __m256i interleaving = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15));
    for (size_t column = 0; column < column_count; column += kTile) {
        const int8_t* right[kTile];
        __m256i excesses[kTile] = {};
        for (size_t c = 0; c < kTile; ++c) {
            right[c] = columns[column + c]->vector;
            for (size_t k = 0; k < kDimensions; k += 64) {
                const __m256i both =
                    _mm256_add_epi8(load<__m256i>(right[c] + k), load<__m256i>(right[c] + k + 32));
                excesses[c] = _mm256_add_epi16(excesses[c], _mm256_maddubs_epi16(bias, both));
            }
        }
        const __m256i folded = fold_four(excesses), twice = add_halves(folded, folded);
        const __m256i excess = _mm256_hadd_epi16(twice, twice);

        for (size_t row = 0; row < row_count; row += kTile) {
            __m256i parts[2];  // of rows 0 and 2, and of rows 1 and 3
#pragma GCC unroll 2
            for (size_t r = 0; r < 2; ++r) {
                __m256i sums[2][kTile] = {};
#pragma GCC unroll 4
                for (size_t k = 0; k < kDimensions; k += 32) {
                    const __m256i left[] = {
                        _mm256_add_epi8(load<__m256i>(rows[row + r]->vector + k), bias),
                        _mm256_add_epi8(load<__m256i>(rows[row + r + 2]->vector + k), bias)};
                    for (size_t c = 0; c < kTile; ++c) {
                        const __m256i part = load<__m256i>(right[c] + k);
                        for (size_t h = 0; h < 2; ++h) {
                            __m256i& sum = sums[h][c];
                            sum = _mm256_add_epi16(sum, _mm256_maddubs_epi16(left[h], part));
                            asm("" : "+x"(sum));  // or GCC reorders the sums, and spills
                        }
                    }
                }
                parts[r] = add_halves(fold_four(sums[0]), fold_four(sums[1]));
            }
            const __m256i dots = _mm256_sub_epi16(_mm256_hadd_epi16(parts[0], parts[1]), excess);
            const __m256i tile = _mm256_max_epi16(dots, __m256i{});
            const __m256i turned = _mm256_permutevar8x32_epi32(
                _mm256_shuffle_epi8(tile, interleaving), _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
            store_tile(of_b + row * b_stride + column, b_stride, tile);
            store_tile(of_a + column * a_stride + row, a_stride, turned);
        }
    }
}

#else

FASTSIM_TARGET inline void fill_tiles(Side& a, Side& b) {
    for (size_t column = 0; column < b.size(); column += kTile) {
        for (size_t row = 0; row < a.size(); row += kTile) {
            const int8_t *left[kTile], *right[kTile];
            for (size_t k = 0; k < kTile; ++k) {
                left[k] = a.reading->records[row + k]->vector;
                right[k] = b.reading->records[column + k]->vector;
            }
            int32_t dots[kTile * kTile];
            simd::dot_matrix(left, kTile, right, kTile, kDimensions, dots);
            for (size_t k = 0; k < kTile * kTile; ++k) {
                const size_t i = row + k / kTile, j = column + k % kTile;
                a.cosines_with(j)[i] = b.cosines_with(i)[j] = std::max<int16_t>(dots[k], 0);
            }
        }
    }
}

#endif

// An unknown string is as near to a unit as their spellings are, if those are alike.
FASTSIM_TARGET inline void allow_for_typos(Side& own, Side& other) {
    const Reading &a = *own.reading, &b = *other.reading;
    for (size_t i = 0; i < a.size(); ++i) {
        if (!a.units[i].is_unknown) continue;
        const Record& unknown = *a.records[i];
        const int least = popcount(unknown.spelling) / 3;  // spares the division
        for (size_t j = 0; j < b.size(); ++j) {
            if (popcount(unknown.spelling & b.records[j]->spelling) <= least) continue;
            const float spelling = spelling_likeness(unknown, *b.records[j]);
            if (spelling < kTypoSpelling) continue;
            int16_t& cosine = own.cosines_with(j)[i];
            cosine = std::max(cosine, int16_t(kTypoCosine * kWholeCosine * spelling));
            other.cosines_with(i)[j] = cosine;
        }
    }
}

FASTSIM_TARGET inline void fill_cosines(Side (&sides)[2]) {
    fill_tiles(sides[0], sides[1]);
    for (size_t s = 0; s < 2; ++s) {
        if (sides[s].reading->units.has_unknown) allow_for_typos(sides[s], sides[1 - s]);
    }
}

// The arithmetic of cosine_scan.cpp. The instructions multiply unsigned by signed bytes, so a.b is
// worked out as (a + 64).b - 64.b. The sums may wrap on the way, since each result fits in int16.
#include "simd/lane_bits.inc"

// Each lane holds four bytes of each side, and the sum of their products in two int16 parts.
FASTSIM_TARGET FASTSIM_INLINE Ints add_quad_products(Ints sum, Ints raised, Ints values) {
#if FASTSIM_LANES == 16
    return Ints(_mm512_dpbusd_epi32(__m512i(sum), __m512i(raised), __m512i(values)));
#else
    sum = Ints(add_byte_products(Halves(sum), Halves(raised), Halves(values)));
#if FASTSIM_LANES == 8
    asm("" : "+x"(sum));  // or GCC reorders the sums, and spills
#endif
    return sum;
#endif
}

using Unsigned = uint32_t FASTSIM_VECTOR(4 * kLanes);

FASTSIM_TARGET FASTSIM_INLINE Ints load_raised(const int8_t* values) {
    using Bytes = uint8_t FASTSIM_VECTOR(4 * kLanes);
    return Ints((load<Bytes>(values) + 64) & 127);
}

FASTSIM_TARGET FASTSIM_INLINE Ints low_halves(Unsigned sums) { return Ints(sums << 16) >> 16; }

FASTSIM_TARGET FASTSIM_INLINE Ints whole_dots(Ints sum, Ints start) {
    const Unsigned joined = kLanes == 16 ? Unsigned(sum) : Unsigned(sum) + (Unsigned(sum) >> 16);
    return low_halves(joined + Unsigned(start));
}

// Tells whether any cosine reaches its query's bound.
FASTSIM_TARGET inline bool fill_tile(const RowTile& rows, const Panel& panel, size_t dim,
                                     TileCosines& out) {
    uint32_t any = 0;
    std::fill_n(out.reached, kScanRows, 0);
    for (size_t first = 0; first < panel.count; first += 2 * kLanes) {
        Ints sums[kScanRows][2] = {};
        const int8_t* packed = panel.packed + 4 * first;
#pragma GCC unroll 2
        for (size_t k = 0; k < dim; k += 4, packed += 4 * kScanQueries) {
            const Ints queries[] = {load<Ints>(packed), load<Ints>(packed + 4 * kLanes)};
#pragma GCC unroll 6
            for (size_t r = 0; r < kScanRows; ++r) {
                const Ints four = Ints{} + load<int32_t>(rows.raised[r] + k);
                sums[r][0] = add_quad_products(sums[r][0], four, queries[0]);
                sums[r][1] = add_quad_products(sums[r][1], four, queries[1]);
            }
        }
#pragma GCC unroll 12
        for (size_t i = 0; i < 2 * kScanRows; ++i) {
            const size_t r = i / 2, at = first + i % 2 * kLanes;
            const Ints dots = whole_dots(sums[r][i % 2], load<Ints>(panel.starts + at));
            const Floats found = to_floats(dots) * (load(panel.scales + at) * rows.scales[r]);
            store(out.cosines[r] + at, found);
            const uint32_t reached = lane_bits(found >= load(panel.least + at)) << at;
            out.reached[r] |= reached, any |= reached;
        }
    }
    return any != 0;
}

// Past the last row, the tile repeats it.
FASTSIM_TARGET inline void load_tile(VectorRows rows, size_t first, RowTile& tile) {
    for (size_t r = 0; r < kScanRows; ++r) {
        const size_t row = std::min(first + r, rows.count - 1);
        for (size_t k = 0; k < rows.dim; k += sizeof(Ints))
            store(tile.raised[r] + k, load_raised(rows.row(row) + k));
        tile.scales[r] = rows.scales[row];
    }
}

// Lane k is the sum of all lanes of sums[k].
FASTSIM_TARGET FASTSIM_INLINE Ints lane_totals(const Ints (&sums)[kLanes]) {
#if FASTSIM_LANES == 8
    __m256i fours[2];
    for (size_t half = 0; half < 2; ++half) {
        const Ints* four = sums + 4 * half;
        fours[half] = _mm256_hadd_epi32(_mm256_hadd_epi32(__m256i(four[0]), __m256i(four[1])),
                                        _mm256_hadd_epi32(__m256i(four[2]), __m256i(four[3])));
    }
    return Ints(_mm256_add_epi32(_mm256_permute2x128_si256(fours[0], fours[1], 0x20),
                                 _mm256_permute2x128_si256(fours[0], fours[1], 0x31)));
#else
    Ints totals{};
    for (size_t row = 0; row < kLanes; ++row) {
        int32_t total = 0;
        for (size_t lane = 0; lane < kLanes; ++lane) total += sums[row][lane];
        totals[row] = total;
    }
    return totals;
#endif
}

// Writes the cosines of one query with the rows, and gives a bit for each that reaches `least`.
// Precondition: kMostLanes divides the number of rows, which is at most 64.
FASTSIM_TARGET inline uint64_t fill_column(const LoneQuery& query, VectorRows rows, float least,
                                           float* cosines) {
    constexpr size_t kBytesAhead = 4096;
    uint64_t reached = 0;
    for (size_t first = 0; first < rows.count; first += kLanes) {
        Ints sums[kLanes] = {};
        for (size_t k = 0; k < rows.dim; k += sizeof(Ints)) {
            const Halves values = load<Halves>(query.values + k);
#pragma GCC unroll 16
            for (size_t r = 0; r < kLanes; ++r) {
                const int8_t* row = rows.row(first + r) + k;
                if (k % 64 == 0) prefetch_line(row + kBytesAhead);
                sums[r] =
                    Ints(add_byte_products(Halves(sums[r]), Halves(load_raised(row)), values));
            }
        }
        for (Ints& sum : sums) sum = add_pair_products(Ints{}, sum, Ints{} + 0x10001);
        const Ints dots = low_halves(Unsigned(lane_totals(sums) + query.start));
        const Floats found = to_floats(dots) * (load(rows.scales + first) * query.scale);
        store(cosines + first, found);
        reached |= uint64_t{lane_bits(found >= least)} << first;
    }
    return reached;
}

FASTSIM_TARGET inline int32_t sum_of_values(const int8_t* values, size_t dim) {
    Halves sums{};
    for (size_t k = 0; k < dim; k += sizeof(Halves))
        sums = add_byte_products(sums, Halves{} + 0x0101, load<Halves>(values + k));
    uint16_t total = 0;
    for (size_t lane = 0; lane < 2 * kLanes; ++lane) total += sums[lane];
    return static_cast<int16_t>(total);
}

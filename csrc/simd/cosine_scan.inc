// The arithmetic of cosine_scan.cpp. The instructions multiply unsigned by signed bytes, so a.b is
// worked out as (a + 64).b - 64.b. The sums may wrap on the way, since each result fits in int16.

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

FASTSIM_TARGET FASTSIM_INLINE Ints whole_dots(Ints sum, Ints start) {
    using Unsigned = uint32_t FASTSIM_VECTOR(4 * kLanes);
    const Unsigned joined = kLanes == 16 ? Unsigned(sum) : Unsigned(sum) + (Unsigned(sum) >> 16);
    return Ints((joined + Unsigned(start)) << 16) >> 16;
}

// Fills cosines[row][query], and tells whether any reaches its query's bound.
FASTSIM_TARGET inline bool fill_tile(const RowTile& rows, const Panel& panel, size_t dim,
                                     float (*cosines)[kScanQueries]) {
    Ints reached{};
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
            store(cosines[r] + at, found);
            reached |= found >= load(panel.least + at);
        }
    }
    int32_t any = 0;
    for (size_t lane = 0; lane < kLanes; ++lane) any |= reached[lane];
    return any != 0;
}

// The arithmetic of coarse.cpp. A code from 0 to 15 stands for itself less 7.5, and a byte holds
// the codes of values k and k + dim / 2.
#include "simd/lane_bits.inc"

// Returns the dot product of the values with what their codes stand for.
FASTSIM_TARGET inline float encode(const int8_t* values, size_t dim, uint8_t* bytes) {
    uint8_t largest = 1;
    for (size_t k = 0; k < dim; ++k)
        largest = std::max(largest, static_cast<uint8_t>(std::abs(values[k])));
    constexpr int kOne = 1 << 11;
    const auto factor = static_cast<int16_t>((8 * kOne - 1) / largest);
    const auto code = [&](size_t k) { return uint16_t(values[k] * factor + 8 * kOne) / kOne; };
    for (size_t k = 0; k < dim / 2; ++k) bytes[k] = uint8_t(code(k) | code(k + dim / 2) << 4);
    int32_t twice = 0;
    for (size_t k = 0; k < dim; ++k) twice += int16_t(2 * code(k) - 15) * int16_t{values[k]};
    return 0.5f * std::max(twice, 1);
}

FASTSIM_TARGET inline void scan_codes(simd::TextVector query, const uint8_t* codes,
                                      const float* scales, size_t count, size_t dim,
                                      float* cosines) {
    constexpr size_t kParts = kCoarseBlock / kLanes, kBytesAhead = 2048;
    const float excess = 7.5f * std::accumulate(query.values, query.values + dim, 0);
    for (size_t row = 0; row < count; row += kCoarseBlock) {
        Ints dots[kParts] = {};
        // The products of 64 values can't overflow the two int16 sums of a lane.
        for (size_t first = 0; first < dim / 2; first += 32) {
            Halves sums[kParts] = {};
#pragma GCC unroll 8
            for (size_t k = first; k < first + 32; k += 4, codes += 4 * kCoarseBlock) {
                prefetch_line(codes + kBytesAhead);
                const Halves low = Halves(Ints{} + load<int32_t>(query.values + k));
                const Halves high = Halves(Ints{} + load<int32_t>(query.values + k + dim / 2));
                for (size_t p = 0; p < kParts; ++p) {
                    const Halves both = load<Halves>(codes + 4 * kLanes * p);
                    sums[p] = add_byte_products(sums[p], both & 0x0F0F, low);
                    sums[p] = add_byte_products(sums[p], both >> 4 & 0x0F0F, high);
                }
            }
            for (size_t p = 0; p < kParts; ++p)
                dots[p] = add_pair_products(dots[p], Ints(sums[p]), Ints{} + 0x10001);
        }
        for (size_t p = 0, at = row; p < kParts; ++p, at += kLanes)
            store(cosines + at, (to_floats(dots[p]) - excess) * (load(scales + at) * query.scale));
    }
}

// Raises best[k] to the values at k, k + pools, and so on. kCoarseBlock divides both counts.
FASTSIM_TARGET inline void pool(const float* values, size_t count, float* best, size_t pools) {
    for (size_t first = 0; first < count; first += pools) {
        for (size_t k = 0; k < std::min(pools, count - first); k += kLanes)
            store(best + k, larger(load(best + k), load(values + first + k)));
    }
}

// The places of the values that reach `least`. They are padded to a whole block.
FASTSIM_TARGET inline void list_rows(const float* values, size_t count, float least,
                                     std::vector<int64_t>& places) {
    for (size_t first = 0; first < count; first += 64) {
        uint64_t bits = 0;
        for (size_t k = 0; k < std::min<size_t>(64, count - first); k += kLanes)
            bits |= uint64_t{lane_bits(load(values + first + k) >= least)} << k;
        for (; bits; bits &= bits - 1) {
            if (const size_t place = first + trailing_zeros(bits); place < count)
                places.push_back(place);
        }
    }
}

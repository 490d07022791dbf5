// The arithmetic of matcher/vectors.hpp.
#include "matcher/bytes.inc"

constexpr size_t kVectorParts = kDimensions / sizeof(Halves);
constexpr size_t kBlock = 64;  // each product rounds down, so long sums go on in int32

// The even bytes and the odd bytes of a vector.
using Sums = SignedHalves[2][kVectorParts];

// With shares that add up to 2^15, a sum is 128 * the mean.
// If they add up to more, `kMayOverflow` holds the sums in range.
template <bool kMayOverflow>
FASTSIM_TARGET FASTSIM_INLINE void sum_block(Span<const Record*> records, float to_share,
                                             Sums& sums) {
    for (size_t k = 0; k < kVectorParts; ++k)
        sums[0][k] = sums[1][k] = SignedHalves{} + int16_t(records.size() / 2);
    for (const Record* record : records) {
        const auto share = int16_t(std::min(int32_t(record->weight * to_share), 32767));
        for (size_t k = 0; k < kVectorParts; ++k) {
            const Halves bytes = load<Halves>(record->vector + k * sizeof(Halves));
            for (size_t odd = 0; odd < 2; ++odd) {
                SignedHalves& sum = sums[odd][k];
                const auto part = scaled(SignedHalves(odd ? bytes & 0xFF00 : bytes << 8), share);
                sum = kMayOverflow ? saturated_sum(sum, part) : sum + part;
            }
        }
    }
}

// Returns what the sums were multiplied by, to fill their range.
FASTSIM_TARGET FASTSIM_NOINLINE inline float sum_blocks(Span<const Record*> records, float mass,
                                                        Sums& sums) {
    const float blocks = static_cast<float>((records.size() + kBlock - 1) / kBlock);
    int16_t values[kDimensions];
    int32_t totals[kDimensions] = {}, most = 1;
    for (size_t first = 0; first < records.size(); first += kBlock) {
        const size_t last = std::min(first + kBlock, records.size());
        sum_block<true>(records.slice(first, last), 32767 * blocks / mass, sums);
        std::memcpy(values, sums, sizeof values);
        for (size_t d = 0; d < kDimensions; ++d) totals[d] += values[d];
    }
    for (const int32_t total : totals) most = std::max(most, std::abs(total));
    const float factor = 4000 / float(most);
    for (size_t d = 0; d < kDimensions; ++d) values[d] = int16_t(float(totals[d]) * factor);
    std::memcpy(sums, values, sizeof values);
    return blocks * factor;
}

// Writes the sum with a length of kVectorLength, or less if it is very short. Returns its length.
FASTSIM_TARGET FASTSIM_INLINE float write_unit_vector(const Sums& sums, int8_t* out) {
    constexpr float kLeastLength = 520;  // for the factor to fit in int16
    Ints squares{};
    for (const auto& half : sums) {
        for (const SignedHalves sum : half)
            squares = add_pair_products(squares, Ints(sum), Ints(sum));
    }
    uint32_t total = 0;
    for (size_t lane = 0; lane < kLanes; ++lane) total += uint32_t(squares[lane]);
    const float length = std::sqrt(float(total));
    const auto factor = int16_t(2 * 65536 * kVectorLength / std::max(length, kLeastLength));
    const SignedHalves most = SignedHalves{} + int16_t{simd::kShortValue};
    for (size_t k = 0; k < kVectorParts; ++k) {
        Halves bytes[2];
        for (size_t odd = 0; odd < 2; ++odd) {
            const SignedHalves value = (scaled(sums[odd][k], factor) + 1) >> 1;
            bytes[odd] = Halves(larger(value < most ? value : most, -most));
        }
        store(out + k * sizeof(Halves), (bytes[0] & 0xFF) | bytes[1] << 8);
    }
    return length;
}

FASTSIM_TARGET inline VectorSum summed_vectors(Span<const Record*> records, int8_t* out) {
    constexpr float kToLength = 1 / (128 * kVectorLength);
    float mass = 0;
    for (const Record* record : records) mass += record->weight;
    if (FASTSIM_UNLIKELY(records.size() > kBlock)) {
        Sums sums;
        const float scale = sum_blocks(records, mass, sums);
        return {mass, write_unit_vector(sums, out) * mass * kToLength / scale};
    }
    Sums sums;
    sum_block<false>(records, 32767 / mass, sums);
    return {mass, write_unit_vector(sums, out) * mass * kToLength};
}

FASTSIM_TARGET inline void blend(Span<const Record*> parts, Record& out) {
    constexpr size_t kRows = 3 * kContextSize, kFirstRow = offsetof(Record, to_left);
    out.weight = std::min(std::max(summed_vectors(parts, out.vector).length, 1e-3f), 16.0f);
    // Even bytes and odd bytes again, in 64ths.
    const auto share = int16_t(60 / parts.size());
    SignedHalves sums[2][kRows / sizeof(Halves)] = {};
    for (const Record* part : parts) {
        for (size_t k = 0; k < kRows / sizeof(Halves); ++k) {
            const char* rows = reinterpret_cast<const char*>(part) + kFirstRow;
            const Halves bytes = load<Halves>(rows + k * sizeof(Halves));
            sums[0][k] += SignedHalves(bytes << 8) >> 8, sums[1][k] += SignedHalves(bytes) >> 8;
        }
    }
    for (size_t k = 0; k < kRows / sizeof(Halves); ++k) {
        const auto even = Halves((sums[0][k] * share + 32) >> 6);
        const auto odd = Halves((sums[1][k] * share + 32) >> 6);
        char* rows = reinterpret_cast<char*>(&out) + kFirstRow;
        store(rows + k * sizeof(Halves), (even & 0xFF) | odd << 8);
    }
}

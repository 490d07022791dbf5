// The arithmetic of matcher/vectors.hpp.

constexpr size_t kVectorParts = kDimensions / sizeof(Halves);

FASTSIM_TARGET inline VectorSum summed_vectors(Span<const Record*> records, int8_t* out) {
    constexpr size_t kBlock = 64;  // each product rounds down, so long sums go on in int32
    float mass = 0;
    for (const Record* record : records) mass += record->weight;

    // Even bytes and odd bytes are summed apart. With shares out of 2^15, a sum is 128 * the mean.
    int32_t totals[2][kDimensions / 2];
    const float blocks = static_cast<float>((records.size() + kBlock - 1) / kBlock);
    const float to_share = 32767 * blocks / mass;
    size_t first = 0;
    do {
        const size_t count = std::min(kBlock, records.size() - first);
        Halves sums[2][kVectorParts];
        for (size_t k = 0; k < kVectorParts; ++k)
            sums[0][k] = sums[1][k] = Halves{} + uint16_t(count / 2);
        for (const Record* record : records.slice(first, first + count)) {
            const Halves share = Halves{} + uint16_t(std::min(record->weight * to_share, 32767.0f));
            for (size_t k = 0; k < kVectorParts; ++k) {
                const Halves bytes = load<Halves>(record->vector + k * sizeof(Halves));
                sums[0][k] += high_products(bytes << 8, share);
                sums[1][k] += high_products(bytes & 0xFF00, share);
            }
        }
        int16_t block[2][kDimensions / 2];
        std::memcpy(block, sums, sizeof block);
        for (size_t odd = 0; odd < 2; ++odd) {
            for (size_t d = 0; d < kDimensions / 2; ++d)
                totals[odd][d] = block[odd][d] + (first ? totals[odd][d] : 0);
        }
    } while ((first += kBlock) < records.size());

    float squares[16] = {}, squared_length = 0;
    for (size_t d = 0; d < kDimensions / 2; d += 16) {
        for (size_t k = 0; k < 16; ++k) {
            const float even = float(totals[0][d + k]), odd = float(totals[1][d + k]);
            squares[k] += even * even + odd * odd;
        }
    }
    for (size_t k = 0; k < 4; ++k)
        squared_length += (squares[k] + squares[k + 4]) + (squares[k + 8] + squares[k + 12]);
    const float length = std::sqrt(std::max(squared_length, 1.0f)), factor = kVectorLength / length;

    uint16_t pairs[kDimensions / 2];
    for (size_t d = 0; d < kDimensions / 2; ++d) {
        // The offset makes the conversion, which rounds towards zero, round to nearest.
        const auto rounded = [&](size_t odd) {
            const int32_t value = int32_t(float(totals[odd][d]) * factor + 256.5f) - 256;
            return int16_t(std::min(std::max(value, -simd::kShortValue), simd::kShortValue));
        };
        const int16_t even = rounded(0), odd = rounded(1);
        pairs[d] = uint16_t((even & 0xFF) | uint16_t(odd) << 8);
    }
    std::memcpy(out, pairs, sizeof pairs);
    return {mass, length * mass / (128 * kVectorLength * blocks)};
}

FASTSIM_TARGET inline void blend(Span<const Record*> parts, Record& out) {
    constexpr size_t kRows = 3 * kContextSize, kFirstRow = offsetof(Record, to_left);
    const float length = summed_vectors(parts, out.vector).length;
    int16_t sums[kRows] = {};
    for (const Record* part : parts) {
        const int8_t* rows = reinterpret_cast<const int8_t*>(part) + kFirstRow;
        for (size_t k = 0; k < kRows; ++k) sums[k] += rows[k];
    }
    const auto share = int16_t(60 / parts.size());
    int8_t* rows = reinterpret_cast<int8_t*>(&out) + kFirstRow;
    for (size_t k = 0; k < kRows; ++k) rows[k] = int8_t(int16_t(sums[k] * share + 32) >> 6);
    out.weight = std::min(std::max(length, 1e-3f), 16.0f);
}

FASTSIM_TARGET inline void contexts(Span<const Record*> records, const Record& edge, int16_t* out) {
    constexpr size_t kHalf = kContextSize / 2;
    using Row = int8_t FASTSIM_VECTOR(kHalf);
    using State = int16_t FASTSIM_VECTOR(2 * kHalf);
// A function would return a vector that is wider than some targets have.
#define FASTSIM_ROW(at) (std::memcpy(&row, at, kHalf), FASTSIM_CONVERT(row, State) * kRowStep)
    Row row;
    State near = FASTSIM_ROW(edge.to_right), far = FASTSIM_ROW(edge.to_right + kHalf);
    for (size_t i = 0; i < records.size(); ++i) {
        const Record& record = *records[i];
        const State first = near + FASTSIM_ROW(record.own);
        const State second = far + FASTSIM_ROW(record.own + kHalf);
        std::memcpy(out + i * kContextSize, &first, sizeof first);
        std::memcpy(out + i * kContextSize + kHalf, &second, sizeof second);
        near = FASTSIM_ROW(record.to_right);
        far += FASTSIM_ROW(record.to_right + kHalf) - (far >> 2);
    }
    near = FASTSIM_ROW(edge.to_left), far = FASTSIM_ROW(edge.to_left + kHalf);
    for (size_t i = records.size(); i--;) {
        State first, second;
        std::memcpy(&first, out + i * kContextSize, sizeof first);
        std::memcpy(&second, out + i * kContextSize + kHalf, sizeof second);
        first += near, second += far;
        first &= ~(first >> 15), second &= ~(second >> 15);
        std::memcpy(out + i * kContextSize, &first, sizeof first);
        std::memcpy(out + i * kContextSize + kHalf, &second, sizeof second);
        near = FASTSIM_ROW(records[i]->to_left);
        far += FASTSIM_ROW(records[i]->to_left + kHalf) - (far >> 2);
    }
#undef FASTSIM_ROW
}

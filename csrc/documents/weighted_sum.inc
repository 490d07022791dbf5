// The arithmetic of weighted_sum().

FASTSIM_TARGET inline float sum_words(const int8_t* const* vectors, const char* weights,
                                      size_t stride, size_t count, size_t dimensions,
                                      int8_t* values) {
    constexpr size_t kStep = 64, kVectors = kStep / kLanes;
    alignas(64) float sum[simd::kMostShortDim];
    // The squares are summed in sixteen chains whatever the width, so that every path rounds alike.
    Floats chains[simd::kMostLanes / kLanes] = {};
    for (size_t d = 0; d < dimensions; d += kStep) {
        Floats sums[kVectors] = {};
        for (size_t i = 0; i < count; ++i) {
            const float weight = load<float>(weights + i * stride);
#pragma GCC unroll 16
            for (size_t v = 0; v < kVectors; ++v)
                sums[v] += load_int8(vectors[i] + d + v * kLanes) * weight;
        }
#pragma GCC unroll 16
        for (size_t v = 0; v < kVectors; ++v) {
            store(sum + d + v * kLanes, sums[v]);
            chains[v % std::size(chains)] += sums[v] * sums[v];
        }
    }
    float squares = 1e-30f;
    for (size_t k = 0; k < simd::kMostLanes; ++k) squares += chains[k / kLanes][k % kLanes];
    return simd::round_vector(sum, std::sqrt(squares), dimensions, values);
}

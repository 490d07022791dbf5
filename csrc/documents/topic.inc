// The arithmetic of topic.cpp.

// The greatest value in each of kKeywordBlock columns, or 0 if that is greater.
FASTSIM_TARGET inline void column_maxima(const float* rows, size_t count, size_t stride,
                                         float* out) {
    constexpr size_t kVectors = Topic::kKeywordBlock / kLanes;
    Floats best[kVectors] = {};
    for (size_t y = 0; y < count; ++y, rows += stride) {
#pragma GCC unroll 12
        for (size_t v = 0; v < kVectors; ++v) best[v] = larger(best[v], load(rows + v * kLanes));
    }
    for (size_t v = 0; v < kVectors; ++v) store(out + v * kLanes, best[v]);
}

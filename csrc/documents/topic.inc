// The arithmetic of topic.cpp.

// The greatest value in each of the kMostKeywords columns, or 0 if that is greater.
FASTSIM_TARGET inline void column_maxima(const float* rows, size_t count, float* out) {
    constexpr size_t kVectors = Topic::kMostKeywords / kLanes;
    Floats best[kVectors] = {};
    for (size_t y = 0; y < count; ++y, rows += Topic::kMostKeywords) {
#pragma GCC unroll 24
        for (size_t v = 0; v < kVectors; ++v) best[v] = larger(best[v], load(rows + v * kLanes));
    }
    for (size_t v = 0; v < kVectors; ++v) store(out + v * kLanes, best[v]);
}

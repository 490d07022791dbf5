// The arithmetic of features/fast.cpp. A word's gap is 1 less its best similarity, within 0..1.

FASTSIM_TARGET inline void find_gaps(const Matches& own, size_t others) {
    for (size_t x = 0; x < own.size(); x += simd::kMostLanes) {
        Floats best[simd::kMostLanes / kLanes] = {};
        for (size_t y = 0; y < others; ++y) {
            for (size_t v = 0; v < std::size(best); ++v)
                best[v] = larger(load(own.similarity + y * own.stride + x + v * kLanes), best[v]);
        }
        for (size_t v = 0; v < std::size(best); ++v)
            store(own.unmatched + x + v * kLanes, larger(1 - best[v], Floats{}));
    }
}

// Writes kSideWidth values, and returns the cosine of the two texts' vectors.
FASTSIM_TARGET inline float pool_gaps(const Matches& own, float* out) {
    const Reading& text = *own.reading;
    float topic = 0, gaps = 0, squares = 0, worst = 0, numbers = 0, names = 0;
    Floats traits[kTraits / kLanes] = {};
    for (size_t x = 0; x < text.size; ++x) {
        const Word& word = text.words[x];
        const float gap = own.unmatched[x], part = word.share * gap;
        // The flags serve as factors, since a branch on them would be mispredicted.
        static_assert(Unit::kNumber == 1 && Unit::kName == 2);
        const auto flags = static_cast<int32_t>(text.units[x].flags);
        topic += word.topic_share * own.to_other_text[x];
        gaps += part;
        squares += part * gap;
        worst = std::max(worst, word.weight * gap);
        numbers += gap * static_cast<float>(flags & 1);
        names += part * static_cast<float>(flags >> 1 & 1);
        const auto* context = reinterpret_cast<const int8_t*>(word.context);
        for (size_t v = 0; v < std::size(traits); ++v)
            traits[v] += (load_int8(context + v * kLanes) - 64) * gap;
    }
    const float measures[std::size(kSideColumns)] = {
        gaps,
        squares,
        squeezed(worst),
        squeezed(gaps * text.mass),
        squeezed(numbers),
        names,
        own.weight_column(),
        own.length_column()};
    std::memcpy(out, measures, sizeof measures);
    for (size_t v = 0; v < std::size(traits); ++v)
        store(out + std::size(measures) + v * kLanes, traits[v] / (larger(traits[v], -traits[v]) + 64));
    return topic;
}

FASTSIM_TARGET inline void measure_gaps(const Matches* sides, float* row) {
    float topics[2], pooled[2][kSideWidth];
    for (int s : {0, 1}) find_gaps(sides[s], sides[!s].size());
    for (int s : {0, 1}) topics[s] = pool_gaps(sides[s], pooled[s]);
    row[0] = (topics[0] + topics[1]) / 2;
    for (size_t k = 0; k < kSideWidth; ++k) {
        row[1 + k] = std::min(pooled[0][k], pooled[1][k]);
        row[1 + kSideWidth + k] = std::max(pooled[0][k], pooled[1][k]);
    }
}

// The score of `fast`: how far each word is from its nearest one, and what kinds of word are far.

FASTSIM_TARGET FASTSIM_INLINE void measure_gaps(Side& own, const Side& other, FastInputs& out) {
    constexpr size_t kParts = kContextSize / kHalfLanes;
    const size_t size = own.size(), others = other.size(), stride = own.stride;
    int16_t* nearest = own.partners.data();
    for (size_t first = 0; first < size; first += kHalfLanes) {
        const int16_t* row = own.cosines_with(0) + first;
        SignedHalves most{};
        for (size_t j = 0; j < others; ++j, row += stride)
            most = larger(most, load<SignedHalves>(row));
        store(nearest + first, most);
    }
    Gaps gaps;
    SignedHalves highest[kParts] = {};
    for (size_t i = 0; i < size; ++i) {
        const Record& record = *own.reading->records[i];
        gaps.add(record.weight, float(nearest[i]) * kCosineScale);
        const auto gap = int16_t(std::max(kWholeCosine - nearest[i], 0));
        for (size_t p = 0; p < kParts; ++p)
            highest[p] = larger(highest[p], scaled(widened(record.own + p * kHalfLanes) * 8, gap));
    }
    gaps.write(own, other);
    for (size_t p = 0; p < kParts; p += 2) {
        store(out.highest + p * kHalfLanes,
              activations((highest[p] + 1) >> 1, (highest[p + 1] + 1) >> 1));
    }
}

FASTSIM_TARGET inline float score_gaps(const Network& network, Side (&sides)[2]) {
    fill_cosines(sides);
    note_text_cosine(sides);
    FastInputs texts[3];
    for (size_t s = 0; s < 2; ++s) measure_gaps(sides[s], sides[1 - s], texts[s]);
    float outputs[2][kCoveredLogit];
    run_head(network.fast_head, sides, texts, outputs);
    return held_score(outputs[0][kHalfScore] + outputs[1][kHalfScore],
                      outputs[0][kHalfSameLogit] + outputs[1][kHalfSameLogit]);
}

// The score of `fast`: how far each word is from its nearest one, and what kinds of word are far.

FASTSIM_TARGET FASTSIM_INLINE void measure_gaps(Side& own, const Side& other, float text_cosine,
                                                FastInputs& out) {
    constexpr size_t kParts = kContextSize / kHalfLanes;
    const size_t size = own.size(), others = other.size(), stride = own.stride;
    const SignedHalves whole = SignedHalves{} + kWholeCosine;
    int16_t* distances = own[Row::kCosines];
    Gaps gaps;
    for (size_t first = 0; first < size; first += kHalfLanes) {
        const int16_t* row = own.cosines_with(0) + first;
        SignedHalves most{};
        for (size_t j = 0; j < others; ++j, row += stride)
            most = larger(most, load<SignedHalves>(row));
        most = smaller(most, whole);
        gaps.add(weights_from(own, first, kWholeShare / own.reading->sum.mass),
                 weights_from(own, first, Gaps::kWholeWeight), most);
        store(distances + first, (whole - most) >> 6);
    }
    gaps.write(own, other, text_cosine);
    const Record* const* records = own.reading->records.data();
    SignedHalves highest[kParts] = {};
    for (size_t i = 0; i < size; ++i) {
        for (size_t p = 0; p < kParts; ++p)
            highest[p] =
                larger(highest[p], widened(records[i]->own + p * kHalfLanes) * distances[i]);
    }
    for (size_t p = 0; p < kParts; p += 2) {
        store(out.highest + p * kHalfLanes,
              activations((highest[p] + 128) >> 8, (highest[p + 1] + 128) >> 8));
    }
}

FASTSIM_TARGET inline float score_gaps(const Network& network, Side (&sides)[2]) {
    fill_cosines(sides);
    const float cosine = text_cosine(*sides[0].reading, *sides[1].reading);
    FastInputs texts[3];
    for (size_t s = 0; s < 2; ++s) measure_gaps(sides[s], sides[1 - s], cosine, texts[s]);
    float outputs[2][kCoveredLogit];
    run_head(network.fast_head, sides, texts, outputs);
    return held_score(outputs[0][kHalfScore] + outputs[1][kHalfScore],
                      outputs[0][kHalfSameLogit] + outputs[1][kHalfSameLogit]);
}

// Judges the cases of a pair, and runs the head on the verdicts.

// The verdicts on one text's words.
struct Pool {
    static constexpr size_t kHalf = kVerdictSize / 2, kParts = kHalf / kHalfLanes;

    FASTSIM_TARGET FASTSIM_INLINE void add(const uint8_t* verdict, int16_t share) {
        for (size_t p = 0; p < kParts; ++p) {
            highest[p] = larger(highest[p], load<Bytes>(verdict + p * sizeof(Bytes)));
            sums[p] = saturated_sum(sums[p], widened(verdict + p * kHalfLanes));
            sums[kParts + p] += scaled(widened(verdict + kHalf + p * kHalfLanes) << 8, share);
        }
    }

    FASTSIM_TARGET FASTSIM_INLINE void write(TextInputs& out) {
        std::memcpy(out.highest, highest, sizeof highest);
        for (size_t p = 0; p < kParts; ++p) {
            sums[p] = ((sums[p] >> 1) + 1) >> 1;
            sums[kParts + p] = (sums[kParts + p] + 32) >> 6;
        }
        for (size_t p = 0; p < kParts; ++p)
            store(out.pooled + p * sizeof(Bytes), activations(sums[2 * p], sums[2 * p + 1]));
    }

    Bytes highest[kParts] = {};
    SignedHalves sums[2 * kParts] = {};
};

FASTSIM_TARGET inline void judge(const Network& network, Case* first, Case* last) {
    for (Case* open = first; open != last; ++open) {
        run_dense<sizeof(WordInputs)>(network.first_judge, &open->inputs, open->hidden,
                                      network.evidence_sums.of_byte(0, open->evidence),
                                      network.evidence_sums.of_byte(1, open->evidence));
    }
    for (Case* open = first; open != last; ++open)
        run_dense<kVerdictSize>(network.second_judge, open->hidden, open->verdict);
}

FASTSIM_TARGET inline Answers answer(const Network& network, Side (&sides)[2], Case* cases) {
    const Lexicon& lexicon = network.lexicon;
    const size_t firm_links = match(sides);
    const float cosine = text_cosine(*sides[0].reading, *sides[1].reading);
    Case* bounds[3] = {cases};
    for (size_t s = 0; s < 2; ++s)
        bounds[s + 1] = list_cases(lexicon, sides[s], sides[1 - s], firm_links, cosine, bounds[s]);
    for (Side& side : sides) sum_contexts(side, lexicon[kEdge]);
    for (size_t s = 0; s < 2; ++s)
        complete_cases(lexicon, sides[s], sides[1 - s], bounds[s], bounds[s + 1]);
    judge(network, bounds[0], bounds[2]);

    alignas(64) TextInputs texts[3];
    for (size_t s = 0; s < 2; ++s) {
        Pool pool;
        for (const Case* closed = bounds[s]; closed != bounds[s + 1]; ++closed)
            pool.add(closed->verdict, closed->share);
        pool.write(texts[s]);
    }
    float outputs[2][kHeadOutputs];
    run_head(network.head, sides, texts, outputs);
    const float same_logit = outputs[0][kHalfSameLogit] + outputs[1][kHalfSameLogit];
    return {held_score(outputs[0][kHalfScore] + outputs[1][kHalfScore], same_logit),
            same_logit,
            {outputs[0][kCoveredLogit], outputs[1][kCoveredLogit]}};
}

// Judges the units that lack an equal partner in an equal place, and runs the head on the verdicts.
#include "matcher/layers.inc"
#include "matcher/matching.inc"
#include "simd/short_dot.inc"

constexpr size_t kJudgedAtOnce = 16;

FASTSIM_TARGET FASTSIM_INLINE int16_t activation(float value) {
    return int16_t(std::min(value, 16.0f) * kOne);
}

FASTSIM_TARGET FASTSIM_INLINE float cosine_of(const int8_t* a, const int8_t* b) {
    return float(wrapping_dot(a, b, kDimensions)) * kCosineScale;
}

FASTSIM_TARGET FASTSIM_INLINE void describe(const Lexicon& lexicon, Side& own, Side& other,
                                            ptrdiff_t i, WordInputs& out) {
    const Reading &a = *own.reading, &b = *other.reading;
    const Link& link = own.link(i);
    const ptrdiff_t j = link.partner;
    const Unit &unit = a.units[i], &partner = b.units[j];
    for (size_t k = 0; k < kContextSize; k += 2 * kLanes) {
        const auto x = load<SignedHalves>(a.context(i) + k), y = load<SignedHalves>(b.context(j) + k);
        store(out.context + k, x);
        store(out.partners_context + k, y);
        store(out.difference + k, larger(x - y, y - x));
    }
    const float spelling = spelling_likeness(*unit.record, *partner.record);
    int16_t* measures = out.measures;
    measures[kCosine] = int16_t(link.cosine * kOne);
    measures[kCosineBefore] = int16_t(own.row(i - 1)[j - 1] * kOne);
    measures[kCosineAfter] = int16_t(own.row(i + 1)[j + 1] * kOne);
    measures[kBestBefore] = int16_t(own.link(i - 1).cosine * kOne);
    measures[kBestAfter] = int16_t(own.link(i + 1).cosine * kOne);
    measures[kPartnersBest] = int16_t(other.link(j).cosine * kOne);
    measures[kIsMutual] = (other.link(j).partner == i) * kOne;
    measures[kFollows] = (own.link(i - 1).partner + 1 == j) * kOne;
    measures[kLeads] = (own.link(i + 1).partner == j + 1) * kOne;
    measures[kCrossedBefore] = link.crossed_before * (kOne / 2);
    measures[kCrossedAfter] = link.crossed_after * (kOne / 2);
    measures[kRemainderCosine] = int16_t(cosine_of(unit.record->vector, other.remainder) * kOne);
    measures[kSpelling] = int16_t(spelling * kOne);
    measures[kIsCapital] = unit.is_capital * kOne;
    measures[kPartnerIsCapital] = partner.is_capital * kOne;
    measures[kWeight] = int16_t(unit.record->weight * kOne);
    const uint16_t bits = evidence(lexicon, a.units, unit, b.units, partner, spelling);
    static constexpr uint16_t kBits[] = {1,   2,   4,    8,    16,   32,   64,    128,
                                         256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    for (size_t k = 0; k < kEvidenceBits; ++k) out.evidence[k] = bits & kBits[k] ? kOne : 0;
}

// The verdicts on one text's words.
struct Pool {
    static constexpr size_t kHalf = kVerdictSize / 2;

    FASTSIM_TARGET FASTSIM_INLINE void add(const int16_t* verdict, float share) {
        for (size_t k = 0; k < kVerdictSize; k += 2 * kLanes)
            store(highest + k, larger(load<SignedHalves>(highest + k), load<SignedHalves>(verdict + k)));
        for (size_t k = 0; k < kHalf; ++k) sums[k] += verdict[k];
        for (size_t k = 0; k < kHalf; ++k) means[k] += float(verdict[kHalf + k]) * share;
    }

    FASTSIM_TARGET FASTSIM_INLINE void write(TextInputs& out) const {
        std::memcpy(out.highest, highest, sizeof highest);
        for (size_t k = 0; k < kHalf; ++k) {
            out.pooled[k] = int16_t(std::min(sums[k] >> 2, kMostActivation));
            out.pooled[kHalf + k] = int16_t(means[k]);
        }
    }

    int16_t highest[kVerdictSize] = {};
    int32_t sums[kHalf] = {};
    float means[kHalf] = {};
};

FASTSIM_TARGET inline void judge_text(const Network& network, Side& own, Side& other,
                                      TextInputs& out) {
    const Reading& reading = *own.reading;
    const ptrdiff_t size = reading.size();
    const float mass = reading.sum.mass, to_share = 1 / mass;
    float cosines = 0, squares = 0, judged_mass = 0, crossed = 0, most_missing = 0;
    size_t judged = 0;
    Pool pool;
    for (ptrdiff_t i = 0; i < size;) {
        ptrdiff_t places[kJudgedAtOnce + 1];
        size_t count = 0;
        for (; i < size && count < kJudgedAtOnce; ++i) {
            const Link &link = own.link(i), &before = own.link(i - 1), &after = own.link(i + 1);
            const bool is_settled = link.is_equal & before.is_equal & after.is_equal &
                                    (before.partner + 1 == link.partner) &
                                    (after.partner == link.partner + 1);
            const float weight = reading.records[i]->weight, found = weight * link.cosine;
            cosines += found, squares += found * link.cosine;
            crossed += weight * float((link.crossed_before | link.crossed_after) != 0);
            most_missing = std::max(most_missing, weight - found);
            places[count] = i;
            count += !is_settled;
        }
        // All are described first, so that the layers don't wait on these narrow stores.
        alignas(64) WordInputs words[kJudgedAtOnce];
        for (size_t k = 0; k < count; ++k) describe(network.lexicon, own, other, places[k], words[k]);
        if (count % 2) words[count] = {};
        Activations space;
        for (size_t k = 0; k < count; k += 2) {
            const int16_t* verdicts = run_layers(network.judge, words + k, space);
            for (size_t r = 0; r < 2 && k + r < count; ++r) {
                const float weight = reading.records[places[k + r]]->weight;
                pool.add(verdicts + r * kWidestLayer, weight * to_share);
                judged_mass += weight;
            }
        }
        judged += count;
    }
    out = {};
    pool.write(out);
    int16_t* tallies = out.tallies;
    tallies[kMeanCosine] = activation(cosines * to_share);
    tallies[kMeanSquaredCosine] = activation(squares * to_share);
    tallies[kEqualShare] = activation(1 - own.remainder_mass * to_share);
    tallies[kJudgedShare] = activation(judged_mass * to_share);
    tallies[kCrossedShare] = activation(crossed * to_share);
    tallies[kMassShare] = activation(mass / (mass + other.reading->sum.mass));
    tallies[kSize] = activation(mass / (mass + 8));
    tallies[kMissing] = activation(std::max(mass - cosines, 0.0f) / 4);
    tallies[kMostMissing] = activation(most_missing);
    tallies[kRemainderMass] = activation(own.remainder_mass / 4);
    tallies[kJudgedCount] = activation(float(judged) / 16);
}

FASTSIM_TARGET inline Answers answer(const Network& network, Comparison& pair) {
    Side &a = pair.sides[0], &b = pair.sides[1];
    alignas(64) TextInputs texts[4];  // (a, b), then (b, a)
    judge_text(network, a, b, texts[0]);
    judge_text(network, b, a, texts[1]);
    const int16_t whole = activation(cosine_of(a.reading->vector, b.reading->vector));
    const int16_t remainders = activation(cosine_of(a.remainder, b.remainder));
    for (size_t s = 0; s < 2; ++s) {
        texts[s].tallies[kTextCosine] = whole, texts[s].tallies[kRemaindersCosine] = remainders;
        texts[3 - s] = texts[s];
    }
    Activations space;
    const int16_t* hidden = run_layers(network.head, texts, space);
    float outputs[2][kHeadOutputs];
    for (size_t s = 0; s < 2; ++s) {
        for (size_t output = 0; output < kHeadOutputs; ++output) {
            float sums[8] = {};
            for (size_t at = 0; at < network.outputs.columns; at += 8) {
                for (size_t k = 0; k < 8; ++k) {
                    sums[k] += float(hidden[s * kWidestLayer + at + k]) *
                               network.outputs.row(output)[at + k];
                }
            }
            const float sum = ((sums[0] + sums[4]) + (sums[1] + sums[5])) +
                              ((sums[2] + sums[6]) + (sums[3] + sums[7]));
            outputs[s][output] = sum / kOne + network.output_bias[output];
        }
    }
    return {outputs[0][kHalfScore] + outputs[1][kHalfScore],
            outputs[0][kHalfSameLogit] + outputs[1][kHalfSameLogit],
            {outputs[0][kCoveredLogit], outputs[1][kCoveredLogit]}};
}

// Judges the units that lack an equal partner in an equal place, and runs the head on the verdicts.

// Units that wait for the judge. All are described before any is judged, so that the layers don't
// wait on narrow stores.
struct Docket {
    static constexpr size_t kMost = 32;

    alignas(64) WordInputs words[kMost + 1];
    int16_t shares[kMost + 1];  // of their text's weight, out of 2^15
    uint8_t sides[kMost + 1];
    size_t count = 0;
};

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

FASTSIM_TARGET inline void judge(const Network& network, Docket& docket, Pool (&pools)[2]) {
    const size_t count = docket.count;
    alignas(64) uint8_t hidden[Docket::kMost + 1][kVerdictSize];
    alignas(64) uint8_t verdicts[Docket::kMost + 1][kVerdictSize];
    docket.words[count] = {};
    for (size_t k = 0; k < count; k += 2) {
        run_dense(network.first_judge, {&docket.words[k], &docket.words[k + 1]},
                  {hidden[k], hidden[k + 1]});
    }
    for (size_t k = 0; k < count; k += 2)
        run_dense(network.second_judge, {hidden[k], hidden[k + 1]}, {verdicts[k], verdicts[k + 1]});
    for (size_t k = 0; k < count; ++k) pools[docket.sides[k]].add(verdicts[k], docket.shares[k]);
    docket.count = 0;
}

FASTSIM_TARGET FASTSIM_INLINE float to_remainder(const Side& own, const Side& other, size_t i) {
    return std::min(float(own.to_remainder[i]) * other.remainder_scale, 1.0f);
}

FASTSIM_TARGET FASTSIM_INLINE void describe(const Lexicon& lexicon, Side& own, const Side& other,
                                            ptrdiff_t i, WordInputs& __restrict out) {
    const Units &a = own.reading->units, &b = other.reading->units;
    const Link *link = &own.link(i), &back = other.link(link->partner);
    const ptrdiff_t j = link->partner;
    const Unit &unit = a[i], &partner = b[j];
    for (size_t k = 0; k < kContextSize; k += sizeof(Bytes)) {
        const auto x = load<Bytes>(&own.contexts[i * kContextSize + k]);
        const auto y = load<Bytes>(&other.contexts[j * kContextSize + k]);
        store(out.context + k, x);
        store(out.partners_context + k, y);
        store(out.difference + k, larger(x, y) - (x < y ? x : y));
    }
    // At an edge, the cosine is 1 if both units are at it, and else 0.
    const int firsts = (i == 0) + (j == 0);
    const int lasts = (size_t(i + 1) == a.size()) + (size_t(j + 1) == b.size());
    const int before = own.cosines_with(j - 1)[i - 1] * !firsts + kWholeCosine * (firsts >> 1);
    const int after = own.cosines_with(j + 1)[i + 1] * !lasts + kWholeCosine * (lasts >> 1);
    const float spelling = spelling_likeness(*unit.record, *partner.record);
    const float fractions[] = {link->cosine,
                               float(before) * kCosineScale,
                               float(after) * kCosineScale,
                               link[-1].cosine,
                               link[1].cosine,
                               back.cosine,
                               to_remainder(own, other, i),
                               spelling};
    uint8_t* measures = out.measures;
    for (size_t k = 0; k < kIsMutual; ++k)
        measures[k] = uint8_t(int32_t(fractions[k] * (2 * kOne) + 0.5f) & 127);
    measures[kIsMutual] = (back.partner == i) * kOne;
    measures[kFollows] = (link[-1].partner + 1 == j) * kOne;
    measures[kLeads] = (link[1].partner == j + 1) * kOne;
    measures[kCrossedBefore] = link->crossed_before * (kOne / 2);
    measures[kCrossedAfter] = link->crossed_after * (kOne / 2);
    measures[kIsCapital] = unit.is_capital * kOne;
    measures[kPartnerIsCapital] = partner.is_capital * kOne;
    measures[kWeight] = uint8_t(std::min(int32_t(unit.record->weight * kOne + 0.5f), 127));

    const uint16_t bits = evidence(lexicon, a, unit, b, partner, spelling);
    for (size_t half = 0; half < 2; ++half) {
        // Byte k keeps bit k, which a carry then brings to one place.
        const uint64_t kept = (bits >> 8 * half & 0xFF) * 0x0101010101010101u & 0x8040201008040201u;
        const uint64_t ones = ((kept + 0x7F7F7F7F7F7F7F7Fu) & 0x8080808080808080u) / (128 / kOne);
        std::memcpy(out.evidence + 8 * half, &ones, 8);
    }
}

// Where the firm links end in each text. Past 64 units, places are counted coarsely.
struct FirmPlaces {
    FASTSIM_TARGET FASTSIM_INLINE explicit FirmPlaces(const Side (&sides)[2]) {
        for (size_t s = 0; s < 2; ++s) {
            while ((sides[s].size() - 1) >> shifts[s] >= 64) ++shifts[s];
        }
        const Link *links = &sides[0].link(0), *backs = &sides[1].link(0);
        for (size_t i = 0, size = sides[0].size(); i < size; ++i) {
            const uint32_t j = links[i].partner;
            const uint64_t is_firm = (links[i].cosine >= kFirmCosine) & (backs[j].partner == i);
            bits[0] |= is_firm << (i >> shifts[0]), bits[1] |= is_firm << (j >> shifts[1]);
        }
    }

    uint64_t bits[2] = {};
    int shifts[2] = {};
};

// Counts the firm links that cross each link, and lists the units to judge. Returns their number.
FASTSIM_TARGET FASTSIM_INLINE size_t find_unsettled(Side& own, const Side& other, uint64_t firm,
                                                    int shift, int16_t* places) {
    const Record* const* records = own.reading->records.data();
    const size_t size = own.size();
    Link* links = &own.link(0);
    const Link* backs = &other.link(0);
    uint64_t passed = 0;
    size_t count = 0, runs = 0;
    float judged = 0, crossed = 0, mutual = 0, remainders = 0;
    for (size_t i = 0; i < size; ++i) {
        Link& link = links[i];
        const int place = int(link.partner >> shift);
        const int before = popcount(passed >> place >> 1);
        const int after = popcount(firm & ~passed & ((uint64_t{1} << place) - 1));
        const bool is_mutual = backs[link.partner].partner == i, is_crossed = before | after;
        const bool is_judged = !(link.is_equal & is_mutual) | is_crossed;
        passed |= uint64_t(is_mutual & (link.cosine >= kFirmCosine)) << place;
        const float weight = records[i]->weight;
        judged += weight * float(is_judged), crossed += weight * float(is_crossed);
        mutual += weight * link.cosine * float(is_mutual);
        remainders += float(own.unequal_weights[i]) * to_remainder(own, other, i);
        runs += link.is_equal & ((&link)[-1].partner + 1 == link.partner);
        link.crossed_before = uint8_t(std::min(before, kMostCrossed));
        link.crossed_after = uint8_t(std::min(after, kMostCrossed));
        places[count] = int16_t(i);
        count += is_judged;
    }
    float* tallies = own.tallies;
    const float to_share = 1 / own.reading->sum.mass, remainder = tallies[kRemainderMass];
    tallies[kJudgedShare] = judged * to_share;
    tallies[kCrossedShare] = crossed * to_share;
    tallies[kMutualCosine] = mutual * to_share;
    tallies[kEqualRunShare] = float(int32_t(runs)) / float(int32_t(size));
    tallies[kRemainderMass] = std::min(remainder / 8, 1.0f);
    tallies[kRemaindersCosine] = remainders / (kWholeWeight * (remainder + 0.25f));
    return count;
}

FASTSIM_TARGET inline Answers answer(const Network& network, Side (&sides)[2]) {
    match(network.lexicon, sides);
    for (Side& side : sides) sum_contexts(side, network.lexicon[kEdge]);
    const FirmPlaces firm(sides);
    Docket docket;
    Pool pools[2];
    for (size_t s = 0; s < 2; ++s) {
        Side &own = sides[s], &other = sides[1 - s];
        int16_t* places = own.partners.data();  // the links have them by now
        const size_t count =
            find_unsettled(own, other, firm.bits[1 - s], firm.shifts[1 - s], places);
        const float to_share = 32767 / own.reading->sum.mass;
        for (size_t k = 0; k < count; ++k) {
            if (FASTSIM_UNLIKELY(docket.count == Docket::kMost)) judge(network, docket, pools);
            const size_t at = docket.count++;
            describe(network.lexicon, own, other, places[k], docket.words[at]);
            docket.shares[at] = int16_t(own.reading->records[places[k]]->weight * to_share);
            docket.sides[at] = uint8_t(s);
        }
    }
    judge(network, docket, pools);

    alignas(64) TextInputs texts[3];
    for (size_t s = 0; s < 2; ++s) pools[s].write(texts[s]);
    float outputs[2][kHeadOutputs];
    run_head(network.head, sides, texts, outputs);
    const float same_logit = outputs[0][kHalfSameLogit] + outputs[1][kHalfSameLogit];
    return {held_score(outputs[0][kHalfScore] + outputs[1][kHalfScore], same_logit),
            same_logit,
            {outputs[0][kCoveredLogit], outputs[1][kCoveredLogit]}};
}

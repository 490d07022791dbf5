// Measures a text's links, and lists the units that lack an equal partner in an equal place.

// Of the units in the lanes from `first` on.
struct Block {
    FASTSIM_TARGET FASTSIM_INLINE Block(Side& own, const Side& other, size_t first,
                                        size_t firm_links)
        : places(places_from(first)),
          partners(load<SignedHalves>(own[Row::kPartners] + first)),
          cosines(load<SignedHalves>(own[Row::kCosines] + first)),
          is_equal(load<SignedHalves>(own[Row::kAreEqual] + first)),
          is_mutual(load<SignedHalves>(own[Row::kPartnersPartners] + first) == places),
          follows(load<SignedHalves>(own[Row::kPartners] + first - 1) + 1 == partners) {
        const int16_t *starts = own[Row::kFirmPlaces], *ends = other[Row::kFirmPlaces];
        for (size_t k = 0; k < firm_links; ++k) {
            crossed_before -= (starts[k] < places) & (ends[k] > partners);
            crossed_after -= (starts[k] > places) & (ends[k] < partners);
        }
        const int16_t *row = own.cosines_with(0) + first, *weights = other[Row::kRemainderWeights];
        for (size_t j = 0, others = other.size(); j < others; ++j, row += own.stride)
            to_remainder = saturated_sum(to_remainder, scaled(load<SignedHalves>(row), weights[j]));
        to_remainder = smaller(to_remainder, SignedHalves{} + kWholeCosine);
    }

    SignedHalves places, partners, cosines, is_equal, is_mutual, follows;
    SignedHalves crossed_before{}, crossed_after{}, to_remainder{};
};

// The Measures of a block's units, two to a lane. Those that need the units themselves are left 0.
struct PairedMeasures {
    FASTSIM_TARGET FASTSIM_INLINE PairedMeasures(const Side& own, size_t first, const Block& block,
                                                 SignedHalves weights) {
        const SignedHalves none{}, one = none + kOne, most_crossed = none + kMostCrossed;
        const int16_t* cosines = own[Row::kCosines] + first;
        const SignedHalves next = load<SignedHalves>(own[Row::kPartners] + first + 1);
        set(kCosine, of_cosines(block.cosines), of_cosines(own[Row::kCosinesBefore] + first));
        set(kCosineAfter, of_cosines(own[Row::kCosinesAfter] + first), of_cosines(cosines - 1));
        set(kBestAfter, of_cosines(cosines + 1), of_cosines(own[Row::kPartnersCosines] + first));
        set(kToRemainder, of_cosines(block.to_remainder), none);
        set(kIsMutual, block.is_mutual & one, block.follows & one);
        set(kLeads, (next == block.partners + 1) & one,
            smaller(block.crossed_before, most_crossed) * (kOne / 2));
        set(kCrossedAfter, smaller(block.crossed_after, most_crossed) * (kOne / 2), none);
        set(kPartnerIsCapital, none, smaller(weights, none + 127));
    }

    FASTSIM_TARGET static FASTSIM_INLINE SignedHalves of_cosines(SignedHalves cosines) {
        return SignedHalves((Halves(cosines) + 128) >> 8);
    }
    FASTSIM_TARGET static FASTSIM_INLINE SignedHalves of_cosines(const int16_t* at) {
        return of_cosines(load<SignedHalves>(at));
    }
    FASTSIM_TARGET FASTSIM_INLINE void set(Measure first, SignedHalves low, SignedHalves high) {
        store(lanes[first / 2], Halves(low) | Halves(high) << 8);
    }

    uint16_t lanes[kMeasureCount / 2][kHalfLanes];
};

FASTSIM_TARGET FASTSIM_INLINE bool has_equal_code(const Side& own) {
    const Units& units = own.reading->units;
    return !units.values.empty() && [&] {
        for (size_t i = 0; i < units.size(); ++i) {
            if (units[i].parts[0] == uint16_t(values::Kind::code) && own[Row::kAreEqual][i])
                return true;
        }
        return false;
    }();
}

// Writes the text's tallies, and starts its cases at `out`. Returns their end.
FASTSIM_TARGET inline Case* list_cases(const Lexicon& lexicon, Side& own, const Side& other,
                                       size_t firm_links, float text_cosine, Case* out) {
    const Unit *units = &own.reading->units[0], *others = &other.reading->units[0];
    const int16_t* partners = own[Row::kPartners];
    const size_t size = own.size();
    const float mass = own.reading->sum.mass;
    const SignedHalves whole = SignedHalves{} + kWholeCosine;
    Gaps gaps;
    Ints equal{}, judged{}, crossed{}, mutual{}, remainders{};
    int runs = 0;
    for (size_t first = 0; first < size; first += kHalfLanes) {
        const Block block(own, other, first, firm_links);
        const SignedHalves is_unit = block.places < int16_t(size);
        const SignedHalves is_crossed = (block.crossed_before | block.crossed_after) != 0;
        const SignedHalves is_judged = ~(block.is_equal & block.is_mutual) | is_crossed;
        store(own[Row::kAreCrossed] + first, is_crossed);
        const SignedHalves shares = weights_from(own, first, kWholeShare / mass);
        gaps.add(shares, weights_from(own, first, Gaps::kWholeWeight), block.cosines);
        add_products(equal, shares, whole & block.is_equal);
        add_products(judged, shares, whole & is_judged);
        add_products(crossed, shares, whole & is_crossed);
        add_products(mutual, shares, block.cosines & block.is_mutual);
        add_products(remainders, shares, block.to_remainder & ~block.is_equal);
        runs += popcount(even_bits(block.is_equal & block.follows & is_unit));

        const PairedMeasures measures(own, first, block, weights_from(own, first, kOne));
        int16_t shares_of[kHalfLanes];
        store(shares_of, shares);
        for (uint64_t bits = even_bits(is_judged & is_unit); bits; bits &= bits - 1, ++out) {
            const size_t lane = size_t(trailing_zeros(bits)) / 2, i = first + lane;
            const size_t j = uint16_t(partners[i]);
            const Record &record = *units[i].record, &partners_record = *others[j].record;
            lexicon.prefetch_relation(record.stem, partners_record.stem);
            uint8_t* measured = out->inputs.measures;
            for (size_t k = 0; k < kMeasureCount / 2; ++k)
                std::memcpy(measured + 2 * k, &measures.lanes[k][lane], 2);
            out->spelling = spelling_likeness(record, partners_record);
            measured[kSpelling] = uint8_t(int32_t(out->spelling * (2 * kOne) + 0.5f));
            measured[kIsCapital] = units[i].is_capital * kOne;
            measured[kPartnerIsCapital] = others[j].is_capital * kOne;
            out->unit = uint16_t(i), out->partner = uint16_t(j), out->share = shares_of[lane];
        }
    }
    const float to_share = gaps.write(own, other, text_cosine);
    const FourFloats shares = totals(equal, judged, crossed, mutual) * to_share;
    const float remainder = mass * (1 - shares[0]);
    store(own.tallies + kEqualShare, shares);
    store(own.tallies + kEqualRunShare,
          FourFloats{float(runs) / float(int(size)), std::min(remainder / 8, 1.0f),
                     float(has_equal_code(own)),
                     total(remainders) * to_share * mass / (remainder + 0.25f)});
    return out;
}

// Adds what needs the units' contexts, and the dictionaries, which have had time to load.
FASTSIM_TARGET FASTSIM_INLINE void complete_cases(const Lexicon& lexicon, const Side& own,
                                                  const Side& other, Case* first, Case* last) {
    const Units &a = own.reading->units, &b = other.reading->units;
    const Unit *units = &a[0], *others = &b[0];
    const uint8_t *contexts = own.contexts.data(), *others_contexts = other.contexts.data();
    for (Case* open = first; open != last; ++open) {
        const size_t i = open->unit, j = open->partner;
        for (size_t k = 0; k < kContextSize; k += sizeof(Bytes)) {
            const auto x = load<Bytes>(contexts + i * kContextSize + k);
            const auto y = load<Bytes>(others_contexts + j * kContextSize + k);
            store(open->inputs.context + k, x);
            store(open->inputs.partners_context + k, y);
            store(open->inputs.difference + k, larger(x, y) - smaller(x, y));
        }
        open->evidence = evidence(lexicon, a, units[i], b, others[j], open->spelling);
    }
}

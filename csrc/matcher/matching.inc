// Finds each unit's partner.

FASTSIM_TARGET inline void fill_cosines(Side (&sides)[2]) {
    simd::CosineSide tiles[2];
    for (size_t s = 0; s < 2; ++s) {
        Side& side = sides[s];
        const size_t size = side.reading->size(), others = sides[1 - s].reading->size();
        const size_t tiled = (size + simd::kCosineTile - 1) & ~(simd::kCosineTile - 1);
        side.stride = simd::padded(others) + 4;
        const size_t cells = (tiled + 2) * side.stride + simd::kMostLanes;
        if (side.cosines.size() < cells) side.cosines.resize(cells);
        if (side.links.size() < size + 2) side.links.resize(size + 2);
        // A record starts with its vector.
        tiles[s] = {reinterpret_cast<const int8_t* const*>(side.reading->records.data()), tiled,
                    side.row(0), side.stride};
    }
    simd::short_cosines(tiles[0], tiles[1], kDimensions, kCosineScale);
    for (size_t s = 0; s < 2; ++s) {
        Side& side = sides[s];
        const ptrdiff_t size = side.reading->size(), others = sides[1 - s].reading->size();
        for (ptrdiff_t j = 0; j < others; j += kLanes) {
            store(side.row(-1) + j, Floats{});
            store(side.row(size) + j, Floats{});
        }
        for (ptrdiff_t i = 0; i < size; ++i) side.row(i)[-1] = side.row(i)[others] = 0;
        side.row(-1)[-1] = side.row(size)[others] = 1;
        side.link(-1) = {UINT32_MAX, 1, 0, 0, true};
        side.link(size) = {uint32_t(others), 1, 0, 0, true};
    }
}

// An unknown string is as near to a unit as their spellings are, if those are alike.
FASTSIM_TARGET inline void allow_for_typos(Side& own, Side& other) {
    const Reading &a = *own.reading, &b = *other.reading;
    for (size_t i = 0; i < a.size(); ++i) {
        if (!a.units[i].is_unknown) continue;
        for (size_t j = 0; j < b.size(); ++j) {
            const float spelling = spelling_likeness(*a.records[i], *b.records[j]);
            if (spelling < kTypoSpelling) continue;
            own.row(i)[j] = other.row(j)[i] = std::max(own.row(i)[j], kTypoCosine * spelling);
        }
    }
}

FASTSIM_TARGET FASTSIM_INLINE int32_t highest_lane(Ints lanes) {
    using Quad = int32_t FASTSIM_VECTOR(16);
    Quad quads[kLanes / 4];
    std::memcpy(quads, &lanes, sizeof lanes);
    Quad most = quads[0];
    for (size_t k = 1; k < kLanes / 4; ++k) most = larger(most, quads[k]);
    most = larger(most, Quad{most[2], most[3], most[0], most[1]});
    return larger(most, Quad{most[1], most[0], most[3], most[2]})[0];
}

// Of equally good partners, the first wins.
FASTSIM_TARGET inline void choose_partners(Side& own, const Reading& other) {
    constexpr int32_t kLastPlace = kMostUnits - 1;
    const Ints lanes = FASTSIM_CONVERT(lane_numbers(), Ints);
    const auto others = int32_t(other.size());
    for (ptrdiff_t i = 0, size = own.reading->size(); i < size; ++i) {
        const float *row = own.row(i), *before = own.row(i - 1) - 1, *after = own.row(i + 1) + 1;
        Ints best{};
        for (int32_t j = 0; j < others; j += kLanes) {
            const Ints is_unit = lanes + j < others;
            const Floats likeness =
                load(row + j) + (load(before + j) + load(after + j)) * kNeighbourShare;
            const Floats steps = Floats(Ints((likeness + 4) * 16384) & is_unit);
            const Ints key = FASTSIM_CONVERT(steps, Ints) << kPlaceBits | (kLastPlace - j - lanes);
            best = larger(best, key & is_unit);
        }
        const uint32_t partner = kLastPlace - (highest_lane(best) & kLastPlace);
        const bool is_equal = own.reading->units[i].identity == other.units[partner].identity;
        own.link(i) = {partner, row[partner], 0, 0, is_equal};
    }
}

// Counts, for each link, the firm links that cross it. Past 64 units, places are counted coarsely.
FASTSIM_TARGET inline void count_crossings(Side& own, Side& other) {
    const ptrdiff_t size = own.reading->size();
    int shift = 0;
    while ((other.reading->size() - 1) >> shift >= 64) ++shift;
    const auto firm_bit = [&](ptrdiff_t i) {
        const Link& link = own.link(i);
        const bool is_firm = (link.cosine >= kFirmCosine) & (other.link(link.partner).partner == i);
        return uint64_t{is_firm} << (link.partner >> shift);
    };
    uint64_t before = 0, after = 0;
    for (ptrdiff_t i = 0, k = size - 1; i < size; ++i, --k) {
        const uint64_t earlier = (uint64_t{1} << (own.link(k).partner >> shift)) - 1;
        own.link(i).crossed_before =
            uint8_t(std::min(popcount(before >> (own.link(i).partner >> shift) >> 1), kMostCrossed));
        own.link(k).crossed_after = uint8_t(std::min(popcount(after & earlier), kMostCrossed));
        before |= firm_bit(i), after |= firm_bit(k);
    }
}

FASTSIM_TARGET inline void sum_remainder(const Lexicon& lexicon, Side& own, const Reading& other,
                                         std::vector<const Record*>& unequal) {
    const Reading& reading = *own.reading;
    if (unequal.size() < reading.size()) unequal.resize(reading.size());
    size_t count = 0;
    for (size_t i = 0; i < reading.size(); ++i) {
        unequal[count] = reading.records[i];
        count += !own.link(i).is_equal;
        lexicon.prefetch_relation(reading.records[i]->stem, other.records[own.link(i).partner]->stem);
    }
    if (count) {
        own.remainder_mass = sum_vectors({unequal.data(), count}, own.remainder).mass;
    } else {
        own.remainder_mass = 0;
        std::memset(own.remainder, 0, kDimensions);
    }
}

FASTSIM_TARGET inline void match(const Lexicon& lexicon, Comparison& pair) {
    Side(&sides)[2] = pair.sides;
    fill_cosines(sides);
    for (size_t s = 0; s < 2; ++s) {
        if (sides[s].reading->units.has_unknown) allow_for_typos(sides[s], sides[1 - s]);
    }
    for (size_t s = 0; s < 2; ++s) choose_partners(sides[s], *sides[1 - s].reading);
    for (size_t s = 0; s < 2; ++s) {
        sum_remainder(lexicon, sides[s], *sides[1 - s].reading, pair.unequal);
        count_crossings(sides[s], sides[1 - s]);
    }
}

// Finds each unit's partner. Twin: recipes/matcher/linking.py.

// A partner is chosen by its cosine, plus an eighth of those of the neighbours on each side. The
// texts' edges are equal neighbours. Of equally good partners, the first wins.
FASTSIM_TARGET FASTSIM_INLINE void choose_partners(Side& own, size_t others) {
    const size_t size = own.size(), stride = own.stride;
    const SignedHalves whole = SignedHalves{} + kWholeCosine;
    for (size_t first = 0; first < size; first += kHalfLanes) {
        const SignedHalves places = places_from(first);
        const SignedHalves is_first = places == 0, is_last = places == int16_t(size - 1);
        const int16_t* row = own.cosines_with(0) + first;
        SignedHalves best = SignedHalves{} - 1, partners{}, befores{}, afters{};
        SignedHalves j{}, before = is_first & whole;
        for (size_t left = others; left--; row += stride, j += 1) {
            const SignedHalves after =
                left ? load<SignedHalves>(row + stride + 1) & ~is_last : is_last & whole;
            const auto likeness =
                SignedHalves(load<Halves>(row) + ((Halves(before) + Halves(after)) >> 3));
            const SignedHalves is_better = likeness > best;
            partners = larger(partners, j & is_better);
            befores = is_better ? before : befores, afters = is_better ? after : afters;
            best = larger(best, likeness);
            before = load<SignedHalves>(row - 1) & ~is_first;
        }
        const auto cosines = SignedHalves(Halves(best) - ((Halves(befores) + Halves(afters)) >> 3));
        store(own[Row::kPartners] + first, partners);
        store(own[Row::kCosines] + first, larger(smaller(cosines, whole), SignedHalves{}));
        store(own[Row::kCosinesBefore] + first, smaller(befores, whole));
        store(own[Row::kCosinesAfter] + first, smaller(afters, whole));
    }
    own[Row::kPartners][-1] = -1, own[Row::kPartners][size] = int16_t(others);
    own[Row::kCosines][-1] = own[Row::kCosines][size] = kWholeCosine;
}

FASTSIM_TARGET FASTSIM_INLINE void look_at_partners(Side& own, const Side& other) {
    const Unit *units = &own.reading->units[0], *others = &other.reading->units[0];
    const int16_t *partners = own[Row::kPartners], *backs = other[Row::kPartners];
    const int16_t* back_cosines = other[Row::kCosines];
    int16_t *are_equal = own[Row::kAreEqual], *partners_partners = own[Row::kPartnersPartners];
    int16_t* partners_cosines = own[Row::kPartnersCosines];
    for (size_t i = 0, size = own.size(); i < size; ++i) {
        const size_t j = uint16_t(partners[i]);
        are_equal[i] = int16_t(-(units[i].identity == others[j].identity));
        partners_partners[i] = backs[j], partners_cosines[i] = back_cosines[j];
    }
}

// A link is firm if its units chose each other, and are near. Returns the number of such links.
FASTSIM_TARGET FASTSIM_INLINE size_t list_firm_links(Side& own, Side& other) {
    const int16_t *partners = own[Row::kPartners], *backs = own[Row::kPartnersPartners];
    const int16_t* cosines = own[Row::kCosines];
    int16_t *starts = own[Row::kFirmPlaces], *ends = other[Row::kFirmPlaces];
    size_t count = 0;
    for (int16_t i = 0, size = int16_t(own.size()); i < size; ++i) {
        starts[count] = i, ends[count] = partners[i];
        count += (backs[i] == i) & (cosines[i] >= kFirmCosine);
    }
    return count;
}

// The weights of the units that have no equal, as a vector a little shorter than a half.
FASTSIM_TARGET FASTSIM_INLINE void weigh_remainder(Side& own) {
    constexpr float kToSquares = 65536 / (Gaps::kWholeWeight * Gaps::kWholeWeight);
    const int16_t* are_equal = own[Row::kAreEqual];
    const size_t size = own.size();
    Ints squares{};
    for (size_t first = 0; first < size; first += kHalfLanes) {
        const SignedHalves weights =
            weights_from(own, first, Gaps::kWholeWeight) & ~load<SignedHalves>(are_equal + first);
        add_products(squares, scaled(weights, weights), SignedHalves{} + 1);
    }
    const float length = std::sqrt(total(squares) * kToSquares + 0.25f);
    for (size_t first = 0; first < size; first += kHalfLanes) {
        store(own[Row::kRemainderWeights] + first,
              weights_from(own, first, 32768 / length) & ~load<SignedHalves>(are_equal + first));
    }
}

// Returns the number of firm links.
FASTSIM_TARGET FASTSIM_INLINE size_t match(Side (&sides)[2]) {
    fill_cosines(sides);
    for (size_t s = 0; s < 2; ++s) choose_partners(sides[s], sides[1 - s].size());
    for (size_t s = 0; s < 2; ++s) look_at_partners(sides[s], sides[1 - s]);
    const size_t firm_links = list_firm_links(sides[0], sides[1]);
    for (Side& side : sides) weigh_remainder(side);
    return firm_links;
}

// Finds each unit's partner. Twin: recipes/matcher/linking.py.

// The tallies that need only each unit's cosine with its partner.
struct Gaps {
    FASTSIM_TARGET FASTSIM_INLINE void add(float weight, float cosine) {
        const float part = weight * cosine;
        found += part, squares += part * cosine, capped += std::min(2 * part, weight);
        most_missing = std::max(most_missing, weight - part);
    }

    FASTSIM_TARGET FASTSIM_INLINE void write(Side& own, const Side& other) const {
        const float mass = own.reading->sum.mass, to_share = 1 / mass;
        const float missing = std::max(mass - found, 0.0f);
        own.tallies[kMeanCosine] = found * to_share;
        own.tallies[kMeanSquaredCosine] = squares * to_share;
        own.tallies[kMeanCappedCosine] = capped * to_share;
        own.tallies[kMassShare] = mass / (mass + other.reading->sum.mass);
        own.tallies[kSize] = mass / (mass + 8);
        own.tallies[kMissing] = missing / (missing + 3);
        own.tallies[kMostMissing] = std::min(most_missing / 2, 1.0f);
    }

    float found = 0, squares = 0, capped = 0, most_missing = 0;
};

FASTSIM_TARGET FASTSIM_INLINE void note_text_cosine(Side (&sides)[2]) {
    const int32_t dot =
        wrapping_dot(sides[0].reading->vector, sides[1].reading->vector, kDimensions);
    sides[0].tallies[kTextCosine] = sides[1].tallies[kTextCosine] = float(dot) * kCosineScale;
}

// A partner is chosen by its cosine, plus an eighth of those of the neighbours on each side. The
// texts' edges are equal neighbours. Of equally good partners, the first wins.
FASTSIM_TARGET FASTSIM_INLINE void choose_partners(Side& own, size_t others) {
    static constexpr int16_t kNumbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const size_t size = own.size(), stride = own.stride;
    for (size_t first = 0; first < size; first += kHalfLanes) {
        const SignedHalves places = load<SignedHalves>(kNumbers) + int16_t(first);
        const SignedHalves is_first = places == 0, is_last = places == int16_t(size - 1);
        const int16_t* row = own.cosines_with(0) + first;
        SignedHalves best = SignedHalves{} - 1, partners{}, j{}, before = is_first & kWholeCosine;
        for (size_t left = others; left--; row += stride, j += 1) {
            const SignedHalves after =
                left ? load<SignedHalves>(row + stride + 1) & ~is_last : is_last & kWholeCosine;
            const auto likeness =
                SignedHalves(load<Halves>(row) + ((Halves(before) + Halves(after)) >> 3));
            partners = likeness > best ? j : partners;
            best = larger(best, likeness);
            before = load<SignedHalves>(row - 1) & ~is_first;
        }
        store(&own.partners[first], partners);
    }
}

FASTSIM_TARGET FASTSIM_INLINE void make_links(const Lexicon& lexicon, Side& own,
                                              const Side& other) {
    const Reading& reading = *own.reading;
    const Unit *units = &reading.units[0], *others = &other.reading->units[0];
    const int16_t *cosines = own.cosines_with(0), *partners = own.partners.data();
    const size_t size = own.size(), stride = own.stride;
    Link* links = &own.link(0);
    int16_t* unequal_weights = own.unequal_weights.data();
    Gaps gaps;
    float remainder = 0, squares = 0;
    bool has_equal_code = false;
    for (size_t i = 0; i < size; ++i) {
        const uint32_t j = uint16_t(partners[i]);
        const Record& record = *units[i].record;
        const bool is_equal = units[i].identity == others[j].identity;
        const float cosine = float(cosines[j * stride + i]) * kCosineScale;
        links[i] = {j, cosine, 0, 0, is_equal};
        gaps.add(record.weight, cosine);
        has_equal_code |= is_equal & (units[i].parts[0] == uint16_t(values::Kind::code));
        const float unequal = record.weight * float(!is_equal);
        remainder += unequal, squares += unequal * unequal;
        unequal_weights[i] = int16_t(unequal * kWholeWeight);
        lexicon.prefetch_relation(record.stem & (is_equal - 1),
                                  others[j].record->stem & (is_equal - 1));
    }
    links[-1] = {UINT32_MAX, 1, 0, 0, true};
    links[size] = {uint32_t(other.size()), 1, 0, 0, true};
    gaps.write(own, other);
    own.tallies[kEqualShare] = 1 - remainder / reading.sum.mass;
    own.tallies[kEqualCodes] = has_equal_code;
    own.tallies[kRemainderMass] = remainder;
    own.remainder_scale = 65536 * kCosineScale / kWholeWeight / (2 * std::sqrt(squares + 0.25f));
}

FASTSIM_TARGET FASTSIM_INLINE void sum_to_remainder(Side& own, const Side& other) {
    const size_t size = own.size(), others = other.size(), stride = own.stride;
    const int16_t* weights = other.unequal_weights.data();
    for (size_t first = 0; first < size; first += kHalfLanes) {
        const int16_t* row = own.cosines_with(0) + first;
        SignedHalves sums{};
        for (size_t j = 0; j < others; ++j, row += stride)
            sums = saturated_sum(sums, scaled(load<SignedHalves>(row), weights[j]));
        store(&own.to_remainder[first], sums);
    }
}

FASTSIM_TARGET inline void match(const Lexicon& lexicon, Side (&sides)[2]) {
    fill_cosines(sides);
    note_text_cosine(sides);
    for (size_t s = 0; s < 2; ++s) choose_partners(sides[s], sides[1 - s].size());
    for (size_t s = 0; s < 2; ++s) make_links(lexicon, sides[s], sides[1 - s]);
    for (size_t s = 0; s < 2; ++s) sum_to_remainder(sides[s], sides[1 - s]);
}

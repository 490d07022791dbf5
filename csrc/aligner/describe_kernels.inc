// Describes each match for the judge.

struct Totals {
    float topic = 0, same = 0;
};

FASTSIM_TARGET FASTSIM_INLINE Ints steps_of(Floats value) {
    const Floats within = -larger(-larger(value, Floats{} - 8), Floats{} - 8);
    return FASTSIM_CONVERT(within * kValueSteps, Ints) & 0xFFFF;
}

FASTSIM_TARGET FASTSIM_INLINE Ints both(Floats first, Floats second) {
    using Unsigned = uint32_t FASTSIM_VECTOR(4 * kLanes);
    return steps_of(first) | Ints(Unsigned(steps_of(second)) << 16);
}

// The measures that need nothing of the partner but its place, for many words at once.
template <bool kWithRelations>
FASTSIM_TARGET inline void measure_matches(const Matches& own, size_t other_size) {
    const float last = own.size() - 1, other_last = other_size - 1;
    const float step = 1.0f / own.size(), other_step = 1.0f / other_size;
    const Floats zero{}, one = zero + 1;
    Floats place = lane_numbers();
    for (size_t x = 0; x < own.size(); x += kLanes, place += kLanes) {
        const Floats partner = load(own.partner + x), crossed = load(own.crossed + x);
        const Floats apart = (place + 0.5f) * step - (partner + 0.5f) * other_step;
        Ints pairs[kPackedMeasures] = {
            steps_of(load(own.best + x)),
            both(load(own.before + x) + (place + partner == 0 ? one : zero),
                 load(own.after + x) + (place + partner == last + other_last ? one : zero)),
            both(place == 0 ? one : load(own.best + x - 1),
                 place == last ? one : load(own.best + x + 1)),
            both(load(own.to_other_text + x), load(own.leftover + x)),
            both(crossed, larger(apart, -apart)),
        };
        if constexpr (kWithRelations) {
            // In weights, not shares, so that a swap counts as much in a paragraph. A word that is
            // crossed from both sides is the pivot of a swap, as "with" is in "tabs with spaces".
            const Floats all = crossed * own.reading->mass;
            const Floats left = load(own.crossed_from_left + x) * own.reading->mass;
            const Floats pivot = left < all - left ? left : all - left;
            pairs[5] = both(pivot / (pivot + 0.25f), all / (all + 0.5f));
        }
        for (size_t k = 0; k < kPackedMeasures; ++k)
            store(own.packed + k * own.stride + x, pairs[k]);
    }
}

// `value` or 0, without a branch, which would be mispredicted.
FASTSIM_TARGET FASTSIM_INLINE float masked(float value, uint32_t condition) {
    const uint32_t bits = load<uint32_t>(&value) & -condition;
    return load<float>(&bits);
}

// Lists the words to judge, and sums over all words.
template <bool kWithRelations>
FASTSIM_TARGET inline Totals choose_judged(Matches& side, const Matches other) {
    constexpr int kEqualSteps = 0.95 * kValueSteps;
    const Matches own = side;
    const Word *words = own.reading->words.data(), *theirs = other.reading->words.data();
    const Unit *units = own.reading->units, *partners = other.reading->units;
    Totals totals;
    float matched = 0, settled_share = 0, unlisted = 0;
    uint32_t count = 0, codes = 0;
    for (size_t x = 0, size = own.size(); x < size; ++x) {
        const size_t y = own.partner_of(x);
        const float share = words[x].share;
        const bool same = units[x].identity == partners[y].identity;
        totals.topic += words[x].topic_share * own.to_other_text[x];
        matched += share * own.best[x];
        totals.same += masked(share, same);
        own.relation[x] = same ? Relation::same : Relation::none;
        bool settled = false;
        if constexpr (kWithRelations) {
            const auto neighbours = load<uint32_t>(own.packed + own.stride + x);
            const bool is_pivot = load<uint32_t>(own.packed + 5 * own.stride + x) & 0xFFFF;
            const bool between_equals = (static_cast<int16_t>(neighbours) > kEqualSteps) &
                                        (static_cast<int16_t>(neighbours >> 16) > kEqualSteps) &
                                        !is_pivot;
            const bool in_place = (own.crossed[x] == 0) & (words[x].governor == theirs[y].governor);
            settled = same & (other.partner_of(y) == x) & (between_equals | in_place);
            const Kind kind = units[x].kind;
            settled_share += masked(share, settled);
            unlisted += masked(share, same & ((kind == Kind::rare_word) | (kind == Kind::non_word)));
            codes += same & (kind == Kind::code);
        }
        own.judged[count] = static_cast<uint32_t>(x);
        count += !settled;
    }
    side.judged_count = count;
    side.matched_share = matched;
    side.settled_share = settled_share;
    side.tallies[kUnlistedShare] = unlisted;
    side.tallies[kSameCodes] = squeezed(static_cast<float>(codes));
    return totals;
}

// Writes each judged word's measures, its context, and how far that lies from its partner's.
FASTSIM_TARGET inline void describe_matches(const Matches own, const Matches other,
                                            JudgeInputs* inputs) {
    constexpr uint32_t kOne = kValueSteps;
    const Word *words = own.reading->words.data(), *partners = other.reading->words.data();
    const Unit *units = own.reading->units, *partner_units = other.reading->units;
    for (size_t i = 0; i < own.judged_count; ++i) {
        const size_t x = own.judged[i], y = own.partner_of(x);
        int16_t* measures = inputs[i].measures;
        const Word &word = words[x], &partner = partners[y];
        const uint32_t same = units[x].identity == partner_units[y].identity;
        const uint32_t numbers = units[x].flags & partner_units[y].flags & Unit::kNumber;
        const uint32_t name = (units[x].flags & Unit::kName) != 0;
        uint32_t packed[kPackedMeasures];
        for (size_t k = 0; k < kPackedMeasures; ++k)
            packed[k] = load<uint32_t>(own.packed + k * own.stride + x);
        store(measures, packed[0] | same * kOne << 16);
        store(measures + 2, packed[1]);
        store(measures + 4, packed[2]);
        store(measures + 6, (other.partner_of(y) == x) * kOne | load<uint32_t>(other.packed + y)
                                                                    << 16);
        store(measures + 8, packed[3]);
        store(measures + 10, packed[4]);
        store(measures + 12, word.importance | uint32_t{partner.importance} << 16);
        store(measures + 14, (numbers & ~same) * kOne | name * kOne << 16);
        store(measures + 16, packed[5]);
        using Context = uint8_t FASTSIM_VECTOR(std::min(4 * kLanes, kContextInputs));
        for (size_t k = 0; k < kContextInputs; k += sizeof(Context)) {
            const Context mine = load<Context>(word.context + k),
                          theirs = load<Context>(partner.context + k);
            store(inputs[i].contexts + k, mine);
            store(inputs[i].contexts + kContextInputs + k,
                  larger(mine, theirs) - (mine < theirs ? mine : theirs));
        }
    }
}

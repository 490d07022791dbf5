// Runs the judge, a two-layer network in int16, on each match, and pools its verdicts.

struct Totals {
    float topic = 0, matched = 0, same = 0;
};

FASTSIM_TARGET FASTSIM_INLINE Ints steps_of(Floats value) {
    const Floats within = -larger(-larger(value, Floats{} - 8), Floats{} - 8);
    return __builtin_convertvector(within * kValueSteps, Ints) & 0xFFFF;
}

FASTSIM_TARGET FASTSIM_INLINE Ints both(Floats first, Floats second) {
    using Unsigned = uint32_t __attribute__((vector_size(4 * kLanes)));
    return steps_of(first) | Ints(Unsigned(steps_of(second)) << 16);
}

// The measures that need nothing of the partner but its place, for many words at once.
FASTSIM_TARGET inline void measure_matches(const Matches& own, size_t other_size) {
    const float last = own.size() - 1, other_last = other_size - 1;
    const float step = 1.0f / own.size(), other_step = 1.0f / other_size;
    const Floats zero{}, one = zero + 1;
    Floats place = lane_numbers();
    for (size_t x = 0; x < own.size(); x += kLanes, place += kLanes) {
        const Floats partner = load(own.partner + x);
        const Floats apart = (place + 0.5f) * step - (partner + 0.5f) * other_step;
        const Ints pairs[kPackedMeasures] = {
            steps_of(load(own.best + x)),
            both(load(own.before + x) + (place + partner == 0 ? one : zero),
                 load(own.after + x) + (place + partner == last + other_last ? one : zero)),
            both(place == 0 ? one : load(own.best + x - 1),
                 place == last ? one : load(own.best + x + 1)),
            both(load(own.to_other_text + x), load(own.leftover + x)),
            both(load(own.crossed + x), larger(apart, -apart)),
        };
        for (size_t k = 0; k < kPackedMeasures; ++k)
            store(own.packed + k * own.stride + x, pairs[k]);
    }
}

// Writes the judge's inputs for each word: its measures, its outlook, and how far that lies from
// its partner's.
FASTSIM_TARGET inline Totals describe_matches(const Matches own, const Matches other,
                                              JudgeInputs* inputs) {
    constexpr uint32_t kOne = kValueSteps;
    const Word *words = own.reading->words.data(), *partners = other.reading->words.data();
    const Unit *units = own.reading->units, *partner_units = other.reading->units;
    Totals totals;
    for (size_t x = 0, size = own.size(); x < size; ++x) {
        int16_t* measures = inputs[x].measures;
        const size_t y = own.partner_of(x);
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
        store(measures + 12, word.importance | partner.importance << 16);
        store(measures + 14, (numbers & ~same) * kOne | name * kOne << 16);
        using Outlook = uint8_t __attribute__((vector_size(std::min(4 * kLanes, kOutlook))));
        for (size_t k = 0; k < kOutlook; k += sizeof(Outlook)) {
            const Outlook mine = load<Outlook>(word.outlook + k),
                          theirs = load<Outlook>(partner.outlook + k);
            store(inputs[x].outlooks + k, mine);
            store(inputs[x].outlooks + kOutlook + k,
                  larger(mine, theirs) - (mine < theirs ? mine : theirs));
        }
        totals.topic += word.topic_share * own.to_other_text[x];
        totals.matched += word.share * own.best[x];
        // A branch here would be a coin toss.
        const uint32_t share_if_same = load<uint32_t>(&word.share) & -same;
        totals.same += load<float>(&share_if_same);
    }
    return totals;
}

// A tile is kJudgedAtOnce words by kTileVectors vectors of a layer's outputs.
constexpr size_t kTileVectors = 2, kTile = kJudgedAtOnce * kTileVectors;

// Adds the products of `count` int16 inputs, which lie `stride` bytes apart from word to word.
FASTSIM_TARGET FASTSIM_INLINE void add_products(const JudgeLayer& layer, size_t first,
                                                const void* inputs, size_t stride, size_t count,
                                                Ints* sums) {
    const int16_t* weights = layer.weights.data() + 2 * first;
#pragma GCC unroll 1
    for (size_t i = 0; i < count; i += 2, weights += 2 * layer.bias.size()) {
#pragma GCC unroll 8
        for (size_t k = 0; k < kTile; ++k) {
            const Ints pair = Ints{} + load<int32_t>(static_cast<const char*>(inputs) +
                                                     k / kTileVectors * stride + 2 * i);
            sums[k] = add_pair_products(sums[k], pair,
                                        load<Ints>(weights + k % kTileVectors * 2 * kLanes));
        }
    }
}

FASTSIM_TARGET FASTSIM_INLINE void hidden_tile(const Weights& weights, size_t first,
                                               const JudgeInputs* inputs,
                                               int16_t (*out)[kMostHidden]) {
    const OutlookLayer& layer = weights.outlooks;
    const auto unit = [first](size_t k) { return first + k % kTileVectors * kLanes; };
    Halves parts[kTile];
    for (size_t k = 0; k < kTile; ++k) parts[k] = load<Halves>(&layer.start[2 * unit(k)]);
    const int8_t* row = layer.weights.data();
#pragma GCC unroll 1
    for (size_t i = 0; i < 2 * kOutlook; i += 4, row += 4 * weights.hidden.bias.size()) {
#pragma GCC unroll 8
        for (size_t k = 0; k < kTile; ++k) {
            const Ints four = Ints{} + load<int32_t>(inputs[k / kTileVectors].outlooks + i);
            parts[k] = add_byte_products(parts[k], Halves(four), load<Halves>(row + 4 * unit(k)));
        }
    }
    Ints sums[kTile];
    for (size_t k = 0; k < kTile; ++k) {
        sums[k] = add_pair_products(load<Ints>(&weights.hidden.bias[unit(k)]), Ints(parts[k]),
                                    load<Ints>(&layer.scale[2 * unit(k)]));
    }
    add_products(weights.hidden, first, inputs->measures, sizeof *inputs, kMeasures, sums);
    static_assert(kWeightSteps == 1 << 11 && kTileVectors == 2);
    for (size_t k = 0; k < kTile; k += 2)
        store(out[k / 2] + first,
              larger(narrowed(sums[k] >> 11, sums[k + 1] >> 11), SignedHalves{}));
}

// If this is inlined or its loops are unrolled, the sums no longer stay in registers.
[[gnu::noinline]] FASTSIM_TARGET inline void run_judge(const Weights& weights,
                                                       const JudgeInputs* inputs, size_t words,
                                                       int32_t* verdicts) {
    const size_t width = weights.hidden.bias.size();
    alignas(64) int16_t hidden[kJudgedAtOnce][kMostHidden];
    for (size_t word = 0; word < words; word += kJudgedAtOnce) {
        for (size_t first = 0; first < width; first += kTileVectors * kLanes)
            hidden_tile(weights, first, inputs + word, hidden);
        for (size_t first = 0; first < kJudgeOutputs; first += kTileVectors * kLanes) {
            Ints sums[kTile];
            for (size_t k = 0; k < kTile; ++k)
                sums[k] = load<Ints>(&weights.output.bias[first + k % kTileVectors * kLanes]);
            add_products(weights.output, first, hidden, sizeof *hidden, width, sums);
            for (size_t k = 0; k < kTile; ++k) {
                store(verdicts + (word + k / kTileVectors) * kJudgeOutputs + first +
                          k % kTileVectors * kLanes,
                      sums[k]);
            }
        }
    }
}

// The weighted means of the first verdicts, where positive, then the maxima of the others.
FASTSIM_TARGET inline void pool(const Matches& own, float* out) {
    constexpr size_t kVectors = kPooled / kLanes;
    Floats means[kVectors] = {};
    Ints most[kVectors];
    for (Ints& vector : most) vector = Ints{} + INT32_MIN;
    for (size_t x = 0; x < own.size(); ++x) {
        for (size_t v = 0; v < kVectors; ++v) {
            const int32_t* verdicts = own.verdicts + x * kJudgeOutputs + v * kLanes;
            means[v] +=
                to_floats(larger(load<Ints>(verdicts), Ints{})) * own.reading->words[x].share;
            most[v] = larger(most[v], load<Ints>(verdicts + kPooled));
        }
    }
    for (size_t v = 0; v < kVectors; ++v) {
        store(out + v * kLanes, means[v] * kVerdictScale);
        store(out + kPooled + v * kLanes, to_floats(most[v]) * kVerdictScale);
    }
}

FASTSIM_TARGET inline void judge_matches(const Weights& weights, Comparison& work, float* row) {
    const Matches &a = work.sides[0], &b = work.sides[1];
    JudgeInputs* inputs = work.judge_inputs.data();
    measure_matches(a, b.size());
    measure_matches(b, a.size());
    const Totals totals[] = {describe_matches(a, b, inputs),
                             describe_matches(b, a, inputs + a.size())};
    run_judge(weights, inputs, a.size() + b.size(), work.verdicts.data());

    float plain[2][3], pooled[2][kJudgeOutputs];
    for (int s : {0, 1}) {
        plain[s][0] = totals[s].matched;
        plain[s][1] = work.sides[s].weight_column();
        plain[s][2] = work.sides[s].length_column();
        pool(work.sides[s], pooled[s]);
    }
    row[0] = (totals[0].topic + totals[1].topic) / 2;
    for (size_t k = 0; k < 3; ++k) {
        row[1 + 2 * k] = std::min(plain[0][k], plain[1][k]);
        row[2 + 2 * k] = std::max(plain[0][k], plain[1][k]);
    }
    row[7] = (totals[0].same + totals[1].same) / 2;
    for (size_t k = 0; k < kJudgeOutputs; ++k) {
        row[8 + k] = std::min(pooled[0][k], pooled[1][k]);
        row[8 + kJudgeOutputs + k] = std::max(pooled[0][k], pooled[1][k]);
    }
}

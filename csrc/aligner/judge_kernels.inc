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
                                              int16_t* inputs) {
    constexpr uint32_t kOne = kValueSteps;
    const Word *words = own.reading->words.data(), *partners = other.reading->words.data();
    const Unit *units = own.reading->units, *partner_units = other.reading->units;
    Totals totals;
    for (size_t x = 0, size = own.size(); x < size; ++x, inputs += kJudgeInputs) {
        const size_t y = own.partner_of(x);
        const Word &word = words[x], &partner = partners[y];
        const uint32_t same = units[x].identity == partner_units[y].identity;
        const uint32_t numbers = units[x].flags & partner_units[y].flags & Unit::kNumber;
        const uint32_t name = (units[x].flags & Unit::kName) != 0;
        uint32_t packed[kPackedMeasures];
        for (size_t k = 0; k < kPackedMeasures; ++k)
            packed[k] = load<uint32_t>(own.packed + k * own.stride + x);
        store(inputs, packed[0] | same * kOne << 16);
        store(inputs + 2, packed[1]);
        store(inputs + 4, packed[2]);
        store(inputs + 6, (other.partner_of(y) == x) * kOne | load<uint32_t>(other.packed + y)
                                                                  << 16);
        store(inputs + 8, packed[3]);
        store(inputs + 10, packed[4]);
        store(inputs + 12, word.importance | partner.importance << 16);
        store(inputs + 14, (numbers & ~same) * kOne | name * kOne << 16);
        using Outlook = int16_t __attribute__((vector_size(4 * kLanes)));
        for (size_t k = 0; k < kOutlook; k += 2 * kLanes) {
            const Outlook mine = load<Outlook>(word.outlook + k),
                          theirs = load<Outlook>(partner.outlook + k);
            store(inputs + kMeasures + k, mine);
            store(inputs + kMeasures + kOutlook + k, larger(mine - theirs, theirs - mine));
        }
        totals.topic += word.topic_share * own.to_other_text[x];
        totals.matched += word.share * own.best[x];
        // A branch here would be a coin toss.
        const uint32_t share_if_same = load<uint32_t>(&word.share) & -same;
        totals.same += load<float>(&share_if_same);
    }
    return totals;
}

// kVectors vectors of a layer's outputs, from `first`, for kJudgedAtOnce words.
template <size_t kVectors>
FASTSIM_TARGET FASTSIM_INLINE void apply_tile(const JudgeLayer& layer, const int16_t* in,
                                              size_t inputs, size_t first, int32_t* out) {
    const size_t outputs = layer.bias.size();
    Ints sums[kJudgedAtOnce][kVectors];
#pragma GCC unroll 16
    for (size_t k = 0; k < kJudgedAtOnce * kVectors; ++k) {
        sums[k / kVectors][k % kVectors] = load<Ints>(&layer.bias[first + k % kVectors * kLanes]);
    }
    const int16_t* weights = layer.weights.data() + 2 * first;
#pragma GCC unroll 4
    for (size_t i = 0; i < inputs; i += 2, weights += 2 * outputs) {
#pragma GCC unroll 16
        for (size_t k = 0; k < kJudgedAtOnce * kVectors; ++k) {
            const size_t word = k / kVectors, v = k % kVectors;
            const Ints pair = Ints{} + load<int32_t>(in + word * inputs + i);
            sums[word][v] =
                add_pair_products(sums[word][v], pair, load<Ints>(weights + 2 * v * kLanes));
        }
    }
#pragma GCC unroll 16
    for (size_t k = 0; k < kJudgedAtOnce * kVectors; ++k) {
        store(out + k / kVectors * outputs + first + k % kVectors * kLanes,
              sums[k / kVectors][k % kVectors]);
    }
}

FASTSIM_TARGET inline void apply_layer(const JudgeLayer& layer, const int16_t* in, size_t inputs,
                                       int32_t* out) {
    const size_t outputs = layer.bias.size();
    size_t first = 0;
    for (; first + 2 * kLanes <= outputs; first += 2 * kLanes)
        apply_tile<2>(layer, in, inputs, first, out);
    if (first < outputs) apply_tile<1>(layer, in, inputs, first, out);
}

FASTSIM_TARGET inline void run_judge(const Weights& weights, const int16_t* inputs, size_t words,
                                     int32_t* verdicts) {
    const size_t width = weights.hidden.bias.size();
    alignas(64) int32_t sums[kJudgedAtOnce * kMostHidden];
    alignas(64) int16_t hidden[kJudgedAtOnce * kMostHidden];
    for (size_t word = 0; word < words; word += kJudgedAtOnce) {
        apply_layer(weights.hidden, inputs + word * kJudgeInputs, kJudgeInputs, sums);
        for (size_t k = 0; k < kJudgedAtOnce * width; ++k) {
            static_assert(kWeightSteps == 1 << 11);
            hidden[k] = static_cast<int16_t>(std::clamp(sums[k] >> 11, 0, 32767));
        }
        apply_layer(weights.output, hidden, width, verdicts + word * kJudgeOutputs);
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
    int16_t* inputs = work.judge_inputs.data();
    measure_matches(a, b.size());
    measure_matches(b, a.size());
    const Totals totals[] = {describe_matches(a, b, inputs),
                             describe_matches(b, a, inputs + a.size() * kJudgeInputs)};
    run_judge(weights, inputs, a.size() + b.size(), work.verdicts.data());

    float plain[2][3], pooled[2][kJudgeOutputs];
    for (int s : {0, 1}) {
        plain[s][0] = totals[s].matched;
        plain[s][1] = 0.25f * std::sqrt(std::min(work.sides[s].reading->mass, kLongest / 4));
        plain[s][2] =
            0.25f * std::sqrt(std::min(static_cast<float>(work.sides[s].size()), kLongest));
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

// Runs the judge, a two-layer network in int16, on each match, and pools its verdicts.

struct Totals {
    float topic = 0, matched = 0, same = 0;
};

// Writes the judge's inputs for each word: its measures, its outlook, and how far that lies from
// its partner's.
FASTSIM_TARGET inline Totals describe_matches(const Matches& own, const Matches& other,
                                              int16_t* inputs) {
    const size_t size = own.size(), other_size = other.size();
    const float step = 1.0f / size, other_step = 1.0f / other_size;
    Totals totals;
    for (size_t x = 0; x < size; ++x, inputs += kJudgeInputs) {
        const size_t y = own.partner_of(x);
        const Word &word = own.reading->words[x], &partner = other.reading->words[y];
        const Unit &unit = own.reading->units[x], &partner_unit = other.reading->units[y];
        const bool first = x == 0, last = x + 1 == size,
                   same = unit.identity == partner_unit.identity;
        const float measures[kMeasures] = {
            own.best[x],
            float(same),
            own.before[x] + float(first & (y == 0)),
            own.after[x] + float(last & (y + 1 == other_size)),
            first ? 1 : own.best[x - 1],
            last ? 1 : own.best[x + 1],
            float(other.partner_of(y) == x),
            other.best[y],
            own.to_other_text[x],
            own.leftover[x],
            own.crossed[x],
            std::abs((int(x) + 0.5f) * step - (own.partner[x] + 0.5f) * other_step),
            word.weight / (word.weight + 1),
            partner.weight / (partner.weight + 1),
            float((unit.flags & partner_unit.flags & Unit::kNumber) && !same),
            float((unit.flags & Unit::kName) != 0),
        };
        for (size_t k = 0; k < kMeasures; k += kLanes) {
            const Floats within = -larger(-larger(load(measures + k), Floats{} - 8), Floats{} - 8);
            store(inputs + k, __builtin_convertvector(
                                  __builtin_convertvector(within * kValueSteps, Ints), Shorts));
        }
        using Outlook = int16_t __attribute__((vector_size(4 * kLanes)));
        for (size_t k = 0; k < kOutlook; k += 2 * kLanes) {
            const Outlook mine = load<Outlook>(word.outlook + k),
                          theirs = load<Outlook>(partner.outlook + k);
            store(inputs + kMeasures + k, mine);
            store(inputs + kMeasures + kOutlook + k, larger(mine - theirs, theirs - mine));
        }
        totals.topic += word.topic_share * own.to_other_text[x];
        totals.matched += word.share * own.best[x];
        totals.same += word.share * float(same);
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
    if (kLanes == 16 && outputs % 48 == 0) {
        for (; first < outputs; first += 3 * kLanes) apply_tile<3>(layer, in, inputs, first, out);
    }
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
    for (size_t k = 0; k < kPooled; k += kLanes) {
        Floats mean{};
        Ints most = Ints{} + INT32_MIN;
        for (size_t x = 0; x < own.size(); ++x) {
            const int32_t* verdicts = own.verdicts + x * kJudgeOutputs + k;
            mean += to_floats(larger(load<Ints>(verdicts), Ints{})) * own.reading->words[x].share;
            most = larger(most, load<Ints>(verdicts + kPooled));
        }
        store(out + k, mean * kVerdictScale);
        store(out + kPooled + k, to_floats(most) * kVerdictScale);
    }
}

FASTSIM_TARGET inline void judge_matches(const Weights& weights, Comparison& work, float* row) {
    const Matches &a = work.sides[0], &b = work.sides[1];
    int16_t* inputs = work.judge_inputs.data();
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

// Runs the judge, a two-layer network in int16, on each match, and pools its verdicts.

#include "aligner/describe_kernels.inc"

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

template <bool kWithRelations>
FASTSIM_TARGET FASTSIM_INLINE void hidden_tile(const Weights& weights, size_t first,
                                               const JudgeInputs* inputs,
                                               int16_t (*out)[kMostHidden]) {
    const ContextLayer& layer = weights.contexts;
    const auto unit = [first](size_t k) { return first + k % kTileVectors * kLanes; };
    Halves parts[kTile];
    for (size_t k = 0; k < kTile; ++k) parts[k] = load<Halves>(&layer.start[2 * unit(k)]);
    const int8_t* row = layer.weights.data();
#pragma GCC unroll 1
    for (size_t i = 0; i < 2 * kContextInputs; i += 4, row += 4 * weights.hidden.bias.size()) {
#pragma GCC unroll 8
        for (size_t k = 0; k < kTile; ++k) {
            const Ints four = Ints{} + load<int32_t>(inputs[k / kTileVectors].contexts + i);
            parts[k] = add_byte_products(parts[k], Halves(four), load<Halves>(row + 4 * unit(k)));
        }
    }
    Ints sums[kTile];
    for (size_t k = 0; k < kTile; ++k) {
        sums[k] = add_pair_products(load<Ints>(&weights.hidden.bias[unit(k)]), Ints(parts[k]),
                                    load<Ints>(&layer.scale[2 * unit(k)]));
    }
    add_products(weights.hidden, first, inputs->measures, sizeof *inputs, kWithRelations ? kMeasures : kBasicMeasures, sums);
    static_assert(kWeightSteps == 1 << 11 && kTileVectors == 2);
    for (size_t k = 0; k < kTile; k += 2) {
        Halves units = Halves(narrowed(sums[k] >> 11, sums[k + 1] >> 11));
        if constexpr (kWithRelations) {
            for (const size_t row : inputs[k / 2].rows)
                units += load<Halves>(&weights.categories[row * weights.hidden.bias.size() + first]);
        }
        store(out[k / 2] + first, larger(SignedHalves(units), SignedHalves{}));
    }
}

// If this is inlined or its loops are unrolled, the sums no longer stay in registers.
template <bool kWithRelations>
FASTSIM_NOINLINE FASTSIM_TARGET inline void run_judge(const Weights& weights,
                                                       const JudgeInputs* inputs, size_t words,
                                                       int32_t* verdicts) {
    const size_t width = weights.hidden_units;
    alignas(64) int16_t hidden[kJudgedAtOnce][kMostHidden];
    for (size_t word = 0; word < words; word += kJudgedAtOnce) {
        for (size_t first = 0; first < width; first += kTileVectors * kLanes)
            hidden_tile<kWithRelations>(weights, first, inputs + word, hidden);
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

// The weighted means of the first verdicts, where positive, then the maxima of the others. With
// relations, the tallies and the sums follow.
template <bool kWithRelations>
FASTSIM_TARGET inline void pool(const Weights& weights, const Matches& own, float* out) {
    constexpr size_t kVectors = kPooled / kLanes;
    const int32_t* settled = weights.settled_verdicts.data();
    Floats means[kVectors] = {};
    Ints most[kVectors];
    for (size_t v = 0; v < kVectors; ++v)
        most[v] = kWithRelations ? load<Ints>(settled + kPooled + v * kLanes) : Ints{} + INT32_MIN;
    for (size_t i = 0; i < own.judged_count; ++i) {
        const float share = own.reading->words[own.judged[i]].share;
        for (size_t v = 0; v < kVectors; ++v) {
            const int32_t* verdicts = own.verdicts + i * kJudgeOutputs + v * kLanes;
            means[v] += to_floats(larger(load<Ints>(verdicts), Ints{})) * share;
            most[v] = larger(most[v], load<Ints>(verdicts + kPooled));
        }
    }
    for (size_t v = 0; v < kVectors; ++v) {
        store(out + v * kLanes, means[v] * kVerdictScale);
        store(out + kPooled + v * kLanes, to_floats(most[v]) * kVerdictScale);
    }
    if constexpr (kWithRelations) {
        float* sums = std::copy_n(own.tallies, kTallies, out + kJudgeOutputs);
        for (size_t k = 0; k < kSummed; ++k) sums[k] = squeezed(out[k] * own.reading->mass);
        for (size_t v = 0; v < kVectors; ++v) {
            const Floats verdicts = to_floats(load<Ints>(settled + v * kLanes)) * kVerdictScale;
            store(out + v * kLanes, load(out + v * kLanes) + verdicts * own.settled_share);
        }
    }
}

// Writes the lower of each value of the two texts, then the higher, so that their order is lost.
FASTSIM_TARGET FASTSIM_INLINE void sort_sides(const float* a, const float* b, size_t count,
                                              float* out) {
    for (size_t k = 0; k < count; ++k) {
        out[k] = std::min(a[k], b[k]);
        out[count + k] = std::max(a[k], b[k]);
    }
}

template <bool kWithRelations>
FASTSIM_TARGET inline void judge_matches(const Weights& weights, Comparison& work, float* row) {
    Matches* sides = work.sides;
    Totals totals[2];
    for (int s : {0, 1}) measure_matches<kWithRelations>(sides[s], sides[!s].size());
    if constexpr (kWithRelations) {
        for (int s : {0, 1}) anchor_matches(sides[s], sides[!s].size());
    }
    size_t judged = 0;
    for (int s : {0, 1}) {
        totals[s] = choose_judged<kWithRelations>(sides[s], sides[!s]);
        JudgeInputs* inputs = work.judge_inputs.data() + judged;
        sides[s].verdicts = work.verdicts.data() + judged * kJudgeOutputs;
        describe_matches(sides[s], sides[!s], inputs);
        if (kWithRelations) categorise_matches(weights.lexicon, sides[s], sides[!s], inputs);
        judged += sides[s].judged_count;
    }
    run_judge<kWithRelations>(weights, work.judge_inputs.data(), judged, work.verdicts.data());

    float plain[2][3], pooled[2][kJudgeOutputs + kTallies + kSummed];
    for (int s : {0, 1}) {
        plain[s][0] = sides[s].matched_share;
        plain[s][1] = sides[s].weight_column();
        plain[s][2] = sides[s].length_column();
        pool<kWithRelations>(weights, sides[s], pooled[s]);
    }
    row[0] = (totals[0].topic + totals[1].topic) / 2;
    for (size_t k = 0; k < 3; ++k) sort_sides(plain[0] + k, plain[1] + k, 1, row + 1 + 2 * k);
    row[7] = (totals[0].same + totals[1].same) / 2;
    sort_sides(pooled[0], pooled[1], kJudgeOutputs, row + 8);
    if (kWithRelations) {
        sort_sides(pooled[0] + kJudgeOutputs, pooled[1] + kJudgeOutputs, kTallies + kSummed,
                   row + kBasicColumns);
    }
}

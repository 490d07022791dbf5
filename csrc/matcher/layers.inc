// Runs layers on two rows at a time, which share the loads of the weights.

// A ReLU, capped at 127. `in` and `out` hold two rows each.
template <size_t kInputs, size_t kOutputs>
FASTSIM_TARGET FASTSIM_INLINE void run_dense(const Dense<kInputs, kOutputs>& layer,
                                             const void* const (&in)[2], uint8_t* const (&out)[2]) {
    constexpr size_t kParts = 4;
    for (size_t first = 0; first < kOutputs; first += kParts * kLanes) {
        SignedHalves sums[2][kParts] = {};  // two lanes for each output
        const int8_t* weights = layer.weights + 4 * first;
#pragma GCC unroll 4
        for (size_t input = 0; input < kInputs; input += 4, weights += 4 * kOutputs) {
            int32_t fours[2];
            for (size_t r = 0; r < 2; ++r)
                std::memcpy(&fours[r], static_cast<const char*>(in[r]) + input, 4);
            for (size_t p = 0; p < kParts; ++p) {
                const Halves column = load<Halves>(weights + 4 * p * kLanes);
                for (size_t r = 0; r < 2; ++r) {
                    const Halves products =
                        add_byte_products(Halves{}, Halves(Ints{} + fours[r]), column);
                    sums[r][p] = saturated_sum(sums[r][p], SignedHalves(products));
                }
            }
        }
        for (size_t r = 0; r < 2; ++r) {
            Ints totals[kParts];
            for (size_t p = 0; p < kParts; ++p) {
                const Ints bias = load<Ints>(layer.bias + first + p * kLanes);
                totals[p] =
                    add_pair_products(bias, Ints(sums[r][p]), Ints{} + 0x10001) >> kWeightShift;
            }
            store(out[r] + first,
                  activations(narrowed(totals[0], totals[1]), narrowed(totals[2], totals[3])));
        }
    }
}

// `texts` are a's inputs and b's, with room for a's again. Their tallies are taken from the sides.
template <class Inputs, size_t kHidden, size_t kOutputs>
FASTSIM_TARGET FASTSIM_INLINE void run_head(const Head<Inputs, kHidden, kOutputs>& head,
                                            Side (&sides)[2], Inputs (&texts)[3],
                                            float (&outputs)[2][kOutputs]) {
    constexpr size_t kTallies = sizeof(Inputs::tallies), kRead = kHidden + kTallies;
    for (size_t s = 0; s < 2; ++s) {
        for (size_t k = 0; k < kTallies; ++k) {
            const auto rounded = int32_t(sides[s].tallies[k] * (4 * kOne) + 0.5f);
            texts[s].tallies[k] = uint8_t(std::min(std::max(rounded, 0), 127));
        }
    }
    texts[2] = texts[0];
    run_dense(head.hidden, {&texts[0], &texts[1]}, {sides[0].hidden, sides[1].hidden});

    // Eight sums, however many lanes there are.
    constexpr size_t kSums = 8, kParts = kSums / kLanes;
    for (size_t s = 0; s < 2; ++s) {
        Floats sums[kOutputs][kParts] = {};
#pragma GCC unroll 20
        for (size_t at = 0; at < kRead; at += kLanes) {
            const Floats read =
                at < kHidden
                    ? load_int8(reinterpret_cast<const int8_t*>(sides[s].hidden) + at) / kOne
                    : load(sides[s].tallies + (at - kHidden));
            for (size_t output = 0; output < kOutputs; ++output)
                sums[output][at / kLanes % kParts] +=
                    read * load(&head.weights[output * kRead + at]);
        }
        for (size_t output = 0; output < kOutputs; ++output) {
            using Four = float FASTSIM_VECTOR(16);
            Four halves[2];
            std::memcpy(halves, sums[output], sizeof halves);
            const Four four = halves[0] + halves[1];
            outputs[s][output] = (four[0] + four[2]) + (four[1] + four[3]) + head.bias[output];
        }
    }
}

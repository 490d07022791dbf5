// Runs the layers of matcher/network.hpp.

using FourFloats = float FASTSIM_VECTOR(16);

// A ReLU, capped at 127, of the first kUsed inputs. `rest` are ready sums for the other inputs.
// Sums that saturate are slower, so only those of whole runs do. A test shows that no run of the
// bundled weights can overflow.
template <size_t kUsed, size_t kInputs, size_t kOutputs, class... Sums>
FASTSIM_TARGET FASTSIM_INLINE void run_dense(const Dense<kInputs, kOutputs>& layer, const void* in,
                                             uint8_t* out, const Sums*... rest) {
    constexpr size_t kParts = 4, kRun = 16;
    static_assert(kUsed % kRun == 0);
    for (size_t first = 0; first < kOutputs; first += kParts * kLanes) {
        SignedHalves sums[kParts];  // two lanes for each output
        for (size_t p = 0; p < kParts; ++p)
            sums[p] = (SignedHalves{} + ... + load<SignedHalves>(rest + 2 * (first + p * kLanes)));
        const int8_t* weights = layer.weights + 4 * first;
        const char* inputs = static_cast<const char*>(in);
        for (size_t runs = kUsed / kRun; runs--;) {
            Halves run[kParts] = {};
#pragma GCC unroll 4
            for (size_t k = 0; k < kRun; k += 4, inputs += 4, weights += 4 * kOutputs) {
                int32_t four;
                std::memcpy(&four, inputs, 4);
                for (size_t p = 0; p < kParts; ++p) {
                    const Halves column = load<Halves>(weights + 4 * p * kLanes);
                    run[p] = add_byte_products(run[p], Halves(Ints{} + four), column);
#if FASTSIM_LANES == 8
                    asm("" : "+x"(run[p]));  // or GCC reorders the sums, and spills
#endif
                }
            }
            for (size_t p = 0; p < kParts; ++p)
                sums[p] = saturated_sum(sums[p], SignedHalves(run[p]));
        }
        Ints totals[kParts];
        for (size_t p = 0; p < kParts; ++p) {
            const Ints bias = load<Ints>(layer.bias + first + p * kLanes);
            totals[p] = add_pair_products(bias, Ints(sums[p]), Ints{} + 0x10001) >> kWeightShift;
        }
        store(out + first, activations(totals));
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
    alignas(32) uint8_t hidden[2][kHidden];
    for (size_t s = 0; s < 2; ++s) run_dense<2 * sizeof(Inputs)>(head.hidden, &texts[s], hidden[s]);

    // Eight sums, however many lanes there are.
    constexpr size_t kSums = 8, kParts = kSums / kLanes;
    for (size_t s = 0; s < 2; ++s) {
        Floats sums[kOutputs][kParts] = {};
#pragma GCC unroll 20
        for (size_t at = 0; at < kRead; at += kLanes) {
            const Floats read =
                at < kHidden ? load_int8(reinterpret_cast<const int8_t*>(hidden[s]) + at) / kOne
                             : load(sides[s].tallies + (at - kHidden));
            for (size_t output = 0; output < kOutputs; ++output)
                sums[output][at / kLanes % kParts] +=
                    read * load(&head.weights[output * kRead + at]);
        }
        for (size_t output = 0; output < kOutputs; ++output) {
            FourFloats halves[2];
            std::memcpy(halves, sums[output], sizeof halves);
            const FourFloats four = halves[0] + halves[1];
            outputs[s][output] = (four[0] + four[2]) + (four[1] + four[3]) + head.bias[output];
        }
    }
}

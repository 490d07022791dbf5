// Runs Dense layers on two rows at a time, which share the loads of the weights.

// `in` and `out` hold two rows each, `stride` and kWidestLayer values apart.
FASTSIM_TARGET FASTSIM_INLINE void dense_pair(const Dense& layer, const int16_t* in, size_t stride,
                                              int16_t* out) {
    constexpr size_t kParts = kLanes == 4 ? 4 : kOutputStep / kLanes;
    for (size_t first = 0; first < layer.outputs; first += kParts * kLanes) {
        Ints sums[2][kParts];
        for (size_t p = 0; p < kParts; ++p)
            sums[0][p] = sums[1][p] = load<Ints>(layer.bias + first + p * kLanes);
        const int16_t* weights = layer.weights + 2 * first;
        for (size_t input = 0; input < layer.inputs; input += 2, weights += 2 * layer.outputs) {
            int32_t pairs[2];
            for (size_t r = 0; r < 2; ++r) std::memcpy(&pairs[r], in + r * stride + input, 4);
            for (size_t p = 0; p < kParts; ++p) {
                const Ints column = load<Ints>(weights + 2 * p * kLanes);
                for (size_t r = 0; r < 2; ++r)
                    sums[r][p] = add_pair_products(sums[r][p], Ints{} + pairs[r], column);
            }
        }
        for (size_t r = 0; r < 2; ++r) {
            for (size_t p = 0; p < kParts; p += 2) {
                SignedHalves values =
                    narrowed(sums[r][p] >> kWeightShift, sums[r][p + 1] >> kWeightShift);
                const SignedHalves most = SignedHalves{} + int16_t{kMostActivation};
                values = larger(values < most ? values : most, SignedHalves{});
                store(out + r * kWidestLayer + first + p * kLanes, values);
            }
        }
    }
}

struct Activations {
    alignas(64) int16_t rows[2][2 * kWidestLayer];
};

// Returns the two rows of the last layer, kWidestLayer apart.
FASTSIM_TARGET inline const int16_t* run_layers(const std::vector<Dense>& layers, const void* inputs,
                                                Activations& space) {
    const auto* in = static_cast<const int16_t*>(inputs);
    size_t stride = layers[0].inputs;
    for (size_t k = 0; k < layers.size(); ++k, stride = kWidestLayer) {
        dense_pair(layers[k], in, stride, space.rows[k % 2]);
        in = space.rows[k % 2];
    }
    return in;
}

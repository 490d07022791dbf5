// One layer of net.cpp, for `kRows` rows that share each load of the weights.

template <size_t kRows>
FASTSIM_TARGET void dense_relu(const DenseLayer& layer, const float* in, float* out) {
    const size_t inputs = layer.weights.rows, units = layer.weights.columns;
    for (size_t unit = 0; unit < units; unit += 2 * kLanes) {
        Floats sums[kRows][2];
        for (size_t r = 0; r < kRows; ++r) {
            for (size_t v = 0; v < 2; ++v) sums[r][v] = load(&layer.bias[unit + v * kLanes]);
        }
        for (size_t i = 0; i < inputs; ++i) {
            for (size_t v = 0; v < 2; ++v) {
                const Floats weights = load(layer.weights.row(i) + unit + v * kLanes);
                for (size_t r = 0; r < kRows; ++r) sums[r][v] += weights * in[r * inputs + i];
            }
        }
        for (size_t r = 0; r < kRows; ++r) {
            for (size_t v = 0; v < 2; ++v) {
                store(out + r * units + unit + v * kLanes, larger(sums[r][v], Floats{}));
            }
        }
    }
}

// A small dense network with ReLU layers, beside a linear term.
#include <algorithm>
#include <vector>

#include "predict/regressor.hpp"
#include "simd/lanes.hpp"

namespace fastsim {
namespace {

constexpr size_t kWidestLayer = 256, kUnitStep = 32, kRowsAtOnce = 4;

struct DenseLayer {
    MatrixView<float> weights;  // a row for each input
    Span<float> bias;
};

#define FASTSIM_KERNELS "predict/net_layer.inc"
#include "simd/each_target.inc"

// Adds in a fixed order, in eight chains that the CPU can overlap.
float dot(const float* a, Span<float> b) {
    float sums[8] = {};
    size_t i = 0;
    for (; i + 8 <= b.size(); i += 8) {
        for (size_t k = 0; k < 8; ++k) sums[k] += a[i + k] * b[i + k];
    }
    for (; i < b.size(); ++i) sums[0] += a[i] * b[i];
    return ((sums[0] + sums[4]) + (sums[1] + sums[5])) +
           ((sums[2] + sums[6]) + (sums[3] + sums[7]));
}

class Net : public Regressor {
  public:
    Net(const Arrays& arrays, size_t width)
        : direct_(arrays.get<float>("direct", width)), bias_(arrays.scalar<float>("bias")) {
        do {
            const Arrays layer = arrays.under("layer" + std::to_string(layers_.size()) + "/");
            const auto weights = layer.matrix<float>("weights", width);
            width = weights.columns;
            check(width % kUnitStep == 0 && width <= kWidestLayer, "a layer has a bad width");
            layers_.push_back({weights, layer.get<float>("bias", width)});
        } while (arrays.has("layer" + std::to_string(layers_.size()) + "/weights"));
        output_ = arrays.get<float>("output", width);
    }

    void predict(const float* rows, size_t count, size_t width, float* out) const override {
        alignas(64) float buffers[2][kRowsAtOnce * kWidestLayer];
        for (size_t first = 0; first < count;) {
            const bool several = count - first >= kRowsAtOnce;
            const auto apply = several ? FASTSIM_DISPATCH(dense_relu<kRowsAtOnce>)
                                       : FASTSIM_DISPATCH(dense_relu<1>);
            const float* in = rows + first * width;
            for (size_t k = 0; k < layers_.size(); ++k) {
                apply(layers_[k], in, buffers[k % 2]);
                in = buffers[k % 2];
            }
            for (size_t r = 0; r < (several ? kRowsAtOnce : 1); ++r, ++first) {
                out[first] = bias_ + dot(in + r * output_.size(), output_) +
                             dot(rows + first * width, direct_);
            }
        }
    }

  private:
    Span<float> direct_, output_;
    float bias_;
    std::vector<DenseLayer> layers_;
};

FASTSIM_REGRESSOR(Net, "net");

}  // namespace
}  // namespace fastsim

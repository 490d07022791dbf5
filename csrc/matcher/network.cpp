#include "matcher/network.hpp"

#include <string>

namespace fastsim::matcher {
namespace {

constexpr size_t kMostLayers = 4;

std::vector<Dense> read_layers(const Arrays& arrays, size_t inputs) {
    std::vector<Dense> layers;
    do {
        const Arrays layer = arrays.under(std::to_string(layers.size()) + "/");
        const Span<int32_t> bias = layer.get<int32_t>("bias");
        const size_t outputs = bias.size();
        check(outputs && outputs % kOutputStep == 0 && outputs <= kWidestLayer,
              "a layer has a bad width");
        layers.push_back(
            {layer.get<int16_t>("weights", inputs * outputs).data(), bias.data(), inputs, outputs});
        inputs = outputs;
    } while (arrays.has(std::to_string(layers.size()) + "/bias"));
    check(layers.size() <= kMostLayers, "it has too many layers");
    return layers;
}

}  // namespace

Network::Network(const Arrays& arrays)
    : lexicon(arrays),
      synonyms(arrays, lexicon),
      judge(read_layers(arrays.under("judge/"), sizeof(WordInputs) / sizeof(int16_t))),
      head(read_layers(arrays.under("head/"), 2 * sizeof(TextInputs) / sizeof(int16_t))),
      outputs(arrays.matrix<float>("outputs/weights", kHeadOutputs, head.back().outputs)),
      output_bias(arrays.get<float>("outputs/bias", kHeadOutputs)) {
    check(judge.back().outputs == kVerdictSize, "its judge has a bad width");
    for (const float weight : Span<float>(outputs.data, outputs.rows * outputs.columns))
        check(std::abs(weight) < 1e6f, "an output's weight is out of range");
}

}  // namespace fastsim::matcher

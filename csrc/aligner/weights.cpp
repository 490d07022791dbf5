#include "aligner/weights.hpp"

namespace fastsim::aligner {

Weights::Weights(const Arrays& arrays)
    : Records(arrays),
      lexicon(arrays, *this),
      segmenter(arrays, *this, lexicon),
      synonyms(arrays),
      judges_relations(arrays.has_switch("relations")),
      measures(judges_relations ? kMeasures : kBasicMeasures) {
    for (size_t k = 0; k < kState; ++k) {
        const float value = arrays.get<float>("start", kState)[k];
        check(value >= -1 && value <= 1, "its first state is out of range");
        start[k] = static_cast<int16_t>(value * (kStateSteps - 1));
    }
    const auto boost = [&](const char* name, size_t count, size_t at) {
        const float value = arrays.get<float>(name, count)[at];
        check(value > 0.01f && value < 100, "a boost is out of range");
        return value;
    };
    for (size_t kind = 0; kind < kKinds; ++kind) {
        for (size_t k = 0; k < 2; ++k) {
            const float own = judges_relations ? boost("kind_boost", 2 * kKinds, 2 * kind + k) : 1;
            boosts[kind][0][k] = own / 8192;
            boosts[kind][1][k] = own * boost("name_boost", 2, k) / 8192;
        }
    }
    hidden.bias = arrays.get<int32_t>("hidden_bias");
    const size_t width = hidden_units = hidden.bias.size();
    check(width > 0 && width <= kMostHidden && width % 32 == 0, "its judge has a bad size");
    hidden.weights = arrays.get<int16_t>("hidden_weights", measures * width);
    contexts = {arrays.get<int8_t>("outlook_weights", 2 * kContextInputs * width),
                arrays.get<int16_t>("outlook_start", 2 * width),
                arrays.get<int16_t>("outlook_scale", 2 * width)};
    output = {arrays.get<int16_t>("output_weights", width * kJudgeOutputs),
              arrays.get<int32_t>("output_bias", kJudgeOutputs)};
    if (judges_relations) {
        categories = arrays.get<int16_t>("category_weights", kCategoryRows * width);
        settled_verdicts = arrays.get<int32_t>("settled_verdicts", kJudgeOutputs);
    }
    // Units that no output reads need not be worked out. Each output has a pair of them in a row.
    const auto is_read = [&](size_t first) {
        const auto rest = output.weights.slice(first * kJudgeOutputs, output.weights.size());
        return std::any_of(rest.begin(), rest.end(), [](int16_t weight) { return weight != 0; });
    };
    if (!is_read(width - 16)) hidden_units -= 16;
}

}  // namespace fastsim::aligner

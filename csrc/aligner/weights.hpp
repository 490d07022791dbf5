// Everything that the default model has learned, but its regressor.
// The same model in PyTorch is recipes/default/network.py.
#pragma once

#include "aligner/units.hpp"
#include "simd/dot.hpp"
#include "storage/arrays.hpp"

namespace fastsim::aligner {

constexpr size_t kTraits = 16, kState = 16, kMeasures = 16, kPooled = 16;
constexpr size_t kOutlook = kTraits + kState;  // what a word is, and what it stands among
constexpr size_t kJudgeInputs = kMeasures + 2 * kOutlook, kJudgeOutputs = 2 * kPooled;
constexpr size_t kMostDimensions = 512, kMostHidden = 128;

// The judge works in fixed point: these many steps make 1.
constexpr float kValueSteps = 1024, kWeightSteps = 2048;

// Follows a word's vector, so that a record is a few whole cache lines.
struct Profile {
    int8_t traits[kTraits];
    int8_t value[kState];  // what the word writes into the running state
    uint8_t gate[kState];  // how strongly
    uint64_t signature;
    uint16_t topic_weight, match_weight;  // in 8192ths
    uint32_t unused;
};
static_assert(sizeof(Profile) == 64);

struct JudgeLayer {
    Span<int16_t> weights;  // [inputs / 2][outputs][2]
    Span<int32_t> bias;
};

struct Weights {
    static constexpr const char* kName = "aligner";

    explicit Weights(const Arrays& arrays)
        : segmenter(arrays.get<uint8_t>("words")),
          records(arrays.matrix<int8_t>("records", segmenter.size())),
          dimensions(records.columns - sizeof(Profile)),
          vector_length(arrays.scalar<float>("vector_length")),
          start(arrays.get<float>("start", kState)),
          name_boost(arrays.get<float>("name_boost", 2)) {
        check(dimensions > 0 && dimensions <= kMostDimensions && dimensions % 64 == 0,
              "its vectors have a bad size");
        check(vector_length >= 1 && vector_length < simd::kShortLength,
              "its vectors have a bad length");
        for (float value : start)
            check(value >= -1 && value <= 1, "its first state is out of range");
        for (float value : name_boost)
            check(value > 0.01f && value < 100, "a boost is out of range");
        hidden.bias = arrays.get<int32_t>("hidden_bias");
        const size_t width = hidden.bias.size();
        check(width > 0 && width <= kMostHidden && width % 16 == 0, "its judge has a bad size");
        hidden.weights = arrays.get<int16_t>("hidden_weights", kJudgeInputs * width);
        output = {arrays.get<int16_t>("output_weights", width * kJudgeOutputs),
                  arrays.get<int32_t>("output_bias", kJudgeOutputs)};
    }

    Segmenter segmenter;
    MatrixView<int8_t> records;
    size_t dimensions;
    float vector_length;  // of every vector, in int8 steps
    Span<float> start, name_boost;
    JudgeLayer hidden, output;
};

}  // namespace fastsim::aligner

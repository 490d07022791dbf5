// Everything that the default model has learned, but its regressor.
// The same model in PyTorch is recipes/default/network.py.
#pragma once

#include "aligner/units.hpp"
#include "base/arrays.hpp"
#include "simd/short_cosines.hpp"

namespace fastsim::aligner {

constexpr size_t kTraits = 16, kState = 16, kMeasures = 16, kPooled = 16;
constexpr size_t kOutlook = kTraits + kState;  // what a word is, and what it stands among
constexpr size_t kJudgeOutputs = 2 * kPooled;
constexpr size_t kMostDimensions = simd::kMostShortDim, kMostHidden = 128;

// The judge works in fixed point: these many steps make 1.
constexpr float kValueSteps = 1024, kWeightSteps = 2048, kStateSteps = 1 << 14;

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

struct JudgeInputs {
    int16_t measures[kMeasures];
    uint8_t outlooks[2 * kOutlook];  // its own, then how far that lies from its partner's
};

// The hidden layer's weights of the outlooks. Bytes multiply twice as fast as int16, but their
// sums are int16: so each unit has two sums, each with its own start and its own scale.
struct OutlookLayer {
    Span<int8_t> weights;        // [inputs / 4][outputs][4]
    Span<int16_t> start, scale;  // [outputs][2]
};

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
          vector_length(arrays.scalar<float>("vector_length")) {
        check(dimensions > 0 && dimensions <= kMostDimensions && dimensions % 64 == 0,
              "its vectors have a bad size");
        check(vector_length >= 1 && vector_length < simd::kShortLength,
              "its vectors have a bad length");
        for (size_t k = 0; k < kState; ++k) {
            const float value = arrays.get<float>("start", kState)[k];
            check(value >= -1 && value <= 1, "its first state is out of range");
            start[k] = static_cast<int16_t>(value * (kStateSteps - 1));
        }
        for (size_t k = 0; k < 2; ++k) {
            const float boost = arrays.get<float>("name_boost", 2)[k];
            check(boost > 0.01f && boost < 100, "a boost is out of range");
            boosts[0][k] = 1.0f / 8192;
            boosts[1][k] = boost / 8192;
        }
        hidden.bias = arrays.get<int32_t>("hidden_bias");
        const size_t width = hidden.bias.size();
        check(width > 0 && width <= kMostHidden && width % 32 == 0, "its judge has a bad size");
        hidden.weights = arrays.get<int16_t>("hidden_weights", kMeasures * width);
        outlooks = {arrays.get<int8_t>("outlook_weights", 2 * kOutlook * width),
                    arrays.get<int16_t>("outlook_start", 2 * width),
                    arrays.get<int16_t>("outlook_scale", 2 * width)};
        output = {arrays.get<int16_t>("output_weights", width * kJudgeOutputs),
                  arrays.get<int32_t>("output_bias", kJudgeOutputs)};
    }

    Segmenter segmenter;
    MatrixView<int8_t> records;
    size_t dimensions;
    float vector_length;  // of every vector, in int8 steps
    int16_t start[kState];
    float boosts[2][2];  // what a step of a word's two weights is worth, and of a name's
    OutlookLayer outlooks;
    JudgeLayer hidden, output;
};

}  // namespace fastsim::aligner

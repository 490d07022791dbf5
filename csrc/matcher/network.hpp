// The matcher's resource: its lexicon, and the small networks that judge a word and a pair. They
// work in bytes, so every SIMD path gives the same bits. Twin: recipes/matcher/network.py.
#pragma once

#include <algorithm>

#include "matcher/synonyms.hpp"
#include "simd/aligned.hpp"

namespace fastsim::matcher {

// An activation lies in 0..127, where kOne stands for 1. A weight of 1 is 1 << kWeightShift.
constexpr int32_t kOne = 32, kWeightShift = 6;
constexpr size_t kEvidenceBits = 16, kVerdictSize = 32, kHeadSize = 64, kFastHeadSize = 32;

// What the judge is told of a word and its partner, beside their contexts and their Evidence.
enum Measure : size_t {
    kCosine,
    kCosineBefore,  // of the two words before them
    kCosineAfter,
    kBestBefore,  // of the word before it, with that word's own partner
    kBestAfter,
    kPartnersBest,
    kToRemainder,  // its cosines with the other text's words that have no equal
    kSpelling,
    kIsMutual,
    kFollows,  // the word before it has the word before its partner
    kLeads,
    kCrossedBefore,  // firm links that start before it and end after its partner
    kCrossedAfter,
    kIsCapital,
    kPartnerIsCapital,
    kWeight,
    kMeasureCount
};

// What a head is told of one text, beside the verdicts on its words. Each is at most about 1.
enum Tally : size_t {
    kMeanCosine,
    kMeanSquaredCosine,
    kMeanCappedCosine,
    kMassShare,  // of both texts' weight
    kSize,
    kMissing,  // rises with the sum of weight * (1 - cosine)
    kMostMissing,
    kTextCosine,
    kFastTallyCount,
    kEqualShare = kFastTallyCount,
    kJudgedShare,
    kCrossedShare,
    kMutualCosine,
    kEqualRunShare,
    kRemainderMass,
    kEqualCodes,  // such as two model numbers, which tell more than any word
    kRemaindersCosine,
    kTallyCount
};

struct WordInputs {
    uint8_t context[kContextSize], partners_context[kContextSize], difference[kContextSize];
    uint8_t measures[kMeasureCount];
};

struct TextInputs {
    uint8_t highest[kVerdictSize];
    uint8_t pooled[kVerdictSize];  // the first half is a sum, and the second a weighted mean
    uint8_t tallies[kTallyCount];
};

struct FastInputs {
    uint8_t highest[kContextSize];  // of each word's own row, times its gap to the nearest word
    uint8_t tallies[kFastTallyCount];
};

// A head runs on (a, b) and on (b, a). Score and sameness are the sums of both runs.
enum HeadOutput : size_t { kHalfScore, kHalfSameLogit, kCoveredLogit, kHeadOutputs };

// Only texts of one wording pass the network's scores.
constexpr float kTopHeldScore = 4.95f, kOneWordingScore = 4.98f;

// The score is learnt on ordinary pairs, and sameness also on hard ones, which would bend the
// scale. So sameness bounds the score: a changed fact stays under 4, and a sure rewording above it.
// Near the top it flattens, and keeps its order.
inline float held_score(float score, float same_logit) {
    const float most = std::max(3.3f + 0.1f * score, 4.25f + 0.5f * same_logit);
    const float least = std::min(2.9f + 0.8f * same_logit, 4.75f + 0.03f * same_logit);
    constexpr float kRoom = 0.2f, kBend = kTopHeldScore - kRoom;
    const float held = std::max(std::min(score, most), least), over = std::max(held - kBend, 0.0f);
    return std::min(held, kBend) + kRoom * over / (over + kRoom);
}

template <size_t kInputs, size_t kOutputs>
struct Dense {
    explicit Dense(const Arrays& arrays)
        : weights(arrays.get<int8_t>("weights", kInputs * kOutputs).data()),
          bias(arrays.get<int32_t>("bias", kOutputs).data()) {}

    const int8_t* weights;  // [input / 4][output][input % 4]
    const int32_t* bias;
};

// It reads the WordInputs, then one input for each bit of Evidence.
using FirstJudge = Dense<sizeof(WordInputs) + kEvidenceBits, kVerdictSize>;

// What each byte of Evidence adds to the judge's sums, which spares their products.
class EvidenceSums {
  public:
    explicit EvidenceSums(const FirstJudge& layer) : sums_(2 * 256 * kRow) {
        for (size_t bit = 0; bit < kEvidenceBits; ++bit) {
            const size_t input = sizeof(WordInputs) + bit, value = size_t{1} << bit % 8;
            const int8_t* weights = layer.weights + input / 4 * 4 * kVerdictSize + input % 4;
            int16_t* rows = &sums_[bit / 8 * 256 * kRow];
            // The rows whose highest bit this is follow from those before them.
            for (size_t at = 0; at < value * kRow; at += 2)
                rows[value * kRow + at] = int16_t(rows[at] + kOne * weights[at % kRow * 2] / 2);
            for (size_t at = value * kRow; at < 2 * value * kRow; at += 2) rows[at + 1] = rows[at];
        }
    }

    const int16_t* of_byte(size_t byte, uint16_t evidence) const {
        return &sums_[(byte * 256 + (evidence >> 8 * byte & 255)) * kRow];
    }

  private:
    static constexpr size_t kRow = 2 * kVerdictSize;  // two halves of each sum

    simd::Aligned<int16_t> sums_;
};

template <class Inputs, size_t kHidden, size_t kOutputs>
struct Head {
    // The outputs read the hidden layer, and then the tallies as floats.
    static constexpr size_t kRead = kHidden + sizeof(Inputs::tallies);

    explicit Head(const Arrays& arrays)
        : hidden(arrays.under("hidden/")),
          weights(arrays.get<float>("outputs/weights", kOutputs * kRead)),
          bias(arrays.get<float>("outputs/bias", kOutputs)) {
        for (const Span<float> values : {weights, bias}) {
            for (const float value : values)
                check(value > -1e6f && value < 1e6f, "an output's weight is out of range");
        }
    }

    Dense<2 * sizeof(Inputs), kHidden> hidden;
    Span<float> weights, bias;
};

struct Network {
    static constexpr const char* kName = "matcher";

    explicit Network(const Arrays& arrays)
        : lexicon(arrays),
          synonyms(arrays, lexicon),
          first_judge(arrays.under("judge/0/")),
          evidence_sums(first_judge),
          second_judge(arrays.under("judge/1/")),
          head(arrays.under("head/")),
          fast_head(arrays.under("fast_head/")) {}

    Lexicon lexicon;
    Synonyms synonyms;
    FirstJudge first_judge;
    EvidenceSums evidence_sums;
    Dense<kVerdictSize, kVerdictSize> second_judge;
    Head<TextInputs, kHeadSize, kHeadOutputs> head;
    Head<FastInputs, kFastHeadSize, kCoveredLogit> fast_head;
};

}  // namespace fastsim::matcher

// The matcher's resource: its lexicon, and the two small networks that judge a word and a pair.
// They work in int16, so every SIMD path gives the same bits. Twin: recipes/matcher/network.py.
#pragma once

#include <vector>

#include "matcher/synonyms.hpp"

namespace fastsim::matcher {

// An activation of 1 is kOne, and a weight of 1 is 1 << kWeightShift.
constexpr int32_t kOne = 512, kWeightShift = 11, kMostActivation = 16 * kOne;
constexpr size_t kOutputStep = 32, kWidestLayer = 256;

// What the judge is told of a word and its partner, beside their contexts and their Evidence.
enum Measure : size_t {
    kCosine,
    kCosineBefore,  // of the two words before them
    kCosineAfter,
    kBestBefore,  // of the word before it, with that word's own partner
    kBestAfter,
    kPartnersBest,
    kIsMutual,
    kFollows,  // the word before it has the word before its partner
    kLeads,
    kCrossedBefore,  // firm links that start before it and end after its partner
    kCrossedAfter,
    kRemainderCosine,  // with the sum of the other text's words that have no equal
    kSpelling,
    kIsCapital,
    kPartnerIsCapital,
    kWeight,
    kMeasureCount
};

// What the head is told of one text, beside the verdicts on its words.
enum Tally : size_t {
    kMeanCosine,
    kMeanSquaredCosine,
    kEqualShare,
    kJudgedShare,
    kCrossedShare,
    kMassShare,  // of both texts' weight
    kSize,
    kMissing,  // the sum of weight * (1 - cosine)
    kMostMissing,
    kRemainderMass,
    kJudgedCount,
    kTextCosine,
    kRemaindersCosine,
    kTallyCount = 16
};

constexpr size_t kEvidenceBits = 16, kVerdictSize = 32;

struct WordInputs {
    int16_t context[kContextSize], partners_context[kContextSize], difference[kContextSize];
    int16_t measures[kMeasureCount], evidence[kEvidenceBits];
};

struct TextInputs {
    int16_t highest[kVerdictSize];
    int16_t pooled[kVerdictSize];  // the first half is a sum, and the second a weighted mean
    int16_t tallies[kTallyCount];
};

// The head runs on (a, b) and on (b, a). Score and sameness are the sums of both runs.
enum HeadOutput : size_t { kHalfScore, kHalfSameLogit, kCoveredLogit, kHeadOutputs };

// ReLU, capped at kMostActivation.
struct Dense {
    const int16_t* weights;  // [input / 2][output][input % 2]
    const int32_t* bias;
    size_t inputs, outputs;
};

struct Network {
    static constexpr const char* kName = "matcher";

    explicit Network(const Arrays& arrays);

    Lexicon lexicon;
    Synonyms synonyms;
    std::vector<Dense> judge, head;
    MatrixView<float> outputs;  // a row for each HeadOutput
    Span<float> output_bias;
};

}  // namespace fastsim::matcher

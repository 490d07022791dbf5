// The default model's work on a pair: match each word, judge each match, and pool the verdicts.
// Cost: O(n * m) for texts of n and m words. The result is the same with the texts swapped.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "aligner/reading.hpp"

namespace fastsim::aligner {

constexpr size_t kColumns = 8 + 4 * kPooled;

// The first outputs that are maximised were trained to fire on these.
constexpr const char* kConflicts[] = {"negation", "number", "antonym", "role"};

std::vector<std::string> column_names();

constexpr size_t kPackedMeasures = 5;
constexpr float kLongest = 128;  // lengths count up to here, the longest that training saw

// One text's words, against the other text. The per-word arrays are padded to whole vectors.
struct Matches {
    const Reading* reading;
    size_t stride;
    // Row y holds the similarity of the other text's word y to each word of this one. Zeros
    // surround it, so that diagonal neighbours can be read without a test.
    float* similarity;
    float *partner, *best, *before, *after, *to_other_text, *leftover, *crossed, *unmatched;
    float* packed;      // kPackedMeasures such arrays, whose bits are pairs of int16
    int32_t* verdicts;  // kJudgeOutputs a word

    size_t size() const { return reading->size; }
    // The text's two sizes, as columns.
    float weight_column() const { return 0.25f * std::sqrt(std::min(reading->mass, kLongest / 4)); }
    float length_column() const {
        return 0.25f * std::sqrt(std::min(static_cast<float>(size()), kLongest));
    }
    size_t partner_of(size_t word) const {
        return static_cast<size_t>(static_cast<int>(partner[word]));
    }
};

constexpr float kVerdictScale = 1 / (kValueSteps * kWeightSteps);

// Holds its scratch, and after compare() the matches, which explanations read.
struct Comparison {
    // Sets only each side's `similarity` and `to_other_text`.
    void fill_similarities(const Weights& weights, const Reading& a, const Reading& b);
    void compare(const Weights& weights, const Reading& a, const Reading& b, float* row);

    Matches sides[2];
    simd::Aligned<float> floats;
    simd::Aligned<int32_t> verdicts;
    simd::Aligned<JudgeInputs> judge_inputs;
};

}  // namespace fastsim::aligner

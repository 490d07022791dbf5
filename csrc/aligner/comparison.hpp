// The aligner's work on a pair: match each word, judge each match, and pool the verdicts.
// Cost: O(n * m) for texts of n and m words. The result is the same with the texts swapped.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "aligner/reading.hpp"

namespace fastsim::aligner {

// With the switch "relations", each text has these columns too. They count what differs, so that
// what the two texts share can't drown it.
enum Tally : size_t {
    kJudgedShare,
    kInexactShare,   // of the words that have no form of themselves in the other text
    kUnlistedShare,  // of the words with no record that both texts have
    kUnmatchedWeight,
    kValueConflicts,  // two values that differ, neither of which has its equal elsewhere
    kLoneValues,
    kLoneCodes,
    kSameCodes,
    kNearCodes,
    kOpposites,
    kTallies
};
constexpr size_t kSummed = 6;  // the first verdicts are summed by weight, as well as averaged

constexpr size_t kBasicColumns = 8 + 4 * kPooled;
constexpr size_t kColumns = kBasicColumns + 2 * (kTallies + kSummed);

// The first outputs that are maximised were trained to fire on these.
constexpr const char* kDetectors[] = {"negation", "number", "antonym", "role"};

std::vector<std::string> column_names(const Weights& weights);

constexpr size_t kPackedMeasures = 6;
constexpr float kLongest = 128;  // lengths count up to here, the longest that training saw

// One text's words, against the other text. The per-word arrays are padded to whole vectors.
struct Matches {
    const Reading* reading;
    size_t stride;
    // Row y holds the similarity of the other text's word y to each word of this one. Zeros
    // surround it, so that diagonal neighbours can be read without a test.
    float* similarity;
    float *partner, *best;  // the partner's place, and its similarity
    float *before, *after;  // the similarity of the two words' neighbours
    float* to_other_text;   // the cosine with the other text's vector
    float* leftover;        // the similarity to what the other text has left unmatched
    float* linked;          // the word's share times `best`, for a link that counts in crossings
    float *crossed, *crossed_from_left;  // the sum of `linked` over the links that cross its own
    float* unmatched;
    float* packed;  // kPackedMeasures such arrays, whose bits are pairs of int16
    Relation* relation;
    // For the slots: a firmly matched word's partner, and what each place holds. Both may be read
    // up to kBeforeStart places before the text.
    int32_t *anchor, *standing;
    static constexpr size_t kBeforeStart = 4;
    uint32_t* related;  // working memory

    // The words that the judge saw, in order, and kJudgeOutputs for each.
    uint32_t* judged;
    size_t judged_count;
    int32_t* verdicts;
    float settled_share, matched_share;
    float tallies[kTallies];

    // Null for a settled word.
    const int32_t* verdict(size_t word) const {
        const size_t at = std::lower_bound(judged, judged + judged_count, word) - judged;
        return at < judged_count && judged[at] == word ? verdicts + at * kJudgeOutputs : nullptr;
    }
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

// Brings a sum or a count into 0..1.
inline float squeezed(float value) { return value / (value + 1); }

constexpr float kVerdictScale = 1 / (kValueSteps * kWeightSteps);

// Holds its scratch, and after compare() the matches, which explanations read.
struct Comparison {
    // Sets only each side's `similarity` and `to_other_text`.
    void fill_similarities(const Weights& weights, const Reading& a, const Reading& b);
    // Writes column_names(weights).size() values, which is at most kColumns.
    void compare(const Weights& weights, const Reading& a, const Reading& b, float* row);

    Matches sides[2];
    simd::Aligned<float> floats;
    simd::Aligned<int32_t> verdicts, places;
    simd::Aligned<uint32_t> judged;
    simd::Aligned<Relation> relations;
    simd::Aligned<JudgeInputs> judge_inputs;
};

}  // namespace fastsim::aligner

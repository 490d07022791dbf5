// The words of a text that the aligner read. Saved models keep their scores, so nothing here may
// change.
#pragma once

#include "aligner/reading.hpp"
#include "documents/words.hpp"

namespace fastsim::documents {

// It must outlive the Words that it lists.
class AlignerWords {
  public:
    explicit AlignerWords(const aligner::Weights& weights) {
        style_.dimensions = weights.dimensions;
        style_.vector_length = weights.vector_length;
        style_.has_marks = true;
        style_.keywords = 96;
        style_.opening_bonus = 2, style_.opening = 60;
        style_.least_aligned = 0.6f;
        style_.topic_score = topic_score;
    }

    void list(const aligner::Reading& reading, Words& words) const {
        words.list.resize(reading.size);
        for (size_t i = 0; i < reading.size; ++i) {
            const aligner::Unit& unit = reading.units[i];
            const aligner::Word& word = reading.words[i];
            words.list[i] = {unit.identity, unit.begin, unit.end,
                             word.weight,   word.share, word.topic_share};
        }
        words.vectors = reading.vectors.data();
        words.style = &style_;
    }

  private:
    static float topic_score(float cosine, float matched) {
        constexpr float kKeywordWeight = 1.4f, kUnrelated = 0.55f, kScorePerCloseness = 2.15f;
        // Past the knee the line flattens, so that it ends at kHighestScore with no ties before.
        constexpr float kKneeScore = 3.2f, kHighestScore = 3.7f;
        constexpr float kKnee = kUnrelated + kKneeScore / kScorePerCloseness;
        constexpr float kSlope = (kHighestScore - kKneeScore) / (1 + kKeywordWeight - kKnee);
        const float closeness = cosine + kKeywordWeight * matched;
        if (closeness > kKnee) return kKneeScore + (closeness - kKnee) * kSlope;
        return std::max(closeness - kUnrelated, 0.0f) * kScorePerCloseness;
    }

    Style style_{};
};

}  // namespace fastsim::documents

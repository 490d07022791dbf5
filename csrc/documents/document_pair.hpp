// Compares two texts passage by passage. The caller scores the pairs of passages that match, with
// the model's own features and regressor; the rest of each text counts by its topic.
// The result is the same with the texts swapped, if the passages' scores are.
#pragma once

#include <optional>
#include <vector>

#include "documents/partners.hpp"

namespace fastsim::documents {

// Python reads these through a NumPy record type with the same fields.
struct TracedPassage {
    uint32_t side;
    SourceSpan span, partner;  // the partner is empty if there is none
    float score, topic_score;  // the passage counts with the higher of the two
    float share;               // of its text
    float side_weight;         // of its text, in the pair's score
};

// Meant to be reused.
class DocumentPair {
  public:
    struct PassagePair {
        Stretch left, right;
    };

    // The outlines must outlive the calls that follow.
    void match(const Outline& left, const Outline& right);
    // What match() found worth aligning. Equal passages are not among them.
    const std::vector<PassagePair>& pairs() const { return pairs_; }
    // The score from 0 to 5, given those of pairs(); one of them may be NaN.
    float pool(const float* scores);
    // After pool().
    std::vector<TracedPassage> trace() const;

    Topic::Scratch scratch;

  private:
    static constexpr uint32_t kEqual = UINT32_MAX, kUnmatched = UINT32_MAX - 1;

    struct Side {
        const Outline* outline;
        // For each passage.
        std::vector<Partner> partners;
        std::vector<uint32_t> pair;  // its place in pairs_, or kEqual or kUnmatched
        std::vector<float> scores;   // against its partner
        std::vector<float> unsaid;   // 0 if its partner says the same, up to 1
        float topic_score, score;
    };

    uint32_t add_pair(size_t side, size_t passage);
    void pool_side(Side& own, const Outline& other, const float* scores);
    float weight_of_side(size_t side) const;

    Side sides_[2];
    std::vector<PassagePair> pairs_;
    Topic remainder_;
    std::optional<float> whole_topics_;  // their score, which serves both sides
};

}  // namespace fastsim::documents

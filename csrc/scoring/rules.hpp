// What a model's file says about its scores, beside the regressor.
#pragma once

#include <vector>

namespace fastsim {

constexpr float kTopScore = 5.0f;

// A function of the cosine of two texts' vectors: straight between its knots, level beyond them.
// It never falls, even by a rounding error, so a least score gives an exact least cosine.
class Curve {
  public:
    // Throws FormatError unless cosines rise and scores don't fall.
    void add_knot(float cosine, float score);

    bool empty() const { return knots_.empty(); }
    float operator()(float cosine) const;

  private:
    struct Knot {
        float cosine, score;
        float slope;  // from the knot before
    };
    std::vector<Knot> knots_;
};

struct ScoreRules {
    float top = kTopScore;  // the most that two unequal texts score
    Curve ceiling;          // no pair scores above it
    bool documents = false;

    bool need_vectors() const { return !ceiling.empty(); }
    // The most that unequal texts score at this cosine.
    float most(float cosine) const;
    // The least cosine of any pair that scores `threshold` or more; -infinity if there is none.
    float radius(float threshold) const;
};

}  // namespace fastsim

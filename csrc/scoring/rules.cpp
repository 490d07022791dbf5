#include "scoring/rules.hpp"

#include <algorithm>
#include <limits>

#include "base/arrays.hpp"

namespace fastsim {

void Curve::add_knot(float cosine, float score) {
    check(cosine >= -1 && cosine <= 1 && score >= 0 && score <= kTopScore,
          "a knot is out of range");
    float slope = 0;
    if (!knots_.empty()) {
        const Knot& before = knots_.back();
        check(cosine > before.cosine + 1e-6f && score >= before.score, "its knots don't rise");
        slope = (score - before.score) / (cosine - before.cosine);
    }
    knots_.push_back({cosine, score, slope});
}

float Curve::operator()(float cosine) const {
    size_t next = 0;
    for (const Knot& knot : knots_) next += knot.cosine <= cosine;
    if (next == 0) return knots_[0].score;
    const Knot& from = knots_[next - 1];
    if (next == knots_.size()) return from.score;
    return std::min(from.score + (cosine - from.cosine) * knots_[next].slope, knots_[next].score);
}

float ScoreRules::most(float cosine) const {
    return ceiling.empty() ? top : std::min(top, ceiling(cosine));
}

float ScoreRules::radius(float threshold) const {
    constexpr float kEqualTexts = 0.9999f;  // their cosine is 1, but for rounding
    float outside = -2, inside = kEqualTexts;
    if (most(outside) >= threshold) return -std::numeric_limits<float>::infinity();
    for (float middle; (middle = (outside + inside) / 2) != outside && middle != inside;) {
        (most(middle) >= threshold ? inside : outside) = middle;
    }
    return inside;
}

}  // namespace fastsim

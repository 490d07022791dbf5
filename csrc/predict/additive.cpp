// Linear models, MARS and additive spline models: a sum of linear, hinge and spline terms.
#include <algorithm>
#include <vector>

#include "predict/regressor.hpp"

namespace fastsim {
namespace {

class Additive final : public Regressor {
  public:
    Additive(const Arrays& arrays, size_t width)
        : intercept_(arrays.scalar<double>("intercept")),
          weights_(arrays.get<double>("weights", width)),
          product_weights_(arrays.get<double>("product_weights")),
          hinge_columns_(arrays.indices<uint32_t>("hinge_columns", width)),
          hinge_knots_(arrays.get<double>("hinge_knots", hinge_columns_.size())),
          hinge_slopes_(arrays.get<double>("hinge_slopes", hinge_columns_.size())),
          product_offsets_(
              arrays.offsets("product_offsets", product_weights_.size(), hinge_columns_.size())),
          spline_columns_(arrays.indices<uint32_t>("spline_columns", width)),
          origins_(arrays.get<double>("piece_origins")),
          coefficients_(arrays.get<double>("piece_coefficients", origins_.size() * kPieceTerms)),
          spline_offsets_(
              arrays.offsets("spline_offsets", spline_columns_.size(), origins_.size())) {
        for (size_t s = 0; s < spline_columns_.size(); ++s) {
            check(spline_offsets_[s] < spline_offsets_[s + 1], "a spline has no piece");
        }
    }

    void predict(const float* rows, size_t count, size_t width, float* out) const override {
        for (size_t r = 0; r < count; ++r) {
            const float* row = rows + r * width;
            out[r] = static_cast<float>(intercept_ + linear(row) + hinges(row) + splines(row));
        }
    }

  private:
    static constexpr size_t kPieceTerms = 4;

    double linear(const float* row) const {
        // Several sums in a fixed order: the compiler may vectorise them, but not reorder one.
        constexpr size_t kSums = 8;
        double sums[kSums] = {}, total = 0;
        size_t j = 0;
        for (; j + kSums <= weights_.size(); j += kSums) {
            for (size_t k = 0; k < kSums; ++k) sums[k] += weights_[j + k] * row[j + k];
        }
        for (; j < weights_.size(); ++j) total += weights_[j] * row[j];
        for (double sum : sums) total += sum;
        return total;
    }

    double hinges(const float* row) const {
        double total = 0;
        for (size_t p = 0; p < product_weights_.size(); ++p) {
            double product = product_weights_[p];
            for (size_t h = product_offsets_[p]; h < product_offsets_[p + 1]; ++h) {
                const double line = hinge_slopes_[h] * (row[hinge_columns_[h]] - hinge_knots_[h]);
                product *= (line + std::abs(line)) / 2;  // max(0, line), without a branch
            }
            total += product;
        }
        return total;
    }

    // A piece runs from its origin to the next one's; the first also covers all below.
    double splines(const float* row) const {
        double total = 0;
        for (size_t s = 0; s < spline_columns_.size(); ++s) {
            const double x = row[spline_columns_[s]];
            size_t piece = spline_offsets_[s];
            for (size_t p = piece + 1; p < spline_offsets_[s + 1]; ++p) piece += origins_[p] <= x;
            const double* c = &coefficients_[piece * kPieceTerms];
            const double d = x - origins_[piece];
            total += c[0] + d * (c[1] + d * (c[2] + d * c[3]));
        }
        return total;
    }

    double intercept_;
    Span<double> weights_, product_weights_;
    Span<uint32_t> hinge_columns_;
    Span<double> hinge_knots_, hinge_slopes_;
    Span<uint32_t> product_offsets_, spline_columns_;
    Span<double> origins_, coefficients_;
    Span<uint32_t> spline_offsets_;
};

FASTSIM_REGRESSOR(Additive, "additive");

}  // namespace
}  // namespace fastsim

#include "documents/whitening.hpp"

#include "simd/dot.hpp"

namespace fastsim::documents {
namespace {

// This share of the mean variance is added in each direction, so that noise is not blown up.
constexpr double kRidge = 0.3;

// The lower triangle L of the sample's covariance, L * transpose(L), by Cholesky's method.
std::vector<double> covariance_factor(Span<const int8_t*> sample, size_t size) {
    const size_t count = sample.size();
    std::vector<int16_t> columns(size * count);
    for (size_t k = 0; k < count; ++k) {
        for (size_t d = 0; d < size; ++d) columns[d * count + k] = sample[k][d];
    }
    const auto product = [&](size_t i, size_t j) {
        int32_t sum = 0;
        for (size_t k = 0; k < count; ++k) sum += columns[i * count + k] * columns[j * count + k];
        return static_cast<double>(sum);
    };
    double trace = 1;
    for (size_t d = 0; d < size; ++d) trace += product(d, d);
    std::vector<double> factor(size * size);
    for (size_t i = 0; i < size; ++i) {
        for (size_t j = 0; j <= i; ++j) {
            double rest = product(i, j) + (i == j ? kRidge * trace / static_cast<double>(size) : 0);
            for (size_t k = 0; k < j; ++k) rest -= factor[i * size + k] * factor[j * size + k];
            factor[i * size + j] = i == j ? std::sqrt(rest) : rest / factor[j * size + j];
        }
    }
    return factor;
}

}  // namespace

Whitening::Whitening(simd::TextVector common, Span<const int8_t*> sample, size_t dimensions) {
    const std::vector<double> factor = covariance_factor(sample, dimensions);
    const double squared_scale = double{common.scale} * common.scale;
    std::vector<double> matrix(dimensions * dimensions);
    double largest = 1e-30;
    // A row solves L * row = its axis without the common direction.
    for (size_t axis = 0; axis < dimensions; ++axis) {
        double* row = &matrix[axis * dimensions];
        for (size_t i = 0; i < dimensions; ++i) {
            double rest = (i == axis) - common.values[axis] * common.values[i] * squared_scale;
            for (size_t k = 0; k < i; ++k) rest -= factor[i * dimensions + k] * row[k];
            row[i] = rest / factor[i * dimensions + i];
            largest = std::max(largest, std::abs(row[i]));
        }
    }
    for (size_t at = 0; at < matrix.size(); ++at) {
        const double value = matrix[at % dimensions * dimensions + at / dimensions];
        matrix_.push_back(static_cast<int8_t>(std::lround(value * 127 / largest)));
    }
    for (size_t axis = 0; axis < dimensions; ++axis) rows_.push_back(&matrix_[axis * dimensions]);
}

float Whitening::apply(int8_t* values) const {
    const size_t size = rows_.size();
    int32_t dots[simd::kMostShortDim];
    simd::dot_matrix(&values, 1, rows_.data(), size, size, dots);
    float turned[simd::kMostShortDim];
    int64_t squares = 1;
    for (size_t d = 0; d < size; ++d)
        turned[d] = float(dots[d]), squares += int64_t{dots[d]} * dots[d];
    return simd::round_vector(turned, std::sqrt(float(squares)), size, values);
}

}  // namespace fastsim::documents

// NaCTeM's measures on dense vectors: the cosine of the summed vectors, and the average maximum
// cosine from each side. Twin: tests/reference/macro.py.
#include "lexical/dense.hpp"

#include <algorithm>
#include <numeric>

#include "lexical/cosine.hpp"
#include "lexical/stop_words.hpp"
#include "simd/dot.hpp"

namespace fastsim {
namespace {

float sum_of(Span<float> values) { return std::accumulate(values.begin(), values.end(), 0.0f); }

// Sixteen running sums: a fixed order, which the compiler can still vectorise.
float dot(const std::vector<float>& a, const std::vector<float>& b) {
    constexpr size_t kLanes = 16;
    float sums[kLanes] = {};
    for (size_t first = 0; first < a.size(); first += kLanes) {
        const float *x = &a[first], *y = &b[first];
#pragma GCC unroll 1
        for (size_t k = 0; k < kLanes; ++k) sums[k] += x[k] * y[k];
    }
    return sum_of({sums, kLanes});
}

class DenseTextLayer {
  public:
    using Scratch = std::vector<DenseVector>;

    struct Data {
        WordVectors words;
        std::vector<float> sum;
        float square;
    };

    explicit DenseTextLayer(Plan& plan)
        : dense_(plan.layer<DenseLayer>()), words_(plan.layer<WordsLayer>()) {}

    size_t dim() const { return dense_->dim(); }

    void analyse(const Document& text, Scratch& vectors, Data& data) const {
        vectors.clear();
        data.words.clear();
        for (uint32_t position : text[words_].positions) {
            const DenseVector vector = text[dense_][position];
            vectors.push_back(vector);
            data.words.add(vector.values, vector.inverse_norm);
        }
        data.sum.resize(dim());
        sum_vectors(vectors, dim(), data.sum.data());
        data.square = dot(data.sum, data.sum);
    }

  private:
    Layer<DenseLayer> dense_;
    Layer<WordsLayer> words_;
};

class DenseGroup {
  public:
    struct Scratch {
        std::vector<int32_t> dots;
        std::vector<float> column_maxima;
    };

    explicit DenseGroup(Plan& plan) : layer_(plan.layer<DenseTextLayer>()) {}

    std::vector<std::string> columns() const {
        return {"dense_sum_cosine", "dense_max_cosine", "dense_max_cosine_reverse"};
    }

    void compute(const Document& a, const Document& b, Scratch& scratch, float* row) const {
        const DenseTextLayer::Data &left = a[layer_], &right = b[layer_];
        row[0] = cosine_of(dot(left.sum, right.sum), left.square, right.square);

        const float longer = static_cast<float>(std::max(left.words.size(), right.words.size()));
        row[1] = sum_row_maxima(left.words, right.words, scratch) / longer;
        row[2] = sum_of(scratch.column_maxima) / longer;
    }

  private:
    // Also sets the column maxima. A band of rows at a time: the whole matrix could take 64 MB.
    float sum_row_maxima(const WordVectors& a, const WordVectors& b, Scratch& scratch) const {
        constexpr size_t kBandRows = 32;
        const size_t columns = b.size();
        if (scratch.dots.size() < kBandRows * columns) scratch.dots.resize(kBandRows * columns);
        scratch.column_maxima.assign(columns, -1.0f);
        float* maxima = scratch.column_maxima.data();
        float sum = 0;
        for (size_t i = 0; i < a.size(); ++i) {
            if (i % kBandRows == 0) {
                simd::dot_matrix(&a.vectors[i], std::min(kBandRows, a.size() - i), b.vectors.data(),
                                 columns, layer_->dim(), scratch.dots.data());
            }
            const int32_t* dots = &scratch.dots[i % kBandRows * columns];
            const float scale = a.inverse_norms[i];
            float best = -1;
            for (size_t j = 0; j < columns; ++j) {
                const float cosine = std::min(1.0f, dots[j] * (scale * b.inverse_norms[j]));
                best = std::max(best, cosine);
                maxima[j] = std::max(maxima[j], cosine);
            }
            sum += best;
        }
        return sum;
    }

    Layer<DenseTextLayer> layer_;
};

FASTSIM_FEATURE_GROUP(DenseGroup, "dense");

}  // namespace
}  // namespace fastsim

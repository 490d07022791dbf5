// NaCTeM's measures on dense vectors: the cosine of the summed vectors, and the average maximum
// cosine from each side. Twin: tests/reference/dense.py.
#include "lexical/dense.hpp"

#include <algorithm>
#include <numeric>

#include "lexical/cosine.hpp"
#include "lexical/stop_words.hpp"

namespace fastsim {
namespace {

// Sixteen running sums: a fixed order, which the compiler can still vectorise.
float dot(const std::vector<float>& a, const std::vector<float>& b) {
    constexpr size_t kLanes = 16;
    float sums[kLanes] = {};
    for (size_t first = 0; first < a.size(); first += kLanes) {
        const float *x = &a[first], *y = &b[first];
#pragma GCC unroll 1
        for (size_t k = 0; k < kLanes; ++k) sums[k] += x[k] * y[k];
    }
    return std::accumulate(sums, sums + kLanes, 0.0f);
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
        WordSimilarity similarity;
        std::vector<float> cosines, column_maxima;
    };

    explicit DenseGroup(Plan& plan) : layer_(plan.layer<DenseTextLayer>()) {}

    std::vector<std::string> columns() const {
        return {"dense_sum_cosine", "dense_max_cosine", "dense_max_cosine_reverse"};
    }

    void compute(const Document& a, const Document& b, Scratch& scratch, float* row) const {
        const DenseTextLayer::Data &left = a[layer_], &right = b[layer_];
        row[0] = cosine_of(dot(left.sum, right.sum), left.square, right.square);

        const size_t rows = left.words.size(), columns = right.words.size();
        if (scratch.cosines.size() < rows * columns) scratch.cosines.resize(rows * columns);
        scratch.similarity.matrix(left.words, right.words, layer_->dim(), scratch.cosines.data());
        std::vector<float>& column_maxima = scratch.column_maxima;
        column_maxima.assign(columns, -1.0f);
        float forward = 0;
        for (size_t i = 0; i < rows; ++i) {
            const float* cosines = &scratch.cosines[i * columns];
            float best = -1;
            for (size_t j = 0; j < columns; ++j) {
                best = std::max(best, cosines[j]);
                column_maxima[j] = std::max(column_maxima[j], cosines[j]);
            }
            forward += best;
        }
        const float longer = static_cast<float>(std::max(rows, columns));
        row[1] = forward / longer;
        row[2] = std::accumulate(column_maxima.begin(), column_maxima.end(), 0.0f) / longer;
    }

  private:
    Layer<DenseTextLayer> layer_;
};

FASTSIM_FEATURE_GROUP(DenseGroup, "dense", 1);

}  // namespace
}  // namespace fastsim

// Dense word vectors in int8. Twin: tests/reference/macro.py.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/compiler.hpp"
#include "engine/word_index.hpp"
#include "kernels/word_similarity.hpp"
#include "text/vocabulary.hpp"

namespace fastsim {

// A word's vector is `scale` times `values`. A typical word has norm 1.
struct DenseVector {
    const int8_t* values;
    float scale;
    float inverse_norm;  // of `values`
};

// out = the sum of the vectors, added in order. `dim` is a multiple of simd::kDotAlignment.
void sum_vectors(Span<DenseVector> vectors, size_t dim, float* out);

// The rows of the table are whole words and then, if there are any, endings: subword pieces that
// may follow a word or another piece.
class DenseVectors {
  public:
    static constexpr const char* kName = "dense";

    struct Factors {
        float scale, inverse_norm;
    };
    struct Scratch {
        std::vector<DenseVector> pieces;
        std::vector<float> sum;
        std::vector<int32_t> ids;  // of a text's tokens
    };

    explicit DenseVectors(const Arrays& arrays);

    size_t dim() const { return table_.columns; }
    const Vocabulary& words() const { return words_; }
    const Factors* factors() const { return factors_.data(); }

    void prefetch_row(size_t id) const {
        prefetch_line(&factors_[id]);
        for (size_t k = 0; k < dim(); k += 64) prefetch_line(table_.row(id) + k);
    }
    DenseVector row(size_t id) const {
        return {table_.row(id), factors_[id].scale, factors_[id].inverse_norm};
    }

    // The vector of a token that words() lacks, written to `out`: the sum of its pieces, or else
    // a pseudo-random one, which is close only to the same word. Numbers get the latter, since
    // 12 and 21 have the same pieces.
    DenseVector compose(const Text& text, const Token& token, Scratch& scratch, int8_t* out) const;

  private:
    bool split(std::string_view padded_word, std::vector<DenseVector>& pieces) const;

    Vocabulary words_, endings_;
    MatrixView<int8_t> table_;
    std::vector<Factors> factors_;
};

// A vector for every token of a text.
class DenseLayer {
  public:
    using Scratch = DenseVectors::Scratch;

    struct Data {
        WordVectors words;
        std::vector<float> scales;
        std::vector<int8_t> composed;  // the values of the tokens that the table lacks

        DenseVector operator[](size_t i) const {
            return {words.vectors[i], scales[i], words.inverse_norms[i]};
        }
    };

    explicit DenseLayer(Plan& plan)
        : vectors_(plan.resource<DenseVectors>()), ids_(plan, vectors_.words()) {
        ids_.prefetch_from(vectors_.factors());
    }

    size_t dim() const { return vectors_.dim(); }
    void analyse(const Document& text, Scratch& scratch, Data& data) const;

  private:
    const DenseVectors& vectors_;
    WordColumn ids_;
};

}  // namespace fastsim

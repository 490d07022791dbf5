// The Child-Sum Tree-LSTM (Tai et al. 2015) of ReVal. Twin: tests/reference/tree_lstm.py.
// The matrix products are in int8 and the gates are element-wise, so all SIMD paths agree exactly.
#pragma once

#include <array>
#include <vector>

#include "base/arrays.hpp"
#include "syntax/parsing.hpp"
#include "text/text.hpp"
#include "text/vocabulary.hpp"

namespace fastsim {

class TreeLstm {
  public:
    static constexpr const char* kName = "reval";
    // Of a word vector, and of the hidden state.
    static constexpr size_t kWidth = 64;
    // The rows of both matrices: the input, output, update and forget gates.
    static constexpr size_t kGateRows = 4 * kWidth;

    using State = std::array<float, kWidth>;

    // All that a word without children gives its parent.
    struct Leaf {
        State cell;
        std::array<int32_t, kGateRows> products;
    };

    struct Node {
        std::array<float, kGateRows> gates;  // before their activations
        State cell;
        std::array<int8_t, kWidth> vector;  // of an unknown word, and later the hidden state
        float word_scale;
        const Leaf* leaf;  // if set, the rest is unused
    };

    struct Scratch {
        std::vector<Node> nodes;
        std::vector<const int8_t*> vectors;
        std::vector<int32_t> products, heights, level_ends, by_height;
    };

    explicit TreeLstm(const Arrays& arrays);

    void prefetch(Span<Token> tokens) const { vocabulary_.prefetch_all(tokens); }
    // The root's hidden state. Linear in the number of tokens, of which there is at least one.
    State encode(Span<Token> tokens, const syntax::Tree& tree, Scratch& scratch) const;

  private:
    struct Matrix {
        Matrix(const Arrays& arrays, const std::string& name);

        void multiply(const int8_t* const* vectors, size_t count, int32_t* products) const;

        std::array<const int8_t*, kGateRows> rows;
        Span<float> scales;
        // For x86: the same weights as [column / 4][row][column % 4], and -128 times each row's
        // sum.
        alignas(64) std::array<int8_t, kGateRows * kWidth> interleaved;
        alignas(64) std::array<int32_t, kGateRows> corrections;
    };

    // The first words are the commonest: three quarters of a text. Loading a leaf is quicker than
    // working it out.
    static constexpr size_t kReadyLeaves = 3072;

    Leaf make_leaf(size_t word) const;
    void start(Node& node, const int32_t* products) const;
    void multiply_words(Span<Token> tokens, Scratch& scratch) const;
    State propagate(const syntax::Tree& tree, Scratch& scratch) const;
#ifdef FASTSIM_X86
    FASTSIM_TARGET_AVX2 State propagate_avx2(const syntax::Tree& tree, Scratch& scratch) const;
    FASTSIM_TARGET_AVX512 State propagate_avx512(const syntax::Tree& tree, Scratch& scratch) const;
#endif

    Vocabulary vocabulary_;
    MatrixView<int8_t> vectors_;
    Span<float> vector_scales_;
    float unknown_scale_;
    Matrix from_word_, from_child_;
    Span<float> biases_;
    Table<Leaf> leaves_;
};

}  // namespace fastsim

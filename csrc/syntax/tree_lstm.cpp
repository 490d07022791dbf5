#include "syntax/tree_lstm.hpp"

#include <cmath>

#include "simd/dot.hpp"

namespace fastsim {
namespace {

using Node = TreeLstm::Node;
constexpr size_t kWidth = TreeLstm::kWidth;
constexpr size_t kInput = 0, kOutput = kWidth, kUpdate = 2 * kWidth, kForget = 3 * kWidth;
constexpr float kHiddenScale = 127;
// Far above any trained value, and low enough that no sum can overflow.
constexpr float kLargestFactor = 16;

Span<float> factors(const Arrays& arrays, const std::string& name, size_t count) {
    const Span<float> values = arrays.get<float>(name, count);
    for (const float value : values) {
        check(std::abs(value) <= kLargestFactor, "a scale or a bias is too large");
    }
    return values;
}

MatrixView<int8_t> int8_rows(const Arrays& arrays, const std::string& name, size_t rows) {
    const MatrixView<int8_t> matrix = arrays.matrix<int8_t>(name, rows, kWidth);
    const int8_t* end = matrix.row(rows);
    check(std::find(matrix.data, end, int8_t{-128}) == end, "a weight is below -127");
    return matrix;
}

// A Padé approximant, within 0.002 of tanh. The clamp has no branch, so that loops vectorise.
FASTSIM_INLINE float fast_tanh(float x) {
    constexpr float kLimit = 3.6f;
    const float size = std::abs(x);
    x = std::copysign(std::min(size, kLimit), x);
    const float square = x * x;
    return x * (945 + square * (105 + square)) / (945 + square * (420 + square * 15));
}

FASTSIM_INLINE float fast_sigmoid(float x) { return 0.5f + 0.5f * fast_tanh(0.5f * x); }

// Precondition: all the node's children have been added.
FASTSIM_INLINE TreeLstm::State finish(Node& node) {
    TreeLstm::State hidden;
    for (size_t k = 0; k < kWidth; ++k) {
        node.cell[k] += fast_sigmoid(node.gates[kInput + k]) * fast_tanh(node.gates[kUpdate + k]);
    }
    for (size_t k = 0; k < kWidth; ++k) {
        hidden[k] = fast_sigmoid(node.gates[kOutput + k]) * fast_tanh(node.cell[k]);
    }
    for (size_t k = 0; k < kWidth; ++k) {
        node.vector[k] =
            static_cast<int8_t>(static_cast<int32_t>(hidden[k] * kHiddenScale + 128.5f) - 128);
    }
    return hidden;
}

// The sum of the children's states enters the gates as the sum of their products.
FASTSIM_INLINE void add_child(Node& __restrict parent, const Node& child, const int32_t* products,
                              const float* scales) {
    for (size_t k = 0; k < kForget; ++k) parent.gates[k] += products[k] * scales[k];
    for (size_t k = 0; k < kWidth; ++k) {
        const size_t row = kForget + k;
        parent.cell[k] +=
            fast_sigmoid(parent.gates[row] + products[row] * scales[row]) * child.cell[k];
    }
}

// Nodes of one height don't depend on each other, so they share one matrix product.
void group_by_height(const syntax::Tree& tree, TreeLstm::Scratch& scratch) {
    auto &heights = scratch.heights, &ends = scratch.level_ends;
    heights.assign(tree.heads.size(), 0);
    for (const int32_t node : tree.bottom_up) {
        const int32_t head = tree.heads[node];
        if (head != tree.kNoHead) heights[head] = std::max(heights[head], heights[node] + 1);
    }
    ends.assign(heights[tree.bottom_up.back()] + 2, 0);
    for (const int32_t height : heights) ++ends[height + 1];
    for (size_t level = 1; level < ends.size(); ++level) ends[level] += ends[level - 1];
    scratch.by_height.resize(heights.size());
    for (size_t node = 0; node < heights.size(); ++node) {
        scratch.by_height[ends[heights[node]]++] = static_cast<int32_t>(node);
    }
    // What is left are the ends of the levels below the root.
    ends.resize(ends.size() - 2);
}

}  // namespace

TreeLstm::Matrix::Matrix(const Arrays& arrays, const std::string& name)
    : scales(factors(arrays, name + "_scales", kGateRows)) {
    const MatrixView<int8_t> matrix = int8_rows(arrays, name, kGateRows);
    for (size_t row = 0; row < kGateRows; ++row) rows[row] = matrix.row(row);
}

TreeLstm::TreeLstm(const Arrays& arrays)
    : vocabulary_(arrays.get<uint8_t>("words")),
      vectors_(int8_rows(arrays, "vectors", vocabulary_.size())),
      vector_scales_(factors(arrays, "vectors_scales", vocabulary_.size())),
      unknown_scale_(factors(arrays, "unknown_scale", 1)[0]),
      from_word_(arrays, "from_word"),
      from_child_(arrays, "from_child"),
      biases_(factors(arrays, "biases", kGateRows)) {}

void TreeLstm::multiply_words(Span<Token> tokens, Scratch& scratch) const {
    for (const Token& token : tokens) vocabulary_.prefetch(token.hash);
    for (size_t i = 0; i < tokens.size(); ++i) {
        Node& node = scratch.nodes[i];
        const int32_t id = vocabulary_.find(tokens[i].hash);
        if (id == Vocabulary::kUnknown) {
            // The bits of the hash: equal words get equal vectors, others nearly orthogonal ones.
            for (size_t k = 0; k < kWidth; ++k) node.vector[k] = tokens[i].hash >> k & 1 ? 1 : -1;
            scratch.vectors[i] = node.vector.data();
            node.word_scale = unknown_scale_;
        } else {
            scratch.vectors[i] = vectors_.row(id);
            __builtin_prefetch(scratch.vectors[i]);
            node.word_scale = vector_scales_[id];
        }
    }
    simd::dot_matrix(scratch.vectors.data(), tokens.size(), from_word_.rows.data(), kGateRows,
                     kWidth, scratch.products.data());
}

FASTSIM_INLINE TreeLstm::State TreeLstm::propagate(const syntax::Tree& tree,
                                                   Scratch& scratch) const {
    Node* nodes = scratch.nodes.data();
    int32_t* products = scratch.products.data();
    for (size_t i = 0; i < tree.heads.size(); ++i) {
        const float word_scale = nodes[i].word_scale;
        for (size_t k = 0; k < kGateRows; ++k) {
            nodes[i].gates[k] =
                products[i * kGateRows + k] * from_word_.scales[k] * word_scale + biases_[k];
        }
        nodes[i].cell = {};
    }
    size_t begin = 0;
    for (const size_t end : scratch.level_ends) {
        const int32_t* level = scratch.by_height.data() + begin;
        const size_t count = end - begin;
        for (size_t i = 0; i < count; ++i) {
            finish(nodes[level[i]]);
            scratch.vectors[i] = nodes[level[i]].vector.data();
        }
        simd::dot_matrix(scratch.vectors.data(), count, from_child_.rows.data(), kGateRows, kWidth,
                         products);
        for (size_t i = 0; i < count; ++i) {
            add_child(nodes[tree.heads[level[i]]], nodes[level[i]], products + i * kGateRows,
                      from_child_.scales.data());
        }
        begin = end;
    }
    return finish(nodes[tree.bottom_up.back()]);
}

#ifdef FASTSIM_X86
FASTSIM_TARGET_AVX2 TreeLstm::State TreeLstm::propagate_avx2(const syntax::Tree& tree,
                                                             Scratch& scratch) const {
    return propagate(tree, scratch);
}
#endif

TreeLstm::State TreeLstm::encode(Span<Token> tokens, const syntax::Tree& tree,
                                 Scratch& scratch) const {
    if (scratch.nodes.size() < tokens.size()) {
        scratch.nodes.resize(tokens.size());
        scratch.vectors.resize(tokens.size());
        scratch.products.resize(tokens.size() * kGateRows);
    }
    multiply_words(tokens, scratch);
    group_by_height(tree, scratch);
#ifdef FASTSIM_X86
    if (simd::has_avx2()) return propagate_avx2(tree, scratch);
#endif
    return propagate(tree, scratch);
}

}  // namespace fastsim

#include "syntax/tree_lstm.hpp"

#include <cmath>
#include <cstring>
#include <numeric>

#include "base/compiler.hpp"
#include "simd/dot.hpp"

#ifdef FASTSIM_X86
#include <immintrin.h>
#endif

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

// A Padé approximant, within 0.002 of tanh. The clamp is on the bits: with a comparison of floats,
// GCC doesn't vectorise the loops that call this.
FASTSIM_INLINE float fast_tanh(float x) {
    constexpr int32_t kLimit = 0x40666666;  // 3.6
    int32_t bits;
    std::memcpy(&bits, &x, sizeof bits);
    bits = std::min(bits & INT32_MAX, int32_t{kLimit}) | (bits & INT32_MIN);
    std::memcpy(&x, &bits, sizeof x);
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
FASTSIM_INLINE void add_child(Node& __restrict parent, const TreeLstm::State& cell,
                              const int32_t* products, const float* scales) {
    for (size_t k = 0; k < kForget; ++k) parent.gates[k] += products[k] * scales[k];
    for (size_t k = 0; k < kWidth; ++k) {
        const size_t row = kForget + k;
        parent.cell[k] += fast_sigmoid(parent.gates[row] + products[row] * scales[row]) * cell[k];
    }
}

#ifdef FASTSIM_X86
// Each lane sums one row. With vectors this short, dot_matrix spends half its time adding lanes.
FASTSIM_TARGET_AVX2 void multiply_avx2(const int8_t* interleaved, const int8_t* vector,
                                       int32_t* products) {
    using Ints = int32_t FASTSIM_VECTOR(32);  // GCC would spill sums of __m256i
    constexpr size_t kSums = 8, kLanes = 8, kGateRows = TreeLstm::kGateRows;
    const __m256i ones = _mm256_set1_epi16(1);
    for (size_t row = 0; row < kGateRows; row += kSums * kLanes) {
        Ints sums[kSums] = {};
#pragma GCC unroll 1
        for (size_t column = 0; column < kWidth; column += 4) {
            int32_t four;
            std::memcpy(&four, vector + column, sizeof four);
            const __m256i signs = _mm256_set1_epi32(four), sizes = _mm256_abs_epi8(signs);
            const auto* weights =
                reinterpret_cast<const __m256i*>(interleaved + column * kGateRows + 4 * row);
            for (size_t k = 0; k < kSums; ++k) {
                const __m256i pairs =
                    _mm256_maddubs_epi16(sizes, _mm256_sign_epi8(weights[k], signs));
                sums[k] += Ints(_mm256_madd_epi16(pairs, ones));
            }
        }
        for (size_t k = 0; k < kSums; ++k) {
            _mm256_storeu_si256(reinterpret_cast<__m256i*>(products + row) + k, __m256i(sums[k]));
        }
    }
}

// The instruction multiplies unsigned by signed bytes: a.w = (a + 128).w - 128.w.
FASTSIM_TARGET_AVX512 void multiply_avx512(const int8_t* interleaved, const int32_t* corrections,
                                           const int8_t* vector, int32_t* products) {
    constexpr size_t kLanes = 16, kGateRows = TreeLstm::kGateRows, kSums = kGateRows / kLanes;
    __m512i sums[kSums];
    for (size_t k = 0; k < kSums; ++k) sums[k] = _mm512_load_si512(corrections + k * kLanes);
    for (size_t column = 0; column < kWidth; column += 4) {
        uint32_t four;
        std::memcpy(&four, vector + column, sizeof four);
        const __m512i raised = _mm512_set1_epi32(static_cast<int32_t>(four ^ 0x80808080));
        const auto* weights = reinterpret_cast<const __m512i*>(interleaved + column * kGateRows);
        for (size_t k = 0; k < kSums; ++k) {
            sums[k] = _mm512_dpbusd_epi32(sums[k], raised, weights[k]);
        }
    }
    for (size_t k = 0; k < kSums; ++k) _mm512_storeu_si512(products + k * kLanes, sums[k]);
}
#endif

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
    for (size_t row = 0; row < kGateRows; ++row) {
        rows[row] = matrix.row(row);
        corrections[row] = -128 * std::accumulate(rows[row], rows[row] + kWidth, 0);
        for (size_t column = 0; column < kWidth; column += 4) {
            std::copy_n(rows[row] + column, 4, &interleaved[column * kGateRows + 4 * row]);
        }
    }
}

void TreeLstm::Matrix::multiply(const int8_t* const* vectors, size_t count,
                                int32_t* products) const {
#ifdef FASTSIM_X86
    if (simd::has_avx2()) {
        for (size_t i = 0; i < count; ++i, products += kGateRows) {
            if (simd::level() == simd::Level::avx512) {
                multiply_avx512(interleaved.data(), corrections.data(), vectors[i], products);
            } else {
                multiply_avx2(interleaved.data(), vectors[i], products);
            }
        }
        return;
    }
#endif
    simd::dot_matrix(vectors, count, rows.data(), kGateRows, kWidth, products);
}

FASTSIM_INLINE void TreeLstm::start(Node& __restrict node, const int32_t* products) const {
    for (size_t k = 0; k < kGateRows; ++k) {
        node.gates[k] = products[k] * from_word_.scales[k] * node.word_scale + biases_[k];
    }
    node.cell = {};
}

TreeLstm::Leaf TreeLstm::make_leaf(size_t word) const {
    Leaf leaf;
    Node node;
    node.word_scale = vector_scales_[word];
    const int8_t* vector = vectors_.row(word);
    from_word_.multiply(&vector, 1, leaf.products.data());
    start(node, leaf.products.data());
    finish(node);
    vector = node.vector.data();
    from_child_.multiply(&vector, 1, leaf.products.data());
    leaf.cell = node.cell;
    return leaf;
}

TreeLstm::TreeLstm(const Arrays& arrays)
    : vocabulary_(arrays.get<uint8_t>("words")),
      vectors_(int8_rows(arrays, "vectors", vocabulary_.size())),
      vector_scales_(factors(arrays, "vectors_scales", vocabulary_.size())),
      unknown_scale_(factors(arrays, "unknown_scale", 1)[0]),
      from_word_(arrays, "from_word"),
      from_child_(arrays, "from_child"),
      biases_(factors(arrays, "biases", kGateRows)) {
    leaves_.resize(std::min(vocabulary_.size(), kReadyLeaves));
    for (size_t word = 0; word < leaves_.size(); ++word) leaves_[word] = make_leaf(word);
}

void TreeLstm::multiply_words(Span<Token> tokens, Scratch& scratch) const {
    const int8_t** vector = scratch.vectors.data();
    for (size_t i = 0; i < tokens.size(); ++i) {
        Node& node = scratch.nodes[i];
        node.leaf = nullptr;
        const int32_t id = vocabulary_.find(tokens[i].hash);
        if (id == Vocabulary::kUnknown) {
            // The bits of the hash: equal words get equal vectors, others nearly orthogonal ones.
            for (size_t k = 0; k < kWidth; ++k) node.vector[k] = tokens[i].hash >> k & 1 ? 1 : -1;
            *vector++ = node.vector.data();
            node.word_scale = unknown_scale_;
        } else if (static_cast<size_t>(id) < leaves_.size() && scratch.heights[i] == 0 &&
                   tokens.size() > 1) {
            node.leaf = &leaves_[id];
            for (size_t at = 0; at < sizeof(Leaf); at += 64)
                prefetch_line(reinterpret_cast<const char*>(node.leaf) + at);
        } else {
            prefetch_line(*vector++ = vectors_.row(id));
            node.word_scale = vector_scales_[id];
        }
    }
    from_word_.multiply(scratch.vectors.data(), vector - scratch.vectors.data(),
                        scratch.products.data());
}

FASTSIM_INLINE TreeLstm::State TreeLstm::propagate(const syntax::Tree& tree,
                                                   Scratch& scratch) const {
    Node* nodes = scratch.nodes.data();
    int32_t* products = scratch.products.data();
    for (size_t i = 0, done = 0; i < tree.heads.size(); ++i) {
        if (!nodes[i].leaf) start(nodes[i], products + kGateRows * done++);
    }
    size_t begin = 0;
    for (const size_t end : scratch.level_ends) {
        const Span<int32_t> level(scratch.by_height.data() + begin, end - begin);
        size_t count = 0, done = 0;
        for (const int32_t i : level) {
            if (nodes[i].leaf) continue;
            finish(nodes[i]);
            scratch.vectors[count++] = nodes[i].vector.data();
        }
        from_child_.multiply(scratch.vectors.data(), count, products);
        for (const int32_t i : level) {
            const Leaf* leaf = nodes[i].leaf;
            add_child(nodes[tree.heads[i]], leaf ? leaf->cell : nodes[i].cell,
                      leaf ? leaf->products.data() : products + kGateRows * done++,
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

FASTSIM_TARGET_AVX512 TreeLstm::State TreeLstm::propagate_avx512(const syntax::Tree& tree,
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
    group_by_height(tree, scratch);
    multiply_words(tokens, scratch);
#ifdef FASTSIM_X86
    if (simd::level() == simd::Level::avx512) return propagate_avx512(tree, scratch);
    if (simd::has_avx2()) return propagate_avx2(tree, scratch);
#endif
    return propagate(tree, scratch);
}

}  // namespace fastsim

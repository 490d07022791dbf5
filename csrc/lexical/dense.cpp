#include "lexical/dense.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/compiler.hpp"
#include "simd/dot.hpp"
#include "simd/level.hpp"

#if defined(FASTSIM_X86)
#include <immintrin.h>
#endif

namespace fastsim {
namespace {

constexpr size_t kBlock = simd::kDotAlignment;
constexpr size_t kMaxPieceBytes = 16;
constexpr size_t kMaxSplitBytes = 48;  // anything longer is no word, and its pieces mean nothing
constexpr float kMaxScale = 1e6f;      // keeps the squares of sums finite

// Out of line, or GCC fuses the calls for two vectors into one scalar loop.
FASTSIM_NOINLINE void add_scaled(DenseVector vector, size_t dim, float* __restrict sum) {
    for (size_t k = 0; k < dim; ++k) sum[k] += vector.scale * vector.values[k];
}

// Rounds to -127..127 and returns the scale.
FASTSIM_INLINE float round_to_int8(const float* values, size_t dim, int8_t* __restrict out) {
    // Magnitudes order as their bits do, and an integer maximum can be vectorised.
    int32_t largest_bits = 0;
    for (size_t k = 0; k < dim; ++k) {
        int32_t bits;
        std::memcpy(&bits, values + k, sizeof bits);
        largest_bits = std::max(largest_bits, bits & INT32_MAX);
    }
    float largest;
    std::memcpy(&largest, &largest_bits, sizeof largest);
    largest = std::max(largest, 1e-20f);
    const float step = 127 / largest;
    for (size_t k = 0; k < dim; ++k) {
        out[k] = static_cast<int8_t>(values[k] * step + std::copysign(0.5f, values[k]));
    }
    return largest / 127;
}

#if defined(FASTSIM_X86)
FASTSIM_TARGET_AVX2 void sum_avx2(Span<DenseVector> vectors, size_t dim, float* out) {
    for (size_t first = 0; first < dim; first += kBlock) {
        __m256 sums[kBlock / 8] = {};
        for (const DenseVector& vector : vectors) {
            const __m256 scale = _mm256_set1_ps(vector.scale);
            for (size_t k = 0; k < kBlock / 8; ++k) {
                const __m128i bytes = _mm_loadu_si64(vector.values + first + 8 * k);
                const __m256 values = _mm256_cvtepi32_ps(_mm256_cvtepi8_epi32(bytes));
                sums[k] = _mm256_add_ps(sums[k], _mm256_mul_ps(scale, values));
            }
        }
        for (size_t k = 0; k < kBlock / 8; ++k) _mm256_storeu_ps(out + first + 8 * k, sums[k]);
    }
}

FASTSIM_TARGET_AVX2 float quantize_avx2(const float* values, size_t dim, int8_t* out) {
    return round_to_int8(values, dim, out);
}
#endif

float quantize(const float* values, size_t dim, int8_t* out) {
#if defined(FASTSIM_X86)
    if (simd::has_avx2()) return quantize_avx2(values, dim, out);
#endif
    return round_to_int8(values, dim, out);
}

void fill_pseudo_random(uint64_t hash, size_t dim, int8_t* out) {
    for (size_t k = 0; k < dim; k += 8) {
        // Odd bytes lie evenly about zero and are never -128.
        const uint64_t bytes = hash_mix(hash_mix(hash, k), hash) | 0x0101010101010101ULL;
        std::memcpy(out + k, &bytes, 8);
    }
}

// Takes the longest start of `word` that `pieces` has, and returns its id.
int32_t take_longest(const Vocabulary& pieces, std::string_view& word) {
    const size_t longest = std::min(word.size(), kMaxPieceBytes);
    uint64_t hashes[kMaxPieceBytes + 1];
    for (size_t size = longest; size > 0; --size) {
        hashes[size] = hash_padded(word.substr(0, size));
        pieces.prefetch(hashes[size]);
    }
    for (size_t size = longest; size > 0; --size) {
        const int32_t id = pieces.find(hashes[size]);
        if (id != Vocabulary::kUnknown) {
            word.remove_prefix(size);
            return id;
        }
    }
    return Vocabulary::kUnknown;
}

}  // namespace

void sum_vectors(Span<DenseVector> vectors, size_t dim, float* out) {
#if defined(FASTSIM_X86)
    if (simd::has_avx2()) return sum_avx2(vectors, dim, out);
#endif
    std::fill_n(out, dim, 0.0f);
    for (const DenseVector& vector : vectors) add_scaled(vector, dim, out);
}

DenseVectors::DenseVectors(const Arrays& arrays)
    : words_(arrays.get<uint8_t>("words")),
      endings_(arrays.get<uint8_t>("endings")),
      table_(arrays.matrix<int8_t>("vectors", words_.size() + endings_.size())) {
    check(dim() > 0 && dim() % kBlock == 0 && dim() <= simd::kMaxDotDim,
          "the width of 'vectors' must be a multiple of 64, up to 65,536");
    check(!table_.rows || !std::memchr(table_.data, 0x80, table_.rows * dim()),
          "'vectors' holds -128");
    const Span<float> scales = arrays.get<float>("scales", table_.rows);
    factors_.reserve(table_.rows);
    for (size_t id = 0; id < table_.rows; ++id) {
        check(scales[id] >= 0 && scales[id] <= kMaxScale, "'scales' holds a value out of range");
        factors_.push_back({scales[id], inverse_norm(table_.row(id), dim())});
    }
}

bool DenseVectors::split(std::string_view word, std::vector<DenseVector>& pieces) const {
    pieces.clear();
    if (endings_.size() == 0 || word.size() > kMaxSplitBytes) return false;
    size_t ids[kMaxSplitBytes], count = 0;
    const int32_t start = take_longest(words_, word);
    if (start != Vocabulary::kUnknown) prefetch_row(ids[count++] = start);
    while (!word.empty()) {
        const int32_t ending = take_longest(endings_, word);
        if (ending == Vocabulary::kUnknown) return false;
        prefetch_row(ids[count++] = words_.size() + ending);
    }
    for (size_t i = 0; i < count; ++i) pieces.push_back(row(ids[i]));
    return true;
}

DenseVector DenseVectors::compose(const Text& text, const Token& token, Scratch& scratch,
                                  int8_t* out) const {
    if (token.is_number() || !split(text.lower(token), scratch.pieces)) {
        fill_pseudo_random(token.hash, dim(), out);
        const float inverse = inverse_norm(out, dim());
        return {out, inverse, inverse};
    }
    scratch.sum.resize(dim());
    sum_vectors(scratch.pieces, dim(), scratch.sum.data());
    const float scale = quantize(scratch.sum.data(), dim(), out);
    return {out, scale, inverse_norm(out, dim())};
}

void DenseLayer::analyse(const Document& text, Scratch& scratch, Data& data) const {
    const Span<Token> tokens = text.tokens();
    data.words.vectors.resize(tokens.size());
    data.words.inverse_norms.resize(tokens.size());
    data.scales.resize(tokens.size());
    const auto store = [&data](size_t i, const DenseVector& vector) {
        data.words.vectors[i] = vector.values;
        data.words.inverse_norms[i] = vector.inverse_norm;
        data.scales[i] = vector.scale;
    };

    std::vector<int32_t>& ids = scratch.ids;
    ids.resize(tokens.size());
    size_t missing = 0;
    for (size_t i = 0; i < tokens.size(); ++i) {
        ids[i] = ids_.find(text, i);
        if (ids[i] == Vocabulary::kUnknown) {
            ++missing;
        } else {
            vectors_.prefetch_row(ids[i]);
        }
    }

    if (data.composed.size() < missing * dim()) data.composed.resize(missing * dim());
    for (size_t i = 0; missing > 0; ++i) {
        if (ids[i] != Vocabulary::kUnknown) continue;
        store(i, vectors_.compose(text, tokens[i], scratch, &data.composed[--missing * dim()]));
    }
    for (size_t i = 0; i < tokens.size(); ++i) {
        if (ids[i] != Vocabulary::kUnknown) store(i, vectors_.row(ids[i]));
    }
}

}  // namespace fastsim

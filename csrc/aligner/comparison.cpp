#include "aligner/comparison.hpp"

#include <iterator>

#include "aligner/categories.hpp"
#include "aligner/relations.hpp"
#include "simd/lanes.hpp"

namespace fastsim::aligner {
namespace {

constexpr size_t kJudgedAtOnce = 4;                   // words
constexpr size_t kWordArrays = 10 + kPackedMeasures;  // in Matches
constexpr size_t kZeroRows = 5;                       // two above a matrix, and three below
constexpr size_t kKeptFloats = 1 << 22;

template <class T>
void grow(simd::Aligned<T>& buffer, size_t size) {
    if (buffer.size() < size) buffer.resize(size);
}

namespace matching {
#define FASTSIM_KERNELS "aligner/match_kernels.inc"
#include "simd/each_target.inc"
void prepare(const Matches* sides) { FASTSIM_DISPATCH(finish_similarities)(sides); }
void run(const Matches* sides, bool with_relations) {
    (with_relations ? FASTSIM_DISPATCH(match_words<true>)
                    : FASTSIM_DISPATCH(match_words<false>))(sides);
}
}  // namespace matching

#define FASTSIM_KERNELS "aligner/judge_kernels.inc"
#include "simd/each_target.inc"

// Points the arrays of both sides into the scratch.
void lay_out(Comparison& work, const Reading& a, const Reading& b) {
    const size_t stride_a = simd::padded(a.size + 1), stride_b = simd::padded(b.size + 1);
    const size_t matrices = (b.size + kZeroRows) * stride_a + (a.size + kZeroRows) * stride_b;
    const size_t floats = matrices + kWordArrays * (stride_a + stride_b);
    // Give back what one huge pair took.
    if (work.floats.size() > kKeptFloats && floats <= kKeptFloats)
        work.floats = simd::Aligned<float>();
    grow(work.floats, floats);
    grow(work.judged, 2 * (a.size + b.size + 2));
    grow(work.places, 2 * (a.size + b.size + 2 * (Matches::kBeforeStart + 1)));
    grow(work.relations, a.size + b.size);
    grow(work.judge_inputs, a.size + b.size + kJudgedAtOnce);
    grow(work.verdicts, (a.size + b.size + kJudgedAtOnce) * kJudgeOutputs);

    float* next = work.floats.data();
    std::fill_n(next, matrices, 0.0f);
    float* arrays = next + matrices;
    int32_t* places = work.places.data();
    for (const bool second : {false, true}) {
        Matches& side = work.sides[second];
        side.reading = second ? &b : &a;
        side.stride = second ? stride_b : stride_a;
        side.similarity = next + 2 * side.stride;
        next += ((second ? a : b).size + kZeroRows) * side.stride;
        for (float** array : {&side.partner, &side.best, &side.before, &side.after,
                              &side.to_other_text, &side.leftover, &side.linked, &side.crossed,
                              &side.crossed_from_left, &side.unmatched}) {
            *array = arrays;
            arrays += side.stride;
        }
        side.packed = arrays;
        arrays += kPackedMeasures * side.stride;
        side.relation = work.relations.data() + (second ? a.size : 0);
        side.judged = work.judged.data() + (second ? a.size + 1 : 0);
        side.related = side.judged + a.size + b.size + 2;
        for (int32_t** array : {&side.anchor, &side.standing}) {
            *array = places + Matches::kBeforeStart;
            places = *array + side.size() + 1;
        }
    }
}

// The padding lands in the zeros around the matrix.
simd::CosineSide cosine_side(const Reading& text, const Matches& other) {
    return {text.vectors.data(), text.tiled_size(), other.similarity, other.stride};
}

}  // namespace

void Comparison::fill_similarities(const Weights& weights, const Reading& a, const Reading& b) {
    lay_out(*this, a, b);
    simd::short_cosines(cosine_side(a, sides[1]), cosine_side(b, sides[0]), weights.dimensions,
                        1 / (weights.vector_length * weights.vector_length));
    matching::prepare(sides);
}

void Comparison::compare(const Weights& weights, const Reading& a, const Reading& b, float* row) {
    fill_similarities(weights, a, b);
    matching::run(sides, weights.judges_relations);
    (weights.judges_relations ? FASTSIM_DISPATCH(judge_matches<true>)
                              : FASTSIM_DISPATCH(judge_matches<false>))(weights, *this, row);
}

std::vector<std::string> column_names(const Weights& weights) {
    std::vector<std::string> names{"topic_cosine", "matched_low", "matched_high", "weight_low",
                                   "weight_high",  "length_low",  "length_high",  "same_words"};
    for (const std::string end : {"_low", "_high"}) {
        for (size_t k = 0; k < kPooled; ++k)
            names.push_back("verdict_mean_" + std::to_string(k) + end);
        for (size_t k = 0; k < kPooled; ++k) {
            const bool named = k < std::size(kDetectors);
            names.push_back((named ? kDetectors[k] + std::string("_conflict")
                                   : "verdict_max_" + std::to_string(k)) +
                            end);
        }
    }
    if (!weights.judges_relations) return names;
    for (const std::string end : {"_low", "_high"}) {
        for (const char* tally : {"judged_share", "inexact_share", "shared_rare_words",
                                  "unmatched_weight", "values_that_differ", "lone_values",
                                  "lone_codes", "same_codes", "near_codes", "opposites"}) {
            names.push_back(tally + end);
        }
        for (size_t k = 0; k < kSummed; ++k)
            names.push_back("verdict_sum_" + std::to_string(k) + end);
    }
    return names;
}

}  // namespace fastsim::aligner

#include "metrics/meteor/meteor.hpp"

#include <algorithm>
#include <cmath>

#include "base/compiler.hpp"

namespace fastsim::meteor {
namespace {

constexpr double kAlpha = 0.85;  // recall's share of the harmonic mean
constexpr double kBeta = 0.2;    // the shape of the penalty for fragmentation
constexpr double kGamma = 0.6;   // the largest penalty
constexpr double kDelta = 0.75;  // the weight of a content word; a function word has the rest
constexpr double kModuleWeights[kModuleCount] = {1.0, 0.6, 0.8, 0.6};

double weight_of(const Sentence& sentence, size_t start, size_t length) {
    size_t function_words = 0;
    for (size_t i = start; i < start + length; ++i)
        function_words += sentence.words[i].is_function_word;
    return kDelta * (length - function_words) + (1 - kDelta) * function_words;
}

bool have_equal_words(const Sentence& a, const Sentence& b) {
    return std::equal(a.words.begin(), a.words.end(), b.words.begin(), b.words.end(),
                      [](const Word& x, const Word& y) { return x.hash == y.hash; });
}

}  // namespace

double score_denkowski2014(const Sentence& hypothesis, const Sentence& reference,
                           const MatchesByModule& matches, Modules modules, Aligner& aligner) {
    const size_t hypothesis_size = hypothesis.words.size(), reference_size = reference.words.size();
    const int first_module = trailing_zeros(modules);
    if (have_equal_words(hypothesis, reference)) {
        if (first_module == kExact) return hypothesis_size > 0;
        modules = 1u << first_module;
    }
    double hypothesis_matched = 0, reference_matched = 0;
    size_t words_matched = 0, chunks = 0, hypothesis_end = SIZE_MAX, reference_end = SIZE_MAX;
    for (const Match* match : aligner.align(matches, modules, hypothesis_size, reference_size)) {
        const double weight = match->module == first_module ? 1.0 : kModuleWeights[match->module];
        hypothesis_matched +=
            weight * weight_of(hypothesis, match->hypothesis, match->hypothesis_length);
        reference_matched +=
            weight * weight_of(reference, match->reference, match->reference_length);
        words_matched += match->hypothesis_length + match->reference_length;
        chunks += match->hypothesis != hypothesis_end || match->reference != reference_end;
        hypothesis_end = match->hypothesis + match->hypothesis_length;
        reference_end = match->reference + match->reference_length;
    }
    if (chunks == 0) return 0.0;
    const double precision = hypothesis_matched / weight_of(hypothesis, 0, hypothesis_size);
    const double recall = reference_matched / weight_of(reference, 0, reference_size);
    const double f_mean = 1 / ((1 - kAlpha) / precision + kAlpha / recall);
    if (chunks == 1 && words_matched == hypothesis_size + reference_size) return f_mean;
    return f_mean * (1 - kGamma * std::pow(2.0 * chunks / words_matched, kBeta));
}

}  // namespace fastsim::meteor

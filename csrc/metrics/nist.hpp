// NIST (Doddington 2002) of one hypothesis against one reference, over any integer symbols.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "metrics/clipped_ngrams.hpp"

namespace fastsim {

inline constexpr int kNistOrders = 5;

// Index n - 1 holds order n. Both include the brevity penalty. NIST proper is cumulative[4].
struct NistScores {
    std::array<double, kNistOrders> cumulative{};
    std::array<double, kNistOrders> single{};
};

namespace nist_detail {

inline double log2_of_count(uint32_t count) {
    static const auto table = [] {
        std::array<double, 128> logs{};
        for (size_t i = 1; i < logs.size(); ++i) logs[i] = std::log2(static_cast<double>(i));
        return logs;
    }();
    return count < table.size() ? table[count] : std::log2(static_cast<double>(count));
}

// One half when the hypothesis is two thirds of the reference's length.
inline double brevity_penalty(uint32_t hypothesis_size, uint32_t reference_size) {
    if (hypothesis_size >= reference_size) return 1.0;
    const double scaled = (log2_of_count(reference_size) - log2_of_count(hypothesis_size)) /
                          (log2_of_count(3) - log2_of_count(2));
    return std::exp2(-scaled * scaled);
}

}  // namespace nist_detail

// The information weights come from the reference alone, as in NLTK's sentence_nist. Where that
// divides by zero (an empty side, an order longer than the hypothesis) the order scores 0.
template <typename Symbol>
NistScores nist_doddington2002(const Symbol* hypothesis, size_t hypothesis_size,
                               const Symbol* reference, size_t reference_size,
                               ClippedNgrams& scratch) {
    using nist_detail::log2_of_count;
    NistScores scores;
    if (hypothesis_size == 0 || reference_size == 0) return scores;
    std::array<double, kNistOrders> information{};
    scratch.match<kNistOrders>(hypothesis, hypothesis_size, reference, reference_size,
                               [&](int order, uint32_t count, uint32_t prefix_count) {
                                   information[order - 1] +=
                                       log2_of_count(prefix_count) - log2_of_count(count);
                               });
    const double penalty = nist_detail::brevity_penalty(static_cast<uint32_t>(hypothesis_size),
                                                        static_cast<uint32_t>(reference_size));
    double total = 0;
    for (size_t n = 0; n < kNistOrders; ++n) {
        if (n < hypothesis_size) {
            scores.single[n] = penalty * information[n] / static_cast<double>(hypothesis_size - n);
        }
        total += scores.single[n];
        scores.cumulative[n] = total;
    }
    return scores;
}

}  // namespace fastsim

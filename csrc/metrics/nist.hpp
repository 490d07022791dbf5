// NIST (Doddington 2002) of one hypothesis, over any integer symbols.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/span.hpp"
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
    scratch.match<kNistOrders>(
        hypothesis, hypothesis_size, reference, reference_size, [&](const NgramMatch& match) {
            information[match.order - 1] +=
                log2_of_count(match.prefix_count) - log2_of_count(match.count);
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

// NIST against several references, by NLTK's rule: information is counted in all of them together,
// and each order takes the reference that gives it most, or the longest of those.
// Holds only scratch memory: keep one for each thread and reuse it.
class PooledNist {
  public:
    // Of orders 1 to `last_order`, or of that order alone.
    double score(Span<uint64_t> hypothesis, Span<Span<uint64_t>> references, int last_order,
                 bool cumulative, ClippedNgrams& ngrams) {
        weigh_ngrams(hypothesis, references, ngrams);
        std::array<double, kNistOrders> best{};
        std::array<size_t, kNistOrders> lengths{};
        for (const Span<uint64_t> reference : references) {
            std::array<double, kNistOrders> sums{};
            ngrams.match<kNistOrders>(hypothesis.data(), hypothesis.size(), reference.data(),
                                      reference.size(), [&](const NgramMatch& match) {
                                          sums[match.order - 1] +=
                                              information_[match.place][match.order - 1];
                                      });
            for (int n = 0; n < kNistOrders; ++n) {
                const bool tied = std::fabs(sums[n] - best[n]) < 1e-9;
                if (tied ? reference.size() > lengths[n] : sums[n] > best[n]) {
                    best[n] = sums[n], lengths[n] = reference.size();
                }
            }
        }
        double total = 0;
        size_t length = 0;
        for (size_t n = 0; n < static_cast<size_t>(last_order); ++n) {
            if (!cumulative) total = 0;
            if (n < hypothesis.size())
                total += best[n] / static_cast<double>(hypothesis.size() - n);
            length += lengths[n];
        }
        if (total == 0) return 0;
        return total *
               nist_detail::brevity_penalty(static_cast<uint32_t>(hypothesis.size() * last_order),
                                            static_cast<uint32_t>(length));
    }

  private:
    void weigh_ngrams(Span<uint64_t> hypothesis, Span<Span<uint64_t>> references,
                      ClippedNgrams& ngrams) {
        using nist_detail::log2_of_count;
        constexpr uint64_t kNoWord = 0;  // keeps an n-gram from running into the next reference
        pooled_.clear();
        for (const Span<uint64_t> reference : references) {
            pooled_.insert(pooled_.end(), reference.begin(), reference.end());
            pooled_.push_back(kNoWord);
        }
        const auto words = static_cast<uint32_t>(pooled_.size() - references.size());
        information_.resize(hypothesis.size());
        ngrams.match<kNistOrders>(
            hypothesis.data(), hypothesis.size(), pooled_.data(), pooled_.size(),
            [&](const NgramMatch& match) {
                information_[match.place][match.order - 1] =
                    log2_of_count(match.order == 1 ? words : match.prefix_count) -
                    log2_of_count(match.count);
            });
    }

    std::vector<uint64_t> pooled_;
    std::vector<std::array<double, kNistOrders>> information_;  // by place in the hypothesis
};

}  // namespace fastsim

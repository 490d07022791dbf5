// BLEU-4 (Papineni et al. 2002): its counts, and the smoothed score of one sentence.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "base/span.hpp"
#include "metrics/clipped_ngrams.hpp"

namespace fastsim {

inline constexpr int kBleuOrders = 4;

struct BleuCounts {
    size_t length = 0, reference_length = 0;
    std::array<uint32_t, kBleuOrders> matches{};

    // How many n-grams the hypothesis has.
    size_t total(int order) const { return length - std::min<size_t>(length, order - 1); }
};

inline BleuCounts count_bleu(Span<uint64_t> hypothesis, Span<uint64_t> reference,
                             ClippedNgrams& scratch) {
    BleuCounts counts{hypothesis.size(), reference.size()};
    scratch.match<kBleuOrders>(hypothesis.data(), hypothesis.size(), reference.data(),
                               reference.size(),
                               [&](const NgramMatch& match) { ++counts.matches[match.order - 1]; });
    return counts;
}

// An n-gram counts as often as any one reference has it. The reference's length is the closest,
// and the shorter of two as close. Precondition: there is a reference.
inline BleuCounts count_bleu(Span<uint64_t> hypothesis, Span<Span<uint64_t>> references,
                             ClippedNgrams& scratch, std::vector<uint8_t>& matched_orders) {
    if (references.size() == 1) return count_bleu(hypothesis, references[0], scratch);
    const auto distance = [&](size_t size) {
        return std::pair(std::max(size, hypothesis.size()) - std::min(size, hypothesis.size()),
                         size);
    };
    BleuCounts counts{hypothesis.size(), references[0].size()};
    matched_orders.assign(hypothesis.size(), 0);
    for (const Span<uint64_t> reference : references) {
        if (distance(reference.size()) < distance(counts.reference_length)) {
            counts.reference_length = reference.size();
        }
        // Each reference takes an n-gram's first occurrences, so their union is the largest count.
        scratch.match<kBleuOrders>(hypothesis.data(), hypothesis.size(), reference.data(),
                                   reference.size(), [&](const NgramMatch& match) {
                                       uint8_t& orders = matched_orders[match.place];
                                       counts.matches[match.order - 1] +=
                                           !(orders >> match.order & 1);
                                       orders |= 1 << match.order;
                                   });
    }
    return counts;
}

// In 0..1, and 0 when no word is shared. One is added to the counts of orders 2 to 4: sacreBLEU's
// "add-k" smoothing, after Lin and Och (2004).
inline double bleu_lin2004(const BleuCounts& counts) {
    if (counts.matches[0] == 0) return 0.0;
    const double length = static_cast<double>(counts.length);
    double matched = counts.matches[0], total = length;
    for (int order = 2; order <= kBleuOrders; ++order) {
        matched *= counts.matches[order - 1] + 1;
        total *= static_cast<double>(counts.total(order) + 1);
    }
    const double shortfall =
        std::max(static_cast<double>(counts.reference_length) / length - 1, 0.0);
    return std::exp(-shortfall) * std::sqrt(std::sqrt(matched / total));
}

inline double bleu_lin2004(Span<uint64_t> hypothesis, Span<uint64_t> reference,
                           ClippedNgrams& scratch) {
    return bleu_lin2004(count_bleu(hypothesis, reference, scratch));
}

}  // namespace fastsim

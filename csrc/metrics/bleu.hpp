// Sentence BLEU-4 (Papineni et al. 2002), with one added to the counts of orders 2 to 4.
#pragma once

#include <algorithm>
#include <cmath>

#include "base/span.hpp"
#include "metrics/clipped_ngrams.hpp"

namespace fastsim {

// In 0..1, and 0 when no word is shared. sacreBLEU's "add-k" smoothing, after Lin and Och (2004).
inline double bleu_lin2004(Span<uint64_t> hypothesis, Span<uint64_t> reference,
                           ClippedNgrams& scratch) {
    constexpr int kOrders = 4;
    uint32_t matches[kOrders] = {0, 1, 1, 1};
    scratch.match<kOrders>(hypothesis.data(), hypothesis.size(), reference.data(), reference.size(),
                           [&](int order, uint32_t, uint32_t) { ++matches[order - 1]; });
    if (matches[0] == 0) return 0.0;
    const double length = static_cast<double>(hypothesis.size());
    double matched = matches[0], total = length;
    for (int n = 1; n < kOrders; ++n) {
        matched *= matches[n];
        total *= std::max(length - n, 0.0) + 1;
    }
    const double shortfall = std::max(static_cast<double>(reference.size()) / length - 1, 0.0);
    return std::exp(-shortfall) * std::sqrt(std::sqrt(matched / total));
}

}  // namespace fastsim

// chrF (Popović 2015) and chrF++ (2017): the F-score of character and word n-grams, as in
// sacreBLEU.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/span.hpp"
#include "kernels/ngrams.hpp"

namespace fastsim {

inline constexpr size_t kChrfCharacterOrders = 6;

struct ChrfOptions {
    size_t word_orders = 0;  // up to kMaxNgramOrder
    double beta = 2;

    size_t orders() const { return kChrfCharacterOrders + word_orders; }
};

struct ChrfText {
    // Takes valid UTF-8.
    void assign(std::string_view text, const ChrfOptions& options);

    std::vector<uint32_t> characters;  // without white space
    std::vector<uint64_t> words;       // hashes; one mark at a word's end or start is a word
};

struct ChrfCounts {
    struct Order {
        uint64_t hypothesis, reference, matches;
    };

    std::array<Order, kChrfCharacterOrders + kMaxNgramOrder> orders;
    double score;  // from 0 to 1
};

// Those of the reference that scores best. Precondition: there is one.
ChrfCounts count_chrf(const ChrfText& hypothesis, Span<ChrfText> references,
                      const ChrfOptions& options, NgramCounter& scratch);

}  // namespace fastsim

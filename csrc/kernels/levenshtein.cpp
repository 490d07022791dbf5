#include "kernels/levenshtein.hpp"

#include <bitset>
#include <utility>

namespace fastsim {
namespace {

// How the table's value changes from one column to the next, along the edge between two strips.
constexpr uint8_t kRise = 0, kNoRise = 1, kFall = 2;

ptrdiff_t count_low_bits(uint64_t bits, size_t how_many) {
    return static_cast<ptrdiff_t>(std::bitset<64>(bits << (64 - how_many)).count());
}

}  // namespace

// Runs `height` rows of the table across the whole text, and returns how much the last column
// grows over those rows. With kCarries, the upper edge is read from carries_ and the lower edge
// is left there; without, this strip is the whole table.
template <size_t kWords, bool kCarries, typename Char>
ptrdiff_t Levenshtein::sweep_strip(const Char* strip, size_t height, const Char* text,
                                   size_t length) {
    for (size_t i = 0; i < height; ++i) masks_.insert(strip[i])[i / 64] |= uint64_t{1} << (i % 64);

    std::array<uint64_t, kWords> up, down{};  // the rows where the column goes up, or down, by 1
    up.fill(~uint64_t{0});
    uint8_t* carries = carries_.data();
    for (size_t j = 0; j < length; ++j) {
        const auto& matches = masks_[text[j]];
        uint64_t no_rise_in = kCarries ? carries[j] & kNoRise : 0;
        uint64_t fall_in = kCarries ? carries[j] / kFall : 0;
        for (size_t w = 0; w < kWords; ++w) {
            // Myers's step, arranged so that few operations wait for the sum.
            const uint64_t equal = matches[w] | fall_in;
            const uint64_t sum = (equal & up[w]) + up[w];
            const uint64_t no_rise = (sum | up[w] | equal) & ~down[w];
            const uint64_t fall = up[w] & (~sum | equal);
            const uint64_t no_rise_above = no_rise * 2 + std::exchange(no_rise_in, no_rise >> 63);
            const uint64_t fall_above = fall * 2 + std::exchange(fall_in, fall >> 63);
            const uint64_t is_free = matches[w] | down[w];
            up[w] = fall_above | (no_rise_above & ~is_free);
            down[w] = is_free & ~no_rise_above;
        }
        if (kCarries) carries[j] = static_cast<uint8_t>(no_rise_in * kNoRise + fall_in * kFall);
    }
    masks_.clear(strip, height);

    ptrdiff_t growth = 0;
    for (size_t w = 0; w < kWords && w * 64 < height; ++w) {
        const size_t rows = std::min<size_t>(64, height - w * 64);
        growth += count_low_bits(up[w], rows) - count_low_bits(down[w], rows);
    }
    return growth;
}

template <typename Char>
size_t Levenshtein::distance(const Char* a, size_t length_a, const Char* b, size_t length_b) {
    if (length_a > length_b) return distance(b, length_b, a, length_a);

    // A shared beginning or end costs nothing.
    while (length_a > 0 && *a == *b) ++a, ++b, --length_a, --length_b;
    while (length_a > 0 && a[length_a - 1] == b[length_b - 1]) --length_a, --length_b;

    constexpr size_t kHeight = 64 * kStripWords;
    if (length_a == 0) return length_b;
    // Each column waits for the one before it, so the shorter string gives the columns if it can.
    if (length_b <= 64) return length_a + sweep_strip<1, false>(b, length_b, a, length_a);
    if (length_a <= 64) return length_b + sweep_strip<1, false>(a, length_a, b, length_b);
    if (length_b <= kHeight) {
        return length_a + sweep_strip<kStripWords, false>(b, length_b, a, length_a);
    }

    carries_.assign(length_a, kRise);
    size_t total = length_a;
    for (size_t row = 0; row < length_b; row += kHeight) {
        const size_t height = std::min(kHeight, length_b - row);
        total += height <= 64 ? sweep_strip<1, true>(b + row, height, a, length_a)
                              : sweep_strip<kStripWords, true>(b + row, height, a, length_a);
        if (poll && (columns_since_poll_ += length_a) >= kColumnsBetweenPolls) {
            columns_since_poll_ = 0;
            poll();
        }
    }
    return total;
}

size_t Levenshtein::distance(std::u32string_view a, std::u32string_view b) {
    return distance(a.data(), a.size(), b.data(), b.size());
}

size_t Levenshtein::distance_of_bytes(std::string_view a, std::string_view b) {
    return distance(reinterpret_cast<const uint8_t*>(a.data()), a.size(),
                    reinterpret_cast<const uint8_t*>(b.data()), b.size());
}

}  // namespace fastsim

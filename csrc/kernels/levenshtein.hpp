// Levenshtein distance on code points, by the bit-parallel method of Myers (1999).
// Time is ceil(m / 64) * n, and memory is n bytes.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "kernels/match_masks.hpp"

namespace fastsim {

// (l - d) / l, where l is the longer length; 1 for two empty strings.
inline float adjusted_similarity(size_t distance, size_t length_a, size_t length_b) {
    const size_t longer = std::max({length_a, length_b, size_t{1}});
    return static_cast<float>(longer - distance) / static_cast<float>(longer);
}

// Holds the scratch memory: keep one for each thread.
class Levenshtein {
  public:
    size_t distance(std::u32string_view a, std::u32string_view b);

    // Each byte is a character, so this is for ASCII, not for UTF-8 in general.
    size_t distance_of_bytes(std::string_view a, std::string_view b);

    // If set, it is called every few milliseconds of work on long texts, and may throw.
    std::function<void()> poll;

  private:
    // The pattern is taken in strips of this many 64-bit words.
    static constexpr size_t kStripWords = 2;
    static constexpr size_t kColumnsBetweenPolls = size_t{1} << 20;

    template <typename Char>
    size_t distance(const Char* a, size_t length_a, const Char* b, size_t length_b);

    template <size_t kWords, bool kCarries, typename Char>
    ptrdiff_t sweep_strip(const Char* strip, size_t height, const Char* text, size_t length);

    MatchMasks<std::array<uint64_t, kStripWords>, 64 * kStripWords> masks_;
    std::vector<uint8_t> carries_;
    size_t columns_since_poll_ = 0;
};

}  // namespace fastsim

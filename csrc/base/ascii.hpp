// Classes of ASCII characters. Unlike <cctype>, they ignore the locale and take any char.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#include "base/compiler.hpp"

namespace fastsim {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_ascii_letter(char c) { return (c | 32) >= 'a' && (c | 32) <= 'z'; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
// Inlined, so that a few comparisons take the place of a call to memchr.
FASTSIM_INLINE constexpr bool is_one_of(char c, std::string_view set) {
    bool found = false;
    for (const char member : set) found |= c == member;
    return found;
}

inline bool is_ascii(std::string_view text) {
    uint64_t bits = 0;
    if (text.size() < 8) {
        for (const char byte : text) bits |= static_cast<uint8_t>(byte);
    } else {
        std::memcpy(&bits, text.data() + text.size() - 8, 8);
        for (uint64_t at = 0, block; at + 8 < text.size(); at += 8) {
            std::memcpy(&block, text.data() + at, 8);
            bits |= block;
        }
    }
    return !(bits & 0x8080808080808080u);
}

}  // namespace fastsim

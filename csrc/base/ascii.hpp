// Classes of ASCII characters. Unlike <cctype>, they ignore the locale and take any char.
#pragma once

#include <string_view>

namespace fastsim {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_ascii_letter(char c) { return (c | 32) >= 'a' && (c | 32) <= 'z'; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_one_of(char c, std::string_view set) { return set.find(c) != set.npos; }

}  // namespace fastsim

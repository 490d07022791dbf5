// Classes of ASCII characters. Unlike <cctype>, they ignore the locale and take any char.
#pragma once

namespace fastsim {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_ascii_letter(char c) { return (c | 32) >= 'a' && (c | 32) <= 'z'; }

}  // namespace fastsim

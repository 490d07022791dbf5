// Strict UTF-8, one code point at a time.
#pragma once

#include <cstddef>
#include <string_view>

namespace fastsim::utf8 {

constexpr char32_t kInvalid = 0xFFFFFFFF;

inline bool is_surrogate(char32_t code) { return code >= 0xD800 && code <= 0xDFFF; }
inline bool is_continuation(char byte) { return (byte & 0xC0) == 0x80; }

// Decodes the code point at `at` (< text.size()) and steps past it. A malformed sequence gives
// kInvalid and steps one byte. Surrogates are decoded, so that callers can name them in errors.
inline char32_t next(std::string_view text, size_t& at) {
    const auto lead = static_cast<unsigned char>(text[at++]);
    if (lead < 0x80) return lead;
    if (lead < 0xC2 || lead > 0xF4) return kInvalid;
    const size_t more = lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
    if (text.size() - at < more) return kInvalid;
    char32_t code = lead & (0x3F >> more);
    for (size_t i = 0; i < more; ++i) {
        if (!is_continuation(text[at + i])) return kInvalid;
        code = code << 6 | (text[at + i] & 0x3F);
    }
    constexpr char32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    if (code < smallest[more] || code > 0x10FFFF) return kInvalid;
    at += more;
    return code;
}

// Writes up to four bytes and returns how many.
inline size_t write(char32_t code, char* out) {
    if (code < 0x80) {
        out[0] = static_cast<char>(code);
        return 1;
    }
    const size_t size = code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (size_t i = size - 1; i > 0; --i, code >>= 6)
        out[i] = static_cast<char>(0x80 | (code & 63));
    out[0] = static_cast<char>((0xF00 >> size) | code);
    return size;
}

// Code points in valid UTF-8.
inline size_t length(std::string_view text) {
    size_t count = 0;
    for (char byte : text) count += !is_continuation(byte);
    return count;
}

}  // namespace fastsim::utf8

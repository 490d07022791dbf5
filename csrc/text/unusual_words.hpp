// Most text that is not plain ASCII has only a few such words: a curly quote, an accent, a line
// break. Neither normalising nor splitting looks across a space, so only those take the slow path.
#pragma once

#include <algorithm>
#include <string_view>

#include "base/compiler.hpp"
#include "simd/bytes.hpp"

namespace fastsim {

// The next ampersand, double space or byte that is not printable ASCII; else the text's size.
// `text` is padded as a Text's are.
inline size_t find_unusual_byte(std::string_view text, size_t at) {
    for (; at < text.size(); at += 16) {
        const simd::Bytes bytes = simd::load_bytes(text.data() + at);
        const simd::Bytes next = simd::load_bytes(text.data() + at + 1);
        const uint64_t found = simd::lane_bits(((bytes - ' ') > 95) | (bytes == '&') |
                                               ((bytes == ' ') & (next == ' ')));
        if (found) return std::min<size_t>(at + trailing_zeros(found), text.size());
    }
    return text.size();
}

// Calls visit(first, last, is_plain) for stretches of whole words, in order, while it returns true.
// None is empty, and a plain one has no space at either end.
template <class Visit>
void for_each_stretch(std::string_view text, Visit visit) {
    constexpr size_t kShortestPlain = 24;  // a shorter one isn't worth a change of path
    const size_t size = text.size();
    for (size_t at = 0, unusual = find_unusual_byte(text, 0); at < size;) {
        size_t first = unusual, last = size;
        while (first > at && unusual < size && text[first - 1] != ' ') --first;
        while (unusual < size) {
            last = std::min(text.find(' ', unusual + 1), size);
            unusual = find_unusual_byte(text, last);
            if (unusual - last >= kShortestPlain) break;
        }
        at += at < first && text[at] == ' ';
        const size_t end = first - (first > at && text[first - 1] == ' ');
        if (at < end && !visit(at, end, true)) return;
        if (first < last && !visit(first, last, false)) return;
        at = last;
    }
}

}  // namespace fastsim

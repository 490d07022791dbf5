#include "kernels/word_list.hpp"

namespace fastsim {

void append_code_points(std::string_view utf8, std::vector<char32_t>& out) {
    const auto* at = reinterpret_cast<const uint8_t*>(utf8.data());
    const auto* end = at + utf8.size();
    uint8_t all_bits = 0;
    for (const uint8_t* byte = at; byte < end; ++byte) all_bits |= *byte;
    if (all_bits < 0x80) {
        out.insert(out.end(), at, end);
        return;
    }
    while (at < end) {
        char32_t character = *at++;
        const int following = (character >= 0xC0) + (character >= 0xE0) + (character >= 0xF0);
        if (following) character &= 0x3F >> following;
        for (int k = 0; k < following && at < end; ++k) character = character << 6 | (*at++ & 0x3F);
        out.push_back(character);
    }
}

}  // namespace fastsim

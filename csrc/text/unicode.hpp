// The character properties that the tokeniser needs, and NFC (Unicode Standard Annex 15).
#pragma once

#include <cstdint>
#include <vector>

namespace fastsim::unicode {

// `extend` is whatever belongs to the character before it: accents, joiners, skin tones.
enum class Class : uint8_t { symbol, letter, digit, extend, space, han };

Class classify(char32_t code);

// The lower-case form, where that is one code point of the same UTF-8 length; else `code`.
char32_t to_lower(char32_t code);

struct Character {
    char32_t code;
    uint32_t origin;  // index of the code point in the user's text that it came from
};

// Puts `text` in NFC. Origins stay in rising order.
void compose(std::vector<Character>& text);

}  // namespace fastsim::unicode

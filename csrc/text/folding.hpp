// What tokeniser 2 adds to 1: ways of writing that a reader takes for the same become the same.
// Case and accents stay. recipes/folding_tables.py lists the characters.
#pragma once

#include <string_view>
#include <vector>

#include "text/unicode.hpp"

namespace fastsim::unicode {

// Whether an HTML entity, or perhaps a terminal's colour code, stands anywhere in the text.
bool has_escape(std::string_view text);

// Replaces escapes, then characters. `text` ends in a space, which stays. Origins keep rising,
// and what one character or entity became shares its origin. `spare` is working memory.
void fold(std::vector<Character>& text, std::vector<Character>& spare);

// Writes a lower-cased word with its Latin letters in ASCII: "café" as "cafe", "straße" as
// "strasse". Other scripts are copied. Returns the size, which is at most word.size().
size_t strip_accents(std::string_view word, char* out);

}  // namespace fastsim::unicode

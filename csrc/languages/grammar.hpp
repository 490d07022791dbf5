// The few rules of grammar that a glossary of words can't hold.
#pragma once

#include <string_view>

#include "languages/identifier.hpp"

namespace fastsim::languages {

// Common words that hold a "not", though their translations often don't show it.
bool is_negative_word(uint64_t hash);
// Whether the text starts with Vietnamese "chưa?", which only asks.
bool is_question_tag(std::string_view text);

// Where the suffix that denies a Turkish verb ends, or 0. `word` is folded.
size_t end_of_turkish_negation(std::string_view word);

// Whether two words for "not" that stand near each other deny two things, as in "no sé por qué no
// viene", and not one, as in "ne ... pas".
bool is_second_negation(std::string_view first, std::string_view second, Language language);

// Whether the "not" at this byte stands between two copies of a Chinese verb: "会不会" is
// "whether".
bool is_either_or(std::string_view text, size_t at);

// A year or a code may be spelt digit by digit: "二零一九". Returns how many bytes at the start of
// `text` do so, or 0.
size_t read_han_digits(std::string_view text, double& value);

// What the particle of a German verb means at the end of its clause, if a verb of switching stands
// shortly `before` it; or nothing.
std::string_view meaning_of_particle(std::string_view word, std::string_view before);

}  // namespace fastsim::languages

// What a word that has no record can borrow. Each `word` is in lower case, and 16 bytes past its
// end can be read.
#pragma once

#include "matcher/lexicon.hpp"

namespace fastsim::matcher {

constexpr size_t kLongestSpelt = 32;

// The word without its accents, in `buffer`. It is empty unless that leaves only ASCII.
std::string_view without_accents(std::string_view word, char (&buffer)[kLongestSpelt + 16]);

struct Parts {
    size_t count;
    bool is_spelt_right;  // "manger" is no slip for "manager"
};

// Writes the id of a common word that is one slip away; or else those of the longest known start,
// and of the longest known ending after it.
Parts find_parts(const Lexicon& lexicon, std::string_view word, uint16_t* parts);

}  // namespace fastsim::matcher

// Keys by which two spellings of one wording find each other, however far apart their vectors lie.
// Equal keys prove nothing: they only make a pair worth judging.
#pragma once

#include <array>

#include "same/terms.hpp"

namespace fastsim::same {

// Both pass over case, accents, spaces, marks, doubled letters and the format of a value. The
// second also shortens each word that has other spellings, which would part "Play Station" from
// "PlayStation". 0 is no key, and stands in place of a second that equals the first.
using WordingKeys = std::array<uint64_t, 2>;

constexpr size_t kLongestKeyed = 256;  // in bytes

// A blank or refused text has none, and nor has a long one, whose vector a few spellings barely
// move. `terms` is working memory.
WordingKeys wording_keys(const Lexicon& lexicon, const Text& text, Terms& terms);

bool share_a_key(const WordingKeys& a, const WordingKeys& b);

}  // namespace fastsim::same

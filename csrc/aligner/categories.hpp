// The categories of a match: its relation, its words' kinds, what stands in its place in the other
// text, and the small words around it.
#pragma once

#include "aligner/comparison.hpp"

namespace fastsim::aligner {

// Sets `anchor` and `standing`, which categorise_matches() needs of both texts.
void anchor_matches(const Matches& own, size_t other_size);

// For each judged word of `own`, sets its relation and the rows of its inputs. Also sets the
// tallies, but for those that count settled words.
void categorise_matches(const Lexicon& lexicon, Matches& own, const Matches& other,
                        JudgeInputs* inputs);

}  // namespace fastsim::aligner
